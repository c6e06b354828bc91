#include "sim/compiler/memory/residency.h"

#include <algorithm>
#include <cmath>

#include "sim/compiler/mapping/tile_search.h"

namespace qboard::compiler {
namespace {

using graph::LayerId;

/// Tiles keep at least this much, which any layer's tables and smallest tiles fit in.
constexpr std::uint32_t least_workspace_bytes = 8192;
/// Beyond this a tensor would crowd too many stages to be worth pricing.
constexpr std::size_t longest_life = 64;

/// A stored tensor, and the stages from the one that writes it to the last that reads it.
struct Life {
    std::size_t first = 0;
    std::size_t last = 0;
    /// The layers that share its bytes, and the stages that write or read them.
    std::vector<LayerId> sharers;
    std::vector<std::size_t> users;
    bool must_be_in_dram = false;
};

std::vector<Life> lives_of(const graph::Graph& graph, const Schedule& schedule) {
    std::vector<Life> lives(graph.layers.size());
    for (LayerId id = 0; id < lives.size(); ++id) {
        const graph::Layer& layer = graph.layers[id];
        const LayerSchedule& placed = schedule.layers[id];
        lives[placed.owner].sharers.push_back(id);
        if (placed.owner != id) continue;
        const std::size_t stage = placed.task.value_or(0);
        lives[id].first = lives[id].last = stage;
        lives[id].users.push_back(stage);
        lives[id].must_be_in_dram = layer.is<graph::Input, graph::Constant>() || schedule.stays_in_tiles(id);
        for (const LayerId input : layer.inputs) {
            Life& life = lives[schedule.layers[input].owner];
            life.last = stage;
            life.users.push_back(stage);
            // The network proper starts and ends with codes in DRAM.
            if (layer.is<graph::Convert>() && graph.layers[schedule.layers[input].owner].is<graph::Input>()) {
                lives[id].must_be_in_dram = true;
            }
        }
    }
    for (const graph::Output& output : graph.outputs) {
        const LayerId owner = schedule.layers[output.layer].owner;
        lives[owner].must_be_in_dram = true;
        if (graph.layers[owner].is<graph::Convert>())
            lives[schedule.layers[graph.layers[owner].inputs[0]].owner].must_be_in_dram = true;
    }
    return lives;
}

class Residency {
public:
    Residency(const Context& context, Schedule& schedule, Mapper& mapper)
        : context_(context), schedule_(schedule), mapper_(mapper) {}

    void offer(LayerId id, const Life& life) {
        std::erase_if(residents_, [&](const Resident& resident) { return resident.last < life.first; });
        const std::uint64_t bytes = schedule_.layers[id].home.tile_bytes();
        const std::optional<std::uint32_t> address = find_room(bytes);
        if (!address) return;

        const auto stages = std::span(schedule_.stages).subspan(life.first, life.last + 1 - life.first);
        const std::vector<Stage> stages_before(stages.begin(), stages.end());
        const auto layers = std::span(schedule_.layers)
                                .subspan(schedule_.tasks[life.first].head())
                                .first(std::max(schedule_.tasks[life.last].head(), life.sharers.back()) + 1 -
                                       schedule_.tasks[life.first].head());
        const std::vector<LayerSchedule> layers_before(layers.begin(), layers.end());
        for (const LayerId sharer : life.sharers)
            schedule_.layers[sharer].home.move_to(isa::Space::scratchpad, *address);
        double gain = 0;
        for (std::size_t stage = life.first; stage <= life.last; ++stage) {
            gain += gain_of(schedule_.stages[stage], *address, bytes, std::ranges::count(life.users, stage));
        }
        if (gain > 0) {
            residents_.push_back({{*address, static_cast<std::uint32_t>(bytes)}, life.last});
        } else {
            std::ranges::copy(stages_before, stages.begin());
            std::ranges::copy(layers_before, layers.begin());
        }
    }

private:
    struct Resident {
        isa::Buffer bytes;
        std::size_t last;
    };

    /// The highest free place.
    std::optional<std::uint32_t> find_room(std::uint64_t bytes) {
        const std::uint32_t size = schedule_.board().scratchpad.bytes();
        std::ranges::sort(residents_, std::greater{}, [](const Resident& resident) { return resident.bytes.address; });
        std::uint32_t top = size - size % 8;
        for (const Resident& resident : residents_) {
            if (top - (resident.bytes.address + resident.bytes.size) >= bytes) break;
            top = resident.bytes.address;
        }
        if (bytes + std::max(least_workspace_bytes, size / 8) > top) return std::nullopt;
        return top - bytes;
    }

    /// Gains add up over layers, so the product of cycles and energy is judged by its cycles.
    double worth(double cycles, double energy_pj) const {
        return schedule_.board().mapper.objective == cost::Objective::energy ? energy_pj : cycles;
    }

    /// Shrinks the stage's workspace to below the tensor, and returns what the stage gains.
    double gain_of(Stage& stage, std::uint32_t address, std::uint64_t bytes, std::int64_t uses) {
        if (uses == 0 && stage.workspace.size <= address) return 0;
        stage.workspace.size = std::min(stage.workspace.size, address);
        const Work work{context_, schedule_.tasks[stage.first_task]};
        LayerSchedule& layer = schedule_.layers[work.id()];
        if (!layer.mapping) return uses * streaming_gain(bytes);

        const Mapping old = *layer.mapping;
        TileSearch same_tile(work, stage.workspace.size);
        same_tile.adapt(old);
        layer.mapping = same_tile.best();
        if (!layer.mapping || layer.mapping->cycles > old.cycles * 1.002)
            layer.mapping = mapper_.search(work, stage.workspace.size);
        if (!layer.mapping) return -HUGE_VAL;
        // Where DRAM was hidden behind compute, the energy saved breaks the tie.
        const double tie_break =
            0.005 * old.cycles * (old.energy_pj - layer.mapping->energy_pj) / std::max(old.energy_pj, 1.0);
        return worth(old.cycles - layer.mapping->cycles + tie_break, old.energy_pj - layer.mapping->energy_pj);
    }

    /// For a layer that moves the tensor once. Some of that overlaps its other work, so half of it counts.
    double streaming_gain(std::uint64_t bytes) const {
        const View view{.axes = {Axis::whole(bytes, 1)}};
        isa::Transfer transfer = transfer_of_codes(view, operand_at(view, 0), isa::Direction::load, isa::Role::input);
        const cost::Cost from_dram = schedule_.model.price(transfer);
        transfer.space = isa::Space::scratchpad;
        const cost::Cost on_chip = schedule_.model.price(transfer);
        const double saved_pj = from_dram.energy_pj - on_chip.energy_pj;
        const double tie_break = saved_pj > 0 ? 1 : 0;
        return worth((from_dram.cycles - on_chip.cycles) / 2 + from_dram.latency - on_chip.latency + tie_break,
                     saved_pj);
    }

    const Context& context_;
    Schedule& schedule_;
    Mapper& mapper_;
    std::vector<Resident> residents_;
};

}  // namespace

void keep_tensors_on_chip(const Context& context, Schedule& schedule, Mapper& mapper) {
    Residency residency(context, schedule, mapper);
    const std::vector<Life> lives = lives_of(context.plan.graph, schedule);
    for (LayerId id = 0; id < lives.size(); ++id) {
        const Life& life = lives[id];
        const bool is_stored = schedule.layers[id].owner == id;
        if (is_stored && !life.must_be_in_dram && life.last - life.first <= longest_life) residency.offer(id, life);
    }
}

}  // namespace qboard::compiler
