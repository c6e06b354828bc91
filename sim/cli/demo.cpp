#include "sim/cli/demo.h"

#include <iostream>

#include "sim/io/presets.h"
#include "sim/io/text.h"

namespace qboard::cli {

int demo_command(runtime::RunOptions options, const Destination& destination, std::span<const std::string> words) {
    options.network = "fashion_cnn";
    const std::filesystem::path data = io::presets_folder(io::PresetKind::network) / options.network;
    options.inputs = {data / "images.npy"};
    options.labels = data / "labels.npy";
    std::vector<std::string> same{"run", options.network, "--input", options.inputs[0], "--labels", options.labels};
    if (options.calibration.empty()) {
        options.calibration = {data / "calibration.npy"};
        same.insert(same.end(), {"--calibration", options.calibration[0]});
    }
    same.insert(same.end(), words.begin(), words.end());

    std::string line = "qboard";
    for (const std::string& word : same) line += ' ' + io::shell_word(word);
    std::cerr << line << "\n\n";
    return run_command(options, destination);
}

}  // namespace qboard::cli
