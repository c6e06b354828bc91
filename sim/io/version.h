#pragma once

#include <fmt/core.h>

#include "sim/io/node.h"

namespace qboard::io {

/// Refuses a stored file whose `schema` is above `newest`.
inline void check_version(const Node& file, int newest, std::string_view kind) {
    const Node& schema = file.at("schema");
    if (schema.as_integer(1) <= newest) return;
    schema.fail(fmt::format("this {} has schema {}, and this qboard reads up to {}; use a newer qboard", kind,
                            schema.as_integer(), newest));
}

}  // namespace qboard::io
