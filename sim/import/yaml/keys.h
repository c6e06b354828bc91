#pragma once

#include "sim/graph/graph.h"
#include "sim/graph/limits.h"
#include "sim/io/fields.h"

// Kinds of key that several layer types share.
namespace qboard::import {

inline constexpr io::Range<std::int64_t> size_range{1, graph::most_elements};
inline constexpr io::Range<std::int64_t> offset_range{-graph::most_elements, graph::most_elements};
inline constexpr io::Range<std::int64_t> axis_range{-std::int64_t{graph::most_axes}, graph::most_axes - 1};

/// A list's items, or else the node alone.
io::Node::List items_of(const io::Node& node);
io::Node schema_of_type(std::string_view type);
io::Node one_or_list_of(const io::Node& item_schema);
io::Node any_of(io::Node::List schemas);

/// Lists of numbers. A lone number is a list of one, and an empty list is not written.
void integers(io::Fields& fields, std::string_view key, std::vector<std::int64_t>& values,
              io::Range<std::int64_t> range, std::string_view help);
void reals(io::Fields& fields, std::string_view key, std::vector<double>& values, std::string_view help);

void text(io::Fields& fields, std::string_view key, std::string& value, std::string_view help);
void binary32(io::Fields& fields, std::string_view key, float& value, std::string_view help);
void encoding(io::Fields& fields, std::string_view key, std::optional<graph::Encoding>& value, std::string_view help);

/// What `describe` writes, less the values that `defaults` also has.
io::Node::Map changed_fields(const io::Description& describe, const io::Node& defaults);

}  // namespace qboard::import
