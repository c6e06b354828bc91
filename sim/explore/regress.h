#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace qboard::explore {

struct RegressOptions {
    std::string file;
    bool updates = false;
    /// Empty for no JUnit file.
    std::string junit;
    /// 0 for one process on each core.
    int jobs = 0;
};

/// A case is `refused` for bad input, and `crashed` for a fault of the simulator.
enum class Verdict : std::uint8_t { passed, updated, differs, refused, crashed };

struct CaseResult {
    std::string name;
    Verdict verdict = Verdict::passed;
    /// Whole lines.
    std::string details;
    double seconds = 0;

    bool is_good() const { return verdict == Verdict::passed || verdict == Verdict::updated; }
};

/// Runs every case, whatever becomes of the others, and writes the JUnit file.
std::vector<CaseResult> run_suite(const RegressOptions& options);

std::string results_text(const std::vector<CaseResult>& results);

}  // namespace qboard::explore
