#include "sim/io/overrides.h"

#include <algorithm>

#include "sim/io/syntax.h"

namespace qboard::io {
namespace {

/// Splits at dots. A layer's name may hold dots too: it runs up to the setting's section, or else its last key.
std::vector<std::string> keys_of(std::string_view path) {
    constexpr std::string_view layers = "quant.layers.";
    std::vector<std::string> keys;
    if (path.starts_with(layers)) {
        path.remove_prefix(layers.size());
        std::size_t end = path.rfind('.');
        for (const std::string_view section : {".weights", ".activations"}) {
            if (path.substr(0, end).ends_with(section)) {
                end = path.substr(0, end).size() - section.size();
                break;
            }
        }
        keys = {"quant", "layers", std::string(path.substr(0, end))};
        if (end == std::string_view::npos) return keys;
        path.remove_prefix(end + 1);
    }
    for (std::size_t start = 0; start <= path.size(); start += keys.back().size() + 1) {
        keys.emplace_back(path.substr(start, path.find('.', start) - start));
    }
    return keys;
}

}  // namespace

void set_override(Overrides& overrides, std::string_view key, const Place& place, const Node& value) {
    const std::vector<std::string> keys = keys_of(key);
    if ((keys.size() < 2 && !value.is_map()) || keys.size() > deepest_nesting ||
        (keys[0] != "board" && keys[0] != "quant") || std::ranges::any_of(keys, &std::string::empty)) {
        throw InputError(place, "expected a key that starts with board. or quant., such as board.mac_array.rows");
    }
    if (value.is_null()) throw InputError(place, "the value is missing; give one");
    Node tree = value;
    for (std::size_t i = keys.size() - 1; i > 0; --i) tree = Node(Node::Map{{keys[i], tree}}, {place}, place);
    Node& target = keys[0] == "board" ? overrides.board : overrides.quant;
    target = target.merged(tree);
}

Overrides parse_overrides(const std::vector<std::string>& assignments) {
    Overrides overrides;
    for (const std::string_view assignment : assignments) {
        const Place place = place_of("--set " + std::string(assignment));
        const std::size_t equals = assignment.find('=');
        if (equals == std::string::npos)
            throw InputError(place, "expected board.KEY=VALUE or quant.KEY=VALUE, such as board.mac_array.rows=16");
        set_override(overrides, assignment.substr(0, equals), place,
                     parse_yaml(assignment.substr(equals + 1), *place.source));
    }
    return overrides;
}

}  // namespace qboard::io
