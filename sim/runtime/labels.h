#pragma once

#include "sim/io/npy.h"
#include "sim/reference/scoring.h"

namespace qboard::runtime {

/// One class number for each sample, and the output that they are compared with.
class Labels {
public:
    /// Refuses a file that does not hold one of that output's classes for each of `samples`. A model with a
    /// fixed batch of `rows_per_sample` has a label for each row, and `samples` counts rows.
    Labels(const std::filesystem::path& path, std::int64_t samples, const graph::Graph& network,
           const std::string& scored_output, std::int64_t rows_per_sample = 1);

    const reference::Scoring& scoring() const { return scoring_; }
    std::int64_t operator[](std::int64_t index) const { return static_cast<std::int64_t>(read(index)); }

private:
    double read(std::int64_t index) const;

    io::NpyFile file_;
    reference::Scoring scoring_;
};

}  // namespace qboard::runtime
