#include "sim/compiler/mapping/mapper.h"

#include "sim/compiler/mapping/tile_search.h"

namespace qboard::compiler {

std::vector<std::int64_t> Mapper::question(graph::LayerId id) const {
    const graph::TilePin& pin = context_.layer(id).tile;
    std::vector<std::int64_t> numbers = MatrixProblem(context_, id).signature();
    numbers.insert(numbers.end(), {context_.schedule.layers[id].workspace_bytes, pin.rows.value_or(0),
                                   pin.cols.value_or(0), pin.in_channels.value_or(0), pin.out_channels.value_or(0)});
    return numbers;
}

std::optional<Mapping> Mapper::search(graph::LayerId id) {
    const auto [answer, is_new] = answers_.try_emplace(question(id));
    if (is_new) {
        TileSearch search(context_, id);
        search.search();
        answer->second = search.best();
    }
    return answer->second;
}

}  // namespace qboard::compiler
