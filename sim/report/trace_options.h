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

/// The names of the files that these options write.
std::vector<std::string> trace_files(const TraceOptions& options);

}  // namespace qboard::report
