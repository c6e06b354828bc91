#include "sim/compiler/memory/scratchpad.h"

#include <algorithm>
#include <cmath>

namespace qboard::compiler {
namespace {

/// Bytes that need one address from one stage to another: a tensor's, or some constants'.
struct Tenant {
    std::size_t first = 0;
    std::size_t last = 0;
    std::uint64_t bytes = 0;
    View* home = nullptr;
    Constants* constants = nullptr;
    std::uint64_t address = 0;
};

std::vector<Tenant> tenants_of(Schedule& schedule, const TaskGraph& graph) {
    std::vector<Tenant> tenants;
    for (const graph::LayerId tensor : graph.tensors()) {
        View& home = schedule.layers[tensor].home;
        if (home.space != isa::Space::scratchpad) continue;
        const Lifetime& lifetime = graph.lifetime(tensor);
        // While one pass runs, the samples of all the others must stay.
        const bool stays = lifetime.is_shared_with_host && schedule.pass < schedule.batch;
        tenants.push_back({stays ? 0 : schedule.stage_of(lifetime.first),
                           schedule.stage_of(stays ? graph.size() : lifetime.last), stored_bytes(home), &home});
    }
    for (Constants& constants : schedule.constants) {
        if (!constants.task || !schedule.tasks[*constants.task].holds_constants) continue;
        const std::size_t stage = schedule.stage_of(*constants.task);
        tenants.push_back(
            {stage, stage, static_cast<std::uint64_t>(round_up(constants.bytes, tile_alignment)), nullptr, &constants});
    }
    return tenants;
}

/// Places the tenants in turn, each as near to either end of the memory as it can go, so that what is left stays in one
/// piece. Returns what each stage has left, or none if a tenant does not fit.
std::optional<std::vector<FreeRanges>> pack(std::vector<Tenant>& tenants, std::size_t stages, std::uint64_t bytes) {
    std::vector<FreeRanges> free(stages, FreeRanges(bytes));
    std::vector<std::vector<ByteRange>> taken(stages);
    for (Tenant& tenant : tenants) {
        FreeRanges always_free = free[tenant.first];
        for (std::size_t stage = tenant.first + 1; stage <= tenant.last; ++stage) {
            for (const ByteRange& range : taken[stage]) always_free.take(range);
        }
        const auto fits = [&](const ByteRange& range) { return range.size >= tenant.bytes; };
        const std::vector<ByteRange>& ranges = always_free.ranges();
        const auto lowest = std::ranges::find_if(ranges, fits);
        if (lowest == ranges.end()) return std::nullopt;
        const auto highest = std::find_if(ranges.rbegin(), ranges.rend(), fits);
        tenant.address = lowest->address <= bytes - highest->end() ? lowest->address : highest->end() - tenant.bytes;
        for (std::size_t stage = tenant.first; stage <= tenant.last; ++stage) {
            free[stage].take({tenant.address, tenant.bytes});
            taken[stage].push_back({tenant.address, tenant.bytes});
        }
    }
    return free;
}

/// The share of its room that each stage lacks, summed.
double shortfall(const Schedule& schedule, const std::vector<FreeRanges>& free) {
    double total = 0;
    for (std::size_t stage = 0; stage < schedule.stages.size(); ++stage) {
        const double wanted = std::max(1U, schedule.stages[stage].room.size);
        total += std::max(0.0, wanted / std::max<double>(1, free[stage].largest().size) - 1);
    }
    return total;
}

}  // namespace

bool allocate_scratchpad(Schedule& schedule, const TaskGraph& graph, std::uint32_t bytes) {
    // Packing is hard in general, but for networks one of three plain orders nearly always loses nothing: by size, by
    // first use, or by length of life. What lives for one stage goes last, since it fits any gap.
    using Rank = std::pair<bool, double>;
    constexpr std::array<Rank (*)(const Tenant&), 3> orders{
        [](const Tenant& tenant) { return Rank(tenant.first == tenant.last, -1.0 * tenant.bytes); },
        [](const Tenant& tenant) { return Rank(tenant.first == tenant.last, tenant.first); },
        [](const Tenant& tenant) { return Rank(tenant.first == tenant.last, 1.0 * tenant.first - tenant.last); }};
    std::vector<Tenant> tenants = tenants_of(schedule, graph);
    std::vector<Tenant> best_tenants;
    std::vector<FreeRanges> best_free;
    double least = HUGE_VAL;
    for (const auto order : orders) {
        if (least == 0) break;
        std::ranges::stable_sort(tenants, {}, order);
        auto free = pack(tenants, std::max<std::size_t>(1, schedule.stages.size()), bytes - bytes % tile_alignment);
        if (!free || shortfall(schedule, *free) >= least) continue;
        least = shortfall(schedule, *free);
        best_tenants = tenants;
        best_free = std::move(*free);
    }
    if (best_free.empty()) return false;

    for (std::size_t index = 0; index < schedule.stages.size(); ++index) {
        const ByteRange range = best_free[index].largest();
        schedule.stages[index].room = {static_cast<std::uint32_t>(range.address),
                                       static_cast<std::uint32_t>(range.size)};
    }
    for (const Tenant& tenant : best_tenants) {
        if (tenant.home != nullptr) tenant.home->move_to(isa::Space::scratchpad, tenant.address);
        if (tenant.constants != nullptr) tenant.constants->held = {tenant.address, tenant.bytes};
        for (std::size_t stage = tenant.first; stage <= tenant.last && stage < schedule.stages.size(); ++stage) {
            schedule.stages[stage].tenants.push_back({tenant.address, tenant.bytes});
        }
    }
    return true;
}

}  // namespace qboard::compiler
