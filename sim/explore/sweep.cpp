#include "sim/explore/sweep.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "sim/explore/evaluator.h"
#include "sim/explore/slurm.h"
#include "sim/io/draft.h"
#include "sim/io/number.h"
#include "sim/report/progress.h"
#include "sim/runtime/workers.h"

namespace qboard::explore {
namespace {

namespace fs = std::filesystem;
using runtime::Outcome;

std::string encode(const Keyed& keyed) {
    return std::string(reinterpret_cast<const char*>(&keyed.key), sizeof keyed.key) + keyed.record;
}

fs::path lock_path(const SweepOptions& options) { return fs::path(options.folder) / "journal" / "lock"; }

class SweepRun {
public:
    SweepRun(const Sweep& sweep, const SweepOptions& options)
        : sweep_(sweep),
          options_(options),
          jobs_(options.jobs > 0 ? options.jobs : runtime::available_cores()),
          journal_(fs::path(options.folder) / "journal"),
          evaluator_(sweep.space, journal_),
          keys_(sweep.space.size()),
          is_own_(sweep.space.size()) {
        evaluator_.check_common_inputs();
        group_by_workload();
        if (!options.uses_slurm) take_shard();
    }

    SweepSummary run() {
        if (may_have_values()) compute_values();
        run_points();
        if (options_.uses_slurm) run_on_slurm();
        // Whoever gathers last has then seen the records of all who gathered before.
        const io::FileLock lock(lock_path(options_));
        journal_.refresh();
        return write_results(
            sweep_, [&](std::int64_t point) { return row_of(point); }, options_.folder);
    }

private:
    bool may_have_values() const { return !sweep_.space.base().inputs.empty() || sweep_.space.varies("input"); }

    void group_by_workload() {
        std::vector<std::uint64_t> workloads(sweep_.space.size());
        for (std::size_t point = 0; point < workloads.size(); ++point) workloads[point] = sweep_.space.workload(point);
        const auto workload = [&](std::int32_t point) { return workloads[point]; };
        order_.resize(workloads.size());
        std::iota(order_.begin(), order_.end(), 0);
        std::ranges::stable_sort(order_, {}, workload);
        for (auto first = order_.begin(); first != order_.end(); first += std::ssize(groups_.back()))
            groups_.emplace_back(first, std::ranges::upper_bound(first, order_.end(), workload(*first), {}, workload));
    }

    /// Shards take turns at points, or at whole workloads where that saves computing values twice.
    void take_shard() {
        const Shard& shard = options_.shard;
        const bool by_group = may_have_values() && std::ssize(groups_) >= shard.count;
        for (std::int64_t group = 0; group < std::ssize(groups_); ++group) {
            for (const std::int32_t point : groups_[group])
                is_own_[point] = ((by_group ? group : point) + 1) % shard.count == shard.index % shard.count;
        }
    }

    /// Keeps a worker's record, and returns its key and whether it is new. An input error there is a failed write.
    std::pair<Key, bool> keep(const Outcome& outcome) {
        if (outcome.kind == Outcome::Kind::input_error) throw io::InputError(outcome.bytes);
        Key key = 0;
        std::memcpy(&key, outcome.bytes.data(), sizeof key);
        const std::string_view record = std::string_view(outcome.bytes).substr(sizeof key);
        if (!record.empty()) journal_.append(key, record);
        return {key, !record.empty()};
    }

    void fail(std::int64_t point, const std::string& reason) {
        journal_.append(evaluator_.failure_key(point), Journal::encode(Row{Status::failed, reason}.record()));
    }

    void compute_values() {
        std::vector<std::span<const std::int32_t>> groups = groups_;
        const auto is_own = [&](std::int32_t point) -> bool { return is_own_[point]; };
        std::erase_if(groups, [&](const auto& points) { return std::ranges::none_of(points, is_own); });
        const int jobs_each = std::max<int>(jobs_ / std::max<std::size_t>(groups.size(), 1), 1);
        report::ProgressBar bar("values");
        double done = 0;
        runtime::map_isolated(
            std::ssize(groups), jobs_, sweep_.timeout_seconds,
            [&](std::int64_t index) { return encode(evaluator_.compute_values(groups[index], jobs_each)); },
            [&](std::int64_t index, const Outcome& outcome) {
                bar.update(++done / groups.size());
                if (outcome.kind != Outcome::Kind::fault) {
                    keep(outcome);
                    return;
                }
                for (const std::int32_t point : groups[index]) {
                    if (is_own_[point]) fail(point, "computing values: " + outcome.bytes);
                    is_own_[point] = false;
                }
            });
    }

    /// Runs this shard's points, and finds the keys of the others.
    void run_points() {
        report::ProgressBar bar("sweeping");
        double done = 0;
        double work = std::count(is_own_.begin(), is_own_.end(), true);
        runtime::map_isolated(
            std::ssize(order_), jobs_, sweep_.timeout_seconds,
            [&](std::int64_t index) { return encode(evaluator_.run(order_[index], is_own_[order_[index]])); },
            [&](std::int64_t index, const Outcome& outcome) {
                const std::int32_t point = order_[index];
                bool took_work = true;
                if (outcome.kind != Outcome::Kind::fault) {
                    std::tie(keys_[point], took_work) = keep(outcome);
                } else if (is_own_[point]) {
                    fail(point, outcome.bytes);
                }
                // The time left goes by the points that had to run.
                if (took_work) bar.update(++done / work);
                if (!took_work && is_own_[point]) --work;
            });
    }

    void run_on_slurm() {
        const auto missing = [&] {
            return std::ranges::count_if(keys_, [&](Key key) { return !journal_.contains(key); });
        };
        const std::int64_t work = missing();
        if (work == 0) return;
        report::ProgressBar bar("on Slurm");
        run_slurm_array(sweep_, options_.folder, std::max(options_.jobs, 1), [&] {
            journal_.refresh();
            bar.update(1 - static_cast<double>(missing()) / work);
        });
    }

    std::optional<Row> row_of(std::int64_t point) const {
        std::optional<io::Node::List> record = journal_.find(keys_[point]);
        if (!record) record = journal_.find(evaluator_.failure_key(point));
        if (record) return Row::from(*record);
        if (options_.uses_slurm) return Row{Status::failed, "its Slurm task ended before it; see the logs in slurm/"};
        return {};
    }

    const Sweep& sweep_;
    const SweepOptions& options_;
    int jobs_;
    Journal journal_;
    Evaluator evaluator_;
    /// The points, with those of one workload together, and its parts for each workload.
    std::vector<std::int32_t> order_;
    std::vector<std::span<const std::int32_t>> groups_;
    /// By point.
    std::vector<Key> keys_;
    std::vector<bool> is_own_;
};

}  // namespace

Shard parse_shard(const std::string& text) {
    const std::size_t slash = text.find('/');
    const auto index = io::parse_whole_number(text.substr(0, slash));
    const auto count = io::parse_whole_number(slash == std::string::npos ? "" : text.substr(slash + 1));
    if (!index || !count || *count < 1 || *count > Space::most_points || *index < 0 || *index > *count)
        throw io::InputError(io::place_of("--shard " + text), "write I/N with I from 1 to N, as in --shard 2/4");
    return {static_cast<std::int64_t>(*index), static_cast<std::int64_t>(*count)};
}

SweepSummary run_sweep(const SweepOptions& options) {
    const Sweep sweep = read_sweep(options.file);
    {
        // Another shard may be writing its results.
        const io::FileLock lock(lock_path(options));
        check_earlier_results(options.folder);
    }
    if (options.uses_slurm) check_slurm_folder(options.folder);
    return SweepRun(sweep, options).run();
}

}  // namespace qboard::explore
