#pragma once

#include <string>
#include <vector>

// Shell completion, written from the command line's own definitions.
namespace qboard::cli {

struct OptionOutline {
    /// With their dashes. A positional argument has none.
    std::vector<std::string> flags;
    /// Its long name without dashes, or a positional argument's name.
    std::string name;
    std::string help;
    bool takes_value = false;
    /// As the help shows it, such as `FILE` or `TEXT:{fast,slow}`.
    std::string value_type;
};

struct CommandOutline {
    std::string name;
    std::string purpose;
    std::vector<OptionOutline> options;
};

std::string bash_completion(const std::vector<CommandOutline>& commands);
std::string zsh_completion(const std::vector<CommandOutline>& commands);

}  // namespace qboard::cli
