#pragma once

#include <string>
#include <vector>

namespace qboard::report {

struct TraceOptions {
    /// From `trace_kinds`.
    std::vector<std::string> kinds;
    /// Names or shell patterns of the layers to trace; empty for all.
    std::vector<std::string> layers;
};

std::vector<std::string> trace_kinds();

}  // namespace qboard::report
