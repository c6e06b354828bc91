#include "sim/runtime/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sim/io/text.h"

namespace qboard::runtime {

Labels::Labels(const std::filesystem::path& path, std::int64_t samples, const graph::Graph& network,
               const std::string& scored_output, std::int64_t rows_per_sample)
    : file_(path) {
    const io::Place place = io::place_of(path);
    if (file_.elements() != samples) {
        throw io::InputError(place,
                             fmt::format("it has shape {}, but there are {} samples; give one class number for each",
                                         graph::to_string(file_.shape()), samples));
    }
    double highest = 0;
    for (std::int64_t index = 0; index < samples; ++index) highest = std::fmax(highest, read(index));
    scoring_ = reference::choose_scoring(network, scored_output, static_cast<std::int64_t>(std::min(highest, 0x1p62)),
                                         rows_per_sample);
    const std::int64_t classes = scoring_.classes();
    for (std::int64_t index = 0; index < samples; ++index) {
        const double label = read(index);
        if (label >= 0 && label < static_cast<double>(classes) && label == std::floor(label)) continue;
        throw io::InputError(
            place,
            fmt::format("label {} is {}, but output {} tells {} classes apart; use class numbers from 0 to {}", index,
                        label, io::in_quotes(network.outputs[scoring_.output].name), classes, classes - 1));
    }
}

double Labels::read(std::int64_t index) const {
    double label = 0;
    file_.read(index, std::span(&label, 1));
    return label;
}

}  // namespace qboard::runtime
