#include "sim/compiler/memory/constants.h"

#include <utility>

#include "sim/compiler/lowering/parameters.h"
#include "sim/compiler/mapping/matrix_description.h"

namespace qboard::compiler {

bool list_constants(const Context& context, Schedule& schedule, const TaskGraph& graph) {
    std::vector<bool> is_listed(schedule.layers.size());
    std::vector<Constants>& list = schedule.constants;
    const std::vector<Constants> before = std::exchange(list, {});
    for (std::size_t index = 0; index < schedule.tasks.size(); ++index) {
        const Task& task = schedule.tasks[index];
        for (const graph::LayerId id : task.layers) {
            const std::uint64_t bytes = parameter_bytes(context.plan, id);
            if (bytes > 0) list.push_back({.layer = id, .task = index, .role = isa::Role::parameters, .bytes = bytes});
        }
        for (const graph::LayerId id : graph.shape(index).own_constants) {
            list.push_back({.layer = id, .task = index, .bytes = schedule.layers[id].home.tile_bytes()});
            is_listed[id] = true;
        }
        const graph::Layer& layer = context.layer(task.head());
        const std::optional<Mapping>& mapping = schedule.layers[task.head()].mapping;
        if (!mapping || !has_stored_weights(layer)) continue;
        const Extents extents = weight_extents(layer);
        const WeightTiles tiles(extents, schedule.board().mapper.tiled_weights ? mapping->tile : extents,
                                context.plan.layers[task.head()].weights.format);
        list.push_back({.layer = task.head(), .task = index, .bytes = tiles.bytes(), .tiles = tiles});
    }
    for (graph::LayerId id = 0; id < schedule.layers.size(); ++id) {
        const graph::Layer& layer = context.layer(id);
        const View& home = schedule.layers[id].home;
        if (layer.is<graph::Constant>() && !is_listed[id]) list.push_back({.layer = id, .bytes = home.tile_bytes()});
        if (layer.is<graph::Embedding>()) {
            list.push_back(
                {.layer = id, .bytes = isa::packed_bytes(graph::elements_of(layer.weights.shape()), home.format.bits)});
        }
    }
    for (std::size_t index = 0; index < before.size(); ++index) {
        const std::optional<ByteRange>& held = list[index].held = before[index].held;
        if (held && list[index].bytes > held->size) return false;
    }
    return true;
}

void keep_constants(Schedule& schedule) {
    const std::uint32_t top = schedule.board().scratchpad.bytes() / tile_alignment * tile_alignment;
    isa::Buffer room{schedule.kept_from, top - schedule.kept_from};
    schedule.kept_bytes = 0;
    for (Constants& constants : schedule.constants) {
        while (constants.kept_tiles < constants.tile_count() &&
               constants.offset_of(constants.kept_tiles + 1) <= room.size) {
            ++constants.kept_tiles;
        }
        const std::uint64_t bytes = round_up(constants.offset_of(constants.kept_tiles), tile_alignment);
        constants.kept_at = room.address;
        room.address += bytes;
        room.size -= bytes;
        schedule.kept_bytes += bytes;
    }
}

std::uint64_t bytes_to_keep_constants(const Schedule& schedule) {
    std::uint64_t bytes = 0;
    for (const Constants& constants : schedule.constants) bytes += round_up(constants.bytes, tile_alignment);
    return bytes;
}

}  // namespace qboard::compiler
