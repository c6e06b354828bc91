#include "sim/compiler/mapping/mapper.h"

#include "sim/compiler/mapping/tile_search.h"

namespace qboard::compiler {

std::optional<Mapping> Mapper::search(const Work& work, std::uint32_t workspace_bytes) {
    const auto [answer, is_new] = answers_.try_emplace({workspace_bytes, without_addresses(describe_matrix(work))});
    if (is_new) {
        TileSearch search(work, workspace_bytes);
        search.search();
        answer->second = search.best();
    }
    return answer->second;
}

}  // namespace qboard::compiler
