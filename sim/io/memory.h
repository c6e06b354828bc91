#pragma once

#include "sim/io/error.h"

namespace qboard::io {

/// The one refusal that another host might not give.
class TooLittleMemory : public InputError {
public:
    using InputError::InputError;
};

/// Refuses work that needs more memory than the host has.
void require_memory(double bytes, std::string_view purpose);

}  // namespace qboard::io
