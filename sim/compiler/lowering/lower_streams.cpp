#include "sim/compiler/lowering/lowerings.h"
#include "sim/compiler/lowering/stream.h"

namespace qboard::compiler {
namespace {

View narrowed(View view, std::size_t axis, std::int64_t first, std::int64_t count, std::int64_t step = 1) {
    view.axes[axis].first = first;
    view.axes[axis].count = count;
    view.axes[axis].step = step;
    return view;
}

void blend(Stage& stage, const graph::Take& take, const View& input, const View& output) {
    const std::size_t axis = take.axis + 1;
    for (std::size_t position = 0; position < take.indices.size(); ++position) {
        const std::int64_t lower = take.indices[position];
        const std::int64_t upper = std::min(lower + 1, input.axes[axis].limit - 1);
        const auto scaled = graph::blend_function(stage.context.plan, stage.id, take.fractions[position]);
        stream(stage, {narrowed(input, axis, lower, 1), narrowed(input, axis, upper, 1)},
               narrowed(output, axis, position, 1),
               isa::Binary{.function = scaled.function, .result = {.multiplier = scaled.multiplier}});
    }
}

}  // namespace

void lower_elementwise(Stage& stage) {
    const Context& context = stage.context;
    std::vector<View> inputs;
    for (const graph::LayerId input : stage.layer().inputs) {
        inputs.push_back(broadcast(context.output(input), context.shape(stage.id)));
    }
    isa::Operation operation = elementwise_operation(context.plan, stage.id);
    load_table(stage, stage.id, operation);
    stream(stage, std::move(inputs), context.output(stage.id), operation);
}

void lower(Stage& stage, const graph::Concat& concat) {
    const std::size_t axis = concat.axis + 1;
    const View output = stage.context.output(stage.id);
    std::int64_t position = 0;
    for (std::size_t index = 0; index < stage.layer().inputs.size(); ++index) {
        const View input = stage.context.input(stage.id, index);
        std::optional<isa::Operation> rescale;
        if (index < stage.numbers().rescales.size() && stage.numbers().rescales[index]) {
            rescale =
                isa::Unary{.result = {.multiplier = graph::rescale_multiplier(stage.context.plan, stage.id, index)}};
        }
        stream(stage, {input}, narrowed(output, axis, position, input.axes[axis].count), rescale);
        position += input.axes[axis].count;
    }
}

void lower(Stage& stage, const graph::Reshape& /*reshape*/) {
    // The output is stored in C order, so it can be written under the input's shape.
    const graph::Shape shape = stage.context.shape(stage.layer().inputs[0]);
    View output = stage.context.output(stage.id);
    output.axes = dense_view(shape, output.format, shape.size() - 1).axes;
    stream(stage, {stage.context.input(stage.id)}, std::move(output), std::nullopt);
}

void lower(Stage& stage, const graph::Transpose& transpose) {
    std::vector<std::size_t> order{0};
    for (const std::int64_t axis : transpose.order) order.push_back(axis + 1);
    stream(stage, {permuted(stage.context.input(stage.id), order)}, stage.context.output(stage.id), std::nullopt);
}

void lower(Stage& stage, const graph::Slice& slice) {
    View input = stage.context.input(stage.id);
    for (std::size_t axis = 0; axis < slice.starts.size(); ++axis) {
        input = narrowed(std::move(input), axis + 1, slice.starts[axis], stage.layer().shape[axis], slice.steps[axis]);
    }
    stream(stage, {std::move(input)}, stage.context.output(stage.id), std::nullopt);
}

void lower(Stage& stage, const graph::Take& take) {
    const View input = stage.context.input(stage.id);
    const View output = stage.context.output(stage.id);
    if (!take.fractions.empty()) return blend(stage, take, input, output);

    // Each run of evenly rising indices is one strided copy.
    const std::vector<std::int64_t>& indices = take.indices;
    for (std::size_t begin = 0, end = 0; begin < indices.size(); begin = end) {
        end = begin + 1;
        const std::int64_t step = end < indices.size() ? std::max<std::int64_t>(0, indices[end] - indices[begin]) : 0;
        while (end < indices.size() && indices[end] - indices[end - 1] == step) ++end;
        stream(stage, {narrowed(input, take.axis + 1, indices[begin], end - begin, step)},
               narrowed(output, take.axis + 1, begin, end - begin), std::nullopt);
    }
}

void lower(Stage& stage, const graph::Embedding& /*embedding*/) {
    const graph::Shape& table = stage.layer().weights.shape();
    std::array<View, 2> views{stage.context.output(stage.id), stage.context.input(stage.id)};
    View& output = views[0];
    View& indices = views[1];
    indices.axes.resize(output.axes.size());
    const std::size_t features = merge_axes(views, 0, output.axes.size() - 1);
    Tiling tiling = choose_tiling(stage, views, 0, features);

    for_each_tile(views, tiling.tile, 0, features, [&] {
        const isa::Operand numbers = stage.emitter.load(indices, tiling.slots[1].next(), isa::Role::input);
        for_each_tile({&output, 1}, tiling.tile, features, features + 1, [&] {
            const isa::Operand rows = operand_at(output, tiling.slots[0].next());
            const Axis& part = output.axes[features];
            const auto width = static_cast<std::uint32_t>(part.count);
            isa::Transfer gather{.role = isa::Role::weights,
                                 .element_bits = output.format.bits,
                                 .home_bit = stage.placement().weights_address * 8 + part.first * output.format.bits,
                                 .tile = rows.codes,
                                 .indices = numbers.codes,
                                 .index_limit = static_cast<std::uint32_t>(table[0])};
            isa::add_dimension(gather, {count_of(output, 0, features), width, static_cast<std::uint64_t>(table[1])});
            isa::add_dimension(gather, {width, 1, 1});
            stage.emitter.push(gather);
            stage.emitter.store(output, rows);
        });
    });
}

}  // namespace qboard::compiler
