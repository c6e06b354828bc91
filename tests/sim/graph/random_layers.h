#pragma once

#include <algorithm>
#include <numeric>
#include <random>

#include "sim/graph/builder.h"

namespace qboard::test {

/// Small graphs that are dense in the patterns that fold: views, constants and clamps around shared tensors.
class RandomLayers {
public:
    explicit RandomLayers(unsigned seed) : random_(seed) {
        graph::Shape shape(2 + below(3));
        for (std::int64_t& size : shape) size = 1 + below(3);
        input = values(graph::elements_of(shape));
        std::vector<graph::LayerId> results{builder.add({.op = graph::Input{}, .shape = shape})};
        for (std::int64_t count = 3 + below(14); count > 0; --count) {
            results.push_back(grow(below(5) == 0 ? results[below(std::ssize(results))] : results.back()));
        }
        outputs = {{"last", results.back()}};
        if (below(3) == 0) outputs.push_back({"inner", results[below(std::ssize(results))]});
    }

    /// The layers as they were added.
    graph::Graph unfolded() const {
        graph::Graph graph{.outputs = outputs};
        for (graph::LayerId id = 0; id < builder.size(); ++id) graph.layers.push_back(builder[id]);
        return graph;
    }

    graph::Builder builder{"random"};
    std::vector<graph::Output> outputs;
    std::vector<float> input;

private:
    using Kind = numeric::BinaryKind;

    std::int64_t below(std::int64_t count) { return static_cast<std::int64_t>(random_() % count); }

    /// Far enough from 0 to divide by.
    std::vector<float> values(std::int64_t count) {
        std::vector<float> result(count);
        for (float& value : result) value = static_cast<float>(32 + below(64)) / (below(2) == 0 ? 64.0F : -64.0F);
        return result;
    }
    graph::Tensor tensor(const graph::Shape& shape) { return {shape, values(graph::elements_of(shape))}; }
    graph::Tensor bias(std::int64_t count) { return below(2) == 0 ? tensor({count}) : graph::Tensor(); }

    graph::LayerId add(graph::Operator op, std::vector<graph::LayerId> inputs, graph::Shape shape = {}) {
        return builder.add({.op = std::move(op), .inputs = std::move(inputs), .shape = std::move(shape)});
    }

    graph::LayerId with_constant(graph::LayerId x, graph::Shape shape) {
        const std::int64_t kept = below(std::ssize(shape) + 2);
        for (std::int64_t axis = 0; axis < std::ssize(shape) && kept <= std::ssize(shape); ++axis) {
            if (axis != kept) shape[axis] = 1;
        }
        if (shape.size() > 1 && below(2) == 0) shape.erase(shape.begin());
        const graph::LayerId constant = builder.add({.op = graph::Constant{}, .weights = tensor(shape)});
        const auto kind = static_cast<Kind>(below(7));
        return add(graph::Binary{kind},
                   kind == Kind::divide || below(2) == 0 ? std::vector{x, constant} : std::vector{constant, x});
    }

    graph::LayerId with_earlier(graph::LayerId x, const graph::Shape& shape) {
        graph::LayerId other = x;
        for (graph::LayerId id = 0; id < builder.size(); ++id) {
            if (builder[id].shape == shape && below(2) == 0) other = id;
        }
        if (below(4) == 0) return add(graph::Concat{below(std::ssize(shape))}, {x, other});
        return add(graph::Binary{below(2) == 0 ? Kind::subtract : Kind::maximum}, {x, other});
    }

    graph::LayerId windowed(graph::LayerId x, graph::Shape shape) {
        if (shape.size() < 3) return x;
        graph::Slice pad{graph::Shape(shape.size(), 0), graph::Shape(shape.size(), 1)};
        for (std::size_t axis = shape.size() - (below(6) == 0 ? 3 : 2); axis < shape.size(); ++axis) {
            pad.starts[axis] = -below(2);
            shape[axis] += below(2) - pad.starts[axis];
        }
        x = add(pad, {x}, shape);
        const graph::Window window{
            {{.kernel = 2, .before = 1}, {.kernel = std::min<std::int64_t>(2, shape.back()), .stride = 2}}};
        if (below(2) == 0) return add(graph::Pool{below(2) == 0, window, below(4) == 0, below(2) == 0}, {x});
        return builder.add({.op = graph::Conv{2, 1, window},
                            .inputs = {x},
                            .weights = tensor({2, shape.end()[-3], 2, window[1].kernel}),
                            .bias = bias(2)});
    }

    graph::LayerId transposed(graph::LayerId x, std::size_t rank, bool is_random) {
        std::vector<std::int64_t> order(rank);
        std::iota(order.begin(), order.end(), 0);
        for (std::size_t i = rank; is_random && i > 1; --i)
            std::swap(order[i - 1], order[below(static_cast<std::int64_t>(i))]);
        if (!is_random) std::swap(order.end()[-1], order.end()[-2]);
        return add(graph::Transpose{order}, {x});
    }

    graph::LayerId grow(graph::LayerId x) {
        graph::Shape shape = builder[x].shape;
        const std::int64_t axis = below(std::ssize(shape));
        switch (below(17)) {
            case 0:
            case 1:
            case 2:
                return transposed(x, shape.size(), true);
            case 3:
            case 4:
            case 5:
                return with_constant(x, shape);
            case 6:
            case 7:
                return with_earlier(x, shape);
            case 8:
                return windowed(x, shape);
            case 9:
                return builder.add(
                    {.op = graph::Dense{3}, .inputs = {x}, .weights = tensor({3, shape.back()}), .bias = bias(3)});
            case 10:
                return builder.add({.op = graph::Unary{}, .inputs = {x}, .activation = {below(2) == 0 ? 0 : -0.5, 2}});
            case 11:
                return add(graph::Unary{{below(2) == 0 ? numeric::UnaryKind::tanh : numeric::UnaryKind::identity}},
                           {x});
            case 12:
                if (shape.size() < 4 && below(2) == 0) shape.insert(shape.begin() + axis, 1);
                if (below(2) == 0) std::swap(shape[axis], shape.back());
                return add(graph::Reshape{}, {x}, shape);
            case 13:
                return add(graph::Reduce{below(2) == 0, axis == 0 ? graph::Shape{0} : graph::Shape{0, axis}}, {x});
            case 14:
                return add(graph::Take{axis, {shape[axis] - 1, 0}}, {x});
            case 15:
                return add(graph::Unary{{numeric::UnaryKind::tanh}},
                           {add(graph::Unary{{numeric::UnaryKind::affine, 0.5}}, {x})});
            default:
                return add(graph::MatMul{}, {add(graph::Unary{{numeric::UnaryKind::affine, 0.25}}, {x}),
                                             transposed(x, shape.size(), false)});
        }
    }

    std::mt19937 random_;
};

}  // namespace qboard::test
