#include "sim/explore/regress.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <sstream>

#include "sim/explore/baseline.h"
#include "sim/explore/junit.h"
#include "sim/io/mapped_file.h"
#include "sim/io/output.h"
#include "sim/report/progress.h"
#include "sim/report/table.h"
#include "sim/runtime/workers.h"

namespace qboard::explore {
namespace {

namespace fs = std::filesystem;
using io::Node;
using runtime::Outcome;

CaseResult check(const Case& tested, const Node& now) {
    if (!fs::exists(tested.baseline)) {
        return {
            .verdict = Verdict::differs,
            .details = fmt::format("the baseline {} is missing; write it with --update\n", tested.baseline.string())};
    }
    const Node old = io::read_yaml(tested.baseline);
    check_baseline_version(old);
    const std::string differences = compare_baselines(old, now, tested.tolerances);
    return {.verdict = differences.empty() ? Verdict::passed : Verdict::differs, .details = differences};
}

/// The baseline that an update replaces is none of its inputs. Null if there is none to read.
Node read_for_update(const Case& tested) {
    try {
        return io::parse_yaml(io::MappedFile::peek(tested.baseline).text(), tested.baseline);
    } catch (const io::InputError&) {
        return {};
    }
}

void check_destinations(const Suite& suite, const RegressOptions& options) {
    if (!options.junit.empty()) io::require_replaceable(options.junit, io::FileKind::junit);
    for (const Case& tested : suite.cases) {
        if (std::error_code ignored;
            !options.junit.empty() && fs::weakly_canonical(fs::absolute(options.junit), ignored) ==
                                          fs::weakly_canonical(fs::absolute(tested.baseline), ignored))
            throw io::InputError(io::place_of(options.junit), "this is a case's baseline; give --junit another file");
        if (!options.updates) continue;
        if (const Node old = read_for_update(tested); old.is_map() && old.find("schema") != nullptr)
            check_baseline_version(old);
        io::require_replaceable(tested.baseline, io::FileKind::baseline);
    }
}

CaseResult update(const Case& tested, const Node& now) {
    CaseResult result{.verdict = Verdict::updated};
    try {
        result.details = compare_baselines(read_for_update(tested), now, {});
        if (result.details.empty()) result.verdict = Verdict::passed;
    } catch (const io::InputError&) {
        result.details = "there was no readable baseline\n";
    }
    if (result.verdict == Verdict::updated) io::write_file(tested.baseline, baseline_text(now), io::FileKind::baseline);
    return result;
}

std::string run_case(const Case& tested, bool updates) {
    const auto start = std::chrono::steady_clock::now();
    const Node now = measure_baseline(tested.options);
    const CaseResult result = updates ? update(tested, now) : check(tested, now);
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    return io::to_json(Node::List{static_cast<int>(result.verdict), result.details, seconds.count()});
}

CaseResult result_of(const std::string& name, const Outcome& outcome) {
    if (outcome.kind != Outcome::Kind::result)
        return {name, outcome.kind == Outcome::Kind::fault ? Verdict::crashed : Verdict::refused, outcome.bytes + '\n'};
    const Node::List fields = io::parse_json(outcome.bytes, name).as_list();
    return {name, static_cast<Verdict>(fields[0].as_integer()), fields[1].as_text(), fields[2].as_real()};
}

}  // namespace

std::vector<CaseResult> run_suite(const RegressOptions& options) {
    const Suite suite = read_suite(options.file);
    check_destinations(suite, options);
    std::vector<CaseResult> results(suite.cases.size());
    report::ProgressBar bar("regressing");
    double done = 0;
    runtime::map_isolated(
        std::ssize(results), options.jobs > 0 ? options.jobs : runtime::available_cores(), std::nullopt,
        [&](std::int64_t index) { return run_case(suite.cases[index], options.updates); },
        [&](std::int64_t index, const Outcome& outcome) {
            results[index] = result_of(suite.cases[index].name, outcome);
            bar.update(++done / results.size());
        });
    if (!options.junit.empty()) io::write_file(options.junit, junit_xml(suite.name, results), io::FileKind::junit);
    return results;
}

std::string results_text(const std::vector<CaseResult>& results) {
    constexpr std::array labels{"ok", "updated", "FAILED", "REFUSED", "CRASHED"};
    constexpr std::array counted{"passed", "updated", "failed", "refused", "crashed"};
    std::string text;
    for (const CaseResult& result : results) {
        text += fmt::format("{:<9}{}\n", labels[static_cast<int>(result.verdict)], report::printable(result.name));
        std::istringstream lines(result.details);
        for (std::string line; std::getline(lines, line);)
            text += fmt::format("{:11}{}\n", "", report::printable(line));
    }
    text += fmt::format("\n{} case{}", results.size(), results.size() == 1 ? "" : "s");
    for (std::size_t verdict = 0; verdict < counted.size(); ++verdict) {
        const auto count = std::ranges::count(results, static_cast<Verdict>(verdict), &CaseResult::verdict);
        if (count > 0) text += fmt::format(", {} {}", count, counted[verdict]);
    }
    return text + '\n';
}

}  // namespace qboard::explore
