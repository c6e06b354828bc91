#include "sim/compiler/mapping/mapper.h"

#include "sim/compiler/mapping/tile_search.h"

namespace qboard::compiler {

std::optional<Mapping> Mapper::search(const Work& work, std::uint32_t workspace_bytes) {
    std::vector<Answer>& answers = answers_[without_addresses(describe_matrix(work))];
    for (const auto& [searched, mapping] : answers) {
        if (workspace_bytes <= searched && (!mapping || mapping->workspace_bytes <= workspace_bytes)) return mapping;
    }
    TileSearch search(work, workspace_bytes);
    search.search();
    return answers.emplace_back(Answer{workspace_bytes, search.best()}).mapping;
}

}  // namespace qboard::compiler
