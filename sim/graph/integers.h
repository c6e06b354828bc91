#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "sim/graph/graph.h"

// Whole numbers and truth values run in binary32, which holds them exactly below 2^24.
namespace qboard::graph {

inline constexpr double exact_integer_limit = 0x1p24;

struct IntegerType {
    std::string_view name;
    double lowest = 0;
    double highest = 0;
};

inline constexpr std::array<IntegerType, 11> integer_types{{{"bool", 0, 1},
                                                            {"int4", -8, 7},
                                                            {"uint4", 0, 15},
                                                            {"int8", -128, 127},
                                                            {"uint8", 0, 255},
                                                            {"int16", -0x1p15, 0x1p15 - 1},
                                                            {"uint16", 0, 0x1p16 - 1},
                                                            {"int32", -0x1p31, 0x1p31 - 1},
                                                            {"uint32", 0, 0x1p32 - 1},
                                                            {"int64", -0x1p63, 0x1p63},
                                                            {"uint64", 0, 0x1p64}}};

/// Null for any other name, such as that of a float.
const IntegerType* find_integer_type(std::string_view name);

/// The layers that must run in floats to stay exact: those with an `integer_type`, comparisons, what only moves
/// their elements, and the constants that all these read.
std::vector<bool> find_integer_layers(const Graph& graph);

/// The least and greatest of some values.
struct Bounds {
    double lowest = 0;
    double highest = 0;
};

/// Refuses, by name, a layer whose integers may be rounded or wrap around when the graph's inputs lie within these
/// bounds. It is interval arithmetic, so it lets no such layer through.
void require_exact_integers(const Graph& graph, std::span<const Bounds> inputs);

}  // namespace qboard::graph
