#include "sim/runtime/dataset.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "sim/io/text.h"

namespace qboard::runtime {
namespace {

using graph::Shape;

struct NamedFile {
    std::string name;
    std::string path;
};

/// A file's own name may hold `=`, so an existing file wins.
NamedFile split(const std::string& argument) {
    const std::size_t equals = argument.find('=');
    std::error_code ignored;
    if (equals == std::string::npos || std::filesystem::exists(argument, ignored)) return {"", argument};
    return {argument.substr(0, equals), argument.substr(equals + 1)};
}

struct Source {
    io::NpyFile file;
    std::int64_t elements = 0;
    bool is_bare = false;

    std::int64_t count() const { return file.elements() / elements; }
};

Source open_source(const std::string& path, const graph::Layer& input) {
    Source source{io::NpyFile(path), graph::elements_of(input.shape)};
    const Shape& shape = source.file.shape();
    const Shape sample = shape.empty() ? shape : Shape(shape.begin() + 1, shape.end());
    if (graph::without_ones(sample) != graph::without_ones(input.shape)) {
        source.is_bare = true;
        if (graph::without_ones(shape) != graph::without_ones(input.shape)) {
            const bool is_reordered = std::ranges::is_permutation(sample, input.shape);
            throw io::InputError(
                io::place_of(path),
                fmt::format("it has shape {}, but input {} needs samples first and then {}; {}",
                            graph::to_string(shape), io::in_quotes(input.name), graph::to_string(input.shape),
                            is_reordered ? "transpose it to that order" : "save it in that shape"));
        }
    }
    if (source.count() == 0) throw io::InputError(io::place_of(path), "it holds no samples; give at least one");
    return source;
}

/// The path for each input, in the graph's order.
std::vector<std::string> match_files(const graph::Graph& graph, const std::vector<std::string>& files,
                                     std::string_view option) {
    std::vector<std::string> names;
    for (const graph::LayerId id : graph.inputs()) names.push_back(graph.layers[id].name);
    std::vector<std::string> paths(names.size());
    for (const std::string& argument : files) {
        const io::Place place = io::place_of(fmt::format("{} {}", option, argument));
        const NamedFile file = split(argument);
        if (file.name.empty() && names.size() > 1) {
            throw io::InputError(place, fmt::format("the network has {} inputs; name each, as in {} {}=FILE",
                                                    names.size(), option, names[0]));
        }
        const auto match = file.name.empty() ? names.begin() : std::ranges::find(names, file.name);
        if (match == names.end()) {
            throw io::InputError(place, fmt::format("the network has no input {}; {}", io::in_quotes(file.name),
                                                    io::suggestion(file.name, names)));
        }
        std::string& path = paths[match - names.begin()];
        if (!path.empty())
            throw io::InputError(
                place, fmt::format("input {} already has a file; give each input one", io::in_quotes(*match)));
        path = file.path;
    }
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (paths[index].empty())
            throw io::InputError(
                fmt::format("input {} has no file; add {} {}=FILE", io::in_quotes(names[index]), option, names[index]));
    }
    return paths;
}

}  // namespace

Dataset open_dataset(const graph::Graph& graph, const std::vector<std::string>& files, std::string_view option) {
    const std::vector<std::string> paths = match_files(graph, files, option);
    const std::vector<graph::LayerId> inputs = graph.inputs();
    std::vector<Source> sources;
    for (std::size_t index = 0; index < paths.size(); ++index) {
        const Source& source = sources.emplace_back(open_source(paths[index], graph.layers[inputs[index]]));
        if (source.count() == sources[0].count()) continue;
        throw io::InputError(io::place_of(paths[index]),
                             fmt::format("it holds {} samples, but {} holds {}; give every input the same samples",
                                         source.count(), paths[0], sources[0].count()));
    }
    const auto read = [sources](std::int64_t index) {
        std::vector<reference::Floats> sample;
        for (const Source& source : sources)
            source.file.read(index * source.elements, sample.emplace_back(source.elements));
        return sample;
    };
    return {.samples = {.count = sources[0].count(), .read = read, .place = io::place_of(paths[0])},
            .is_bare = std::ranges::any_of(sources, &Source::is_bare)};
}

Dataset random_dataset(const graph::Graph& graph, std::int64_t count) {
    std::vector<graph::Layer> inputs;
    for (const graph::LayerId id : graph.inputs()) inputs.push_back(graph.layers[id]);
    const auto read = [inputs](std::int64_t index) {
        std::mt19937_64 random(index);
        std::vector<reference::Floats> sample;
        for (const graph::Layer& input : inputs) {
            const bool holds_indices = input.as<graph::Input>()->holds_indices;
            for (float& value : sample.emplace_back(graph::elements_of(input.shape))) {
                // The sum of four uniform values is near enough to normal, and needs no maths library, so it is the
                // same on every machine.
                const std::uint64_t bits = random();
                const std::int64_t total =
                    (bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48);
                constexpr float deviation = 37837.23F;
                value =
                    holds_indices ? static_cast<float>(bits & 1) : static_cast<float>(total - 2 * 0xFFFF) / deviation;
            }
        }
        return sample;
    };
    return {.samples = {.count = count, .read = read, .place = io::place_of("--input random")}};
}

std::map<std::string, Shape> shapes_of_files(const std::vector<std::string>& files) {
    std::map<std::string, Shape> shapes;
    for (const std::string& argument : files) {
        const NamedFile file = split(argument);
        shapes[file.name] = io::NpyFile(file.path).shape();
    }
    return shapes;
}

}  // namespace qboard::runtime
