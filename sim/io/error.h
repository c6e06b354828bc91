#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace qboard::io {

/// Where something was written: a file or an option, with a line and column (from 1) if it has them.
struct Place {
    std::shared_ptr<const std::string> source;
    int line = 0;
    int column = 0;

    bool is_option() const { return source && source->starts_with("--"); }
};

/// A whole file, or an option such as `--set board.x=1`.
Place place_of(std::string source);

/// The place of a byte in a file's text.
Place place_in(const std::string& source, std::string_view text, std::size_t offset);

/// Something that the user can put right; the exit status is 2. One line: the place, what is wrong, and the cure.
class InputError : public std::runtime_error {
public:
    explicit InputError(std::string_view message);
    InputError(const Place& place, std::string_view message);
};

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// "did you mean 'X'?" if a name is close to `given`, else "use one of: ...", or a few examples if they are many.
std::string suggestion(std::string_view given, const std::vector<std::string>& names);

}  // namespace qboard::io
