#include "sim/cli/explore.h"

#include <algorithm>

#include "sim/cli/commands.h"
#include "sim/explore/diff.h"

namespace qboard::cli {

int sweep_command(const explore::SweepOptions& options) {
    const explore::SweepSummary summary = explore::run_sweep(options);
    print(summary.text);
    return summary.has_failures ? found_difference : done;
}

int regress_command(const explore::RegressOptions& options) {
    using explore::CaseResult;
    const std::vector<CaseResult> results = explore::run_suite(options);
    print(explore::results_text(results));
    if (std::ranges::count(results, explore::Verdict::refused, &CaseResult::verdict) > 0) return bad_input;
    return std::ranges::all_of(results, &CaseResult::is_good) ? done : found_difference;
}

int diff_command(const std::string& first, const std::string& second) {
    const explore::Comparison comparison = explore::compare_runs(first, second);
    print(comparison.text);
    return comparison.differs ? found_difference : done;
}

}  // namespace qboard::cli
