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

/// A Take's indices and fractions for the job's region, counting from the start of its input's region.
graph::Take take_within(const Job& job, const graph::Take& take) {
    if (take.axis + 1 != static_cast<std::int64_t>(job.region.axis)) return take;
    const Range outputs = job.region.positions;
    const std::int64_t first_input = input_region(job.context.plan.graph, job.layer(), 0, job.region).positions.first;
    graph::Take part{.axis = take.axis};
    for (std::int64_t position = outputs.first; position < outputs.end(); ++position) {
        part.indices.push_back(take.indices[position] - first_input);
        if (!take.fractions.empty()) part.fractions.push_back(take.fractions[position]);
    }
    return part;
}

void blend(Job& job, const graph::Take& take, const View& input, const View& output) {
    const std::size_t axis = take.axis + 1;
    for (std::size_t position = 0; position < take.indices.size(); ++position) {
        const std::int64_t lower = take.indices[position];
        const std::int64_t upper = std::min(lower + 1, input.axes[axis].limit - 1);
        const auto scaled = graph::blend_function(job.context.plan, job.id(), take.fractions[position]);
        stream(job, {narrowed(input, axis, lower, 1), narrowed(input, axis, upper, 1)},
               narrowed(output, axis, position, 1),
               isa::Binary{.function = scaled.function, .result = {.multiplier = scaled.multiplier}});
    }
}

}  // namespace

void lower_elementwise(Job& job) {
    View output = job.output();
    std::vector<View> inputs(job.layer().inputs.size());
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        inputs[index] = broadcast(job.input(index), shape_of(output));
    }
    isa::Operation operation = elementwise_operation(job.context.plan, job.id());
    load_table(job, job.id(), operation);
    stream(job, std::move(inputs), std::move(output), operation);
}

void lower(Job& job, const graph::Concat& concat) {
    const std::size_t axis = concat.axis + 1;
    const View output = job.output();
    std::int64_t position = 0;
    for (std::size_t index = 0; index < job.layer().inputs.size(); ++index) {
        const View input = job.input(index);
        std::optional<isa::Operation> rescale;
        if (index < job.numbers().rescales.size() && job.numbers().rescales[index]) {
            rescale =
                isa::Unary{.result = {.multiplier = graph::rescale_multiplier(job.context.plan, job.id(), index)}};
        }
        stream(job, {input}, narrowed(output, axis, position, input.axes[axis].count), rescale);
        position += input.axes[axis].count;
    }
}

void lower(Job& job, const graph::Reshape& /*reshape*/) {
    // The output is stored in C order, so it can be written under the input's shape.
    const graph::Shape shape = shape_of(job.input());
    View output = job.output();
    output.axes = dense_view(shape, output.format, shape.size() - 1).axes;
    stream(job, {job.input()}, std::move(output), std::nullopt);
}

void lower(Job& job, const graph::Take& whole) {
    const graph::Take take = take_within(job, whole);
    const View input = job.input();
    const View output = job.output();
    if (!take.fractions.empty()) return blend(job, take, input, output);

    // Each run of evenly rising indices is one strided copy.
    const std::vector<std::int64_t>& indices = take.indices;
    for (std::size_t begin = 0, end = 0; begin < indices.size(); begin = end) {
        end = begin + 1;
        const std::int64_t step = end < indices.size() ? std::max<std::int64_t>(0, indices[end] - indices[begin]) : 0;
        while (end < indices.size() && indices[end] - indices[end - 1] == step) ++end;
        stream(job, {narrowed(input, take.axis + 1, indices[begin], end - begin, step)},
               narrowed(output, take.axis + 1, begin, end - begin), std::nullopt);
    }
}

void lower(Job& job, const graph::Embedding& /*embedding*/) {
    const graph::Shape& table = job.layer().weights.shape();
    std::array<View, 2> views{job.output(), job.input()};
    View& output = views[0];
    View& indices = views[1];
    indices.axes.resize(output.axes.size());
    const std::size_t features = merge_axes(views, 0, output.axes.size() - 1);
    Tiling tiling = choose_tiling(job, views, 0, features);

    for_each_tile(views, tiling.tile, 0, features, [&] {
        const isa::Operand numbers = job.emitter.load(indices, tiling.slots[1].next(), isa::Role::input);
        for_each_tile({&output, 1}, tiling.tile, features, features + 1, [&] {
            const isa::Operand rows = operand_at(output, tiling.slots[0].next());
            const Axis& part = output.axes[features];
            const auto width = static_cast<std::uint32_t>(part.count);
            isa::Transfer gather{.space = job.context.schedule.constants_space(),
.role = isa::Role::weights,
                                 .element_bits = output.format.bits,
                                 .home_bit = job.placement().weights_address * 8 + part.first * output.format.bits,
                                 .tile = rows.codes,
                                 .indices = numbers.codes,
                                 .index_limit = static_cast<std::uint32_t>(table[0])};
            isa::add_dimension(gather, {count_of(output, 0, features), width, static_cast<std::uint64_t>(table[1])});
            isa::add_dimension(gather, {width, 1, 1});
            job.emitter.push(gather);
            job.emitter.store(output, rows);
        });
    });
}

}  // namespace qboard::compiler
