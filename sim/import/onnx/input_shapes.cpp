#include "sim/import/onnx/input_shapes.h"

#include <algorithm>
#include <set>

#include "sim/io/text.h"

namespace qboard::import::onnx {
namespace {

using Dimensions = std::vector<Dimension>;
using Sizes = std::map<std::string, std::int64_t>;

/// The input's sizes, of which every open one has a symbol: INPUT.AXIS if the file gives none.
Dimensions named_dimensions(const DeclaredInput& input) {
    if (!input.dimensions) refuse("input '{}' is not a tensor with a known number of axes", input.name);
    Dimensions dimensions = *input.dimensions;
    for (std::size_t axis = 0; axis < dimensions.size(); ++axis) {
        auto& [size, symbol] = dimensions[axis];
        if (size == 0) refuse("input '{}' is empty along axis {}", input.name, axis);
        if (size < 0 && (symbol.empty() || symbol == "?")) symbol = fmt::format("{}.{}", input.name, axis);
    }
    return dimensions;
}

/// The first open size that is called a batch, else the first size if it is open.
const Dimension* batch_of(const Dimensions& dimensions) {
    for (const Dimension& dimension : dimensions) {
        if (dimension.size < 0 && io::lower_case(dimension.symbol).find("batch") != std::string::npos)
            return &dimension;
    }
    return !dimensions.empty() && dimensions[0].size < 0 ? dimensions.data() : nullptr;
}

/// A file has the input's axes, perhaps after one that counts samples.
void learn_from_data(const Dimensions& dimensions, const Shape& data, Sizes& sizes) {
    if (data.size() != dimensions.size() && data.size() != dimensions.size() + 1) return;
    for (std::size_t axis = 0; axis < dimensions.size(); ++axis) {
        if (dimensions[axis].size < 0)
            sizes.emplace(dimensions[axis].symbol, data[axis + data.size() - dimensions.size()]);
    }
}

void check_symbols(const std::vector<Dimensions>& inputs, const Sizes& given) {
    std::set<std::string> symbols;
    for (const Dimensions& dimensions : inputs) {
        for (const auto& [size, symbol] : dimensions) {
            if (size < 0) symbols.insert(symbol);
        }
    }
    for (const auto& [symbol, size] : given) {
        if (symbols.contains(symbol)) continue;
        refuse("--dim {}: the model has no such open size; {}", symbol,
               symbols.empty() ? "all its sizes are fixed" : io::suggestion(symbol, {symbols.begin(), symbols.end()}));
    }
}

}  // namespace

std::vector<Shape> settle_input_shapes(const std::vector<DeclaredInput>& inputs, const NetworkOptions& options) {
    std::vector<Dimensions> declared;
    std::ranges::transform(inputs, std::back_inserter(declared), named_dimensions);
    check_symbols(declared, options.sizes);

    Sizes sizes = options.sizes;
    for (const Dimensions& dimensions : declared) {
        if (const Dimension* batch = batch_of(dimensions)) sizes.emplace(batch->symbol, 1);
    }
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        auto data = options.data_shapes.find(inputs[i].name);
        if (data == options.data_shapes.end() && i == 0) data = options.data_shapes.find("");
        if (data != options.data_shapes.end()) learn_from_data(declared[i], data->second, sizes);
    }

    std::vector<Shape> shapes(inputs.size());
    std::string wanted;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        for (const auto& [size, symbol] : declared[i]) {
            if (size < 0 && sizes.emplace(symbol, 1).second) wanted += fmt::format(" --dim {}=SIZE", symbol);
            shapes[i].push_back(size < 0 ? sizes[symbol] : size);
        }
        check_shape(shapes[i]);
    }
    if (!wanted.empty()) refuse("the model leaves sizes of its inputs open; give{}", wanted);
    return shapes;
}

}  // namespace qboard::import::onnx
