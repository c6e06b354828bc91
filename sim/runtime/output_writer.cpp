#include "sim/runtime/output_writer.h"

#include <algorithm>
#include <span>
#include <vector>

#include "sim/io/npy.h"

namespace qboard::runtime {
namespace {

class OutputFile {
public:
    OutputFile(std::ostream& file, const graph::Shape& shape, std::int64_t runs)
        : file_(&file), remaining_(graph::elements_of(shape)), runs_(runs) {
        io::write_npy_header(file, io::NpyType::float32, shape);
    }

    void add(std::span<const float> sample) {
        // The rows that fill up the last batch of a model with a fixed one are dropped.
        sample = sample.first(std::min(std::ssize(sample), remaining_));
        remaining_ -= std::ssize(sample);
        if (runs_ == 1) return write(sample);

        // Samples on an inner axis interleave, so they are held until the last has come.
        held_.insert(held_.end(), sample.begin(), sample.end());
        const std::size_t length = sample.size() / runs_;
        for (std::int64_t run = 0; remaining_ == 0 && run < runs_; ++run) {
            for (std::size_t first = run * length; first < held_.size(); first += sample.size())
                write(std::span(held_).subspan(first, length));
        }
    }

private:
    void write(std::span<const float> values) {
        file_->write(reinterpret_cast<const char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
    }

    std::ostream* file_;
    std::int64_t remaining_;
    std::int64_t runs_;
    std::vector<float> held_;
};

}  // namespace

OutputListener output_writer(const graph::Graph& network, const Dataset& inputs, io::OutputFolder& folder) {
    std::vector<OutputFile> files;
    files.reserve(network.outputs.size());
    for (const graph::Output& output : network.outputs) {
        files.emplace_back(folder.open(io::outputs_name(files.size())), inputs.file_shape(network, output),
                           output.runs);
    }
    return [files](const Sample& sample) mutable {
        for (std::size_t index = 0; index < files.size(); ++index) files[index].add(sample[index]);
    };
}

}  // namespace qboard::runtime
