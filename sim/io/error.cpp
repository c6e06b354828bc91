#include "sim/io/error.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/io/text.h"

namespace qboard::io {
namespace {

/// Names come from files, and must not break the line or drive the terminal.
std::string one_line(std::string_view message) {
    std::string line;
    for (const char c : valid_utf8(message)) {
        const auto byte = static_cast<unsigned char>(c);
        if (byte < ' ' || byte == 0x7F) {
            line += fmt::format("\\x{:02x}", byte);
        } else {
            line += c;
        }
    }
    return line;
}

std::string prefix_of(const Place& place) {
    if (!place.source) return "";
    if (place.line == 0 || place.is_option()) return *place.source + ": ";
    if (place.column == 0) return fmt::format("{}:{}: ", *place.source, place.line);
    return fmt::format("{}:{}:{}: ", *place.source, place.line, place.column);
}

}  // namespace

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1), above = row, two_above = row;
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        two_above.swap(above);
        above.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return row.back();
}

Place place_of(std::string source) { return {std::make_shared<const std::string>(std::move(source))}; }

Place place_in(const std::string& source, std::string_view text, std::size_t offset) {
    const std::string_view before = text.substr(0, offset);
    Place place = place_of(source);
    place.line = static_cast<int>(std::ranges::count(before, '\n')) + 1;
    place.column = static_cast<int>(before.size() - (before.rfind('\n') + 1)) + 1;
    return place;
}

InputError::InputError(std::string_view message) : std::runtime_error(one_line(message)) {}

InputError::InputError(const Place& place, std::string_view message) : InputError(prefix_of(place).append(message)) {}

std::string suggestion(std::string_view given, const std::vector<std::string>& names) {
    constexpr std::size_t compared_length = 100;
    constexpr std::size_t longest_list = 300;
    constexpr std::size_t examples = 3;
    if (names.empty()) return "there is none to choose from";

    const std::string wanted = lower_case(given.substr(0, compared_length));
    const std::string* nearest = nullptr;
    std::size_t least = SIZE_MAX;
    for (const std::string& name : names) {
        const std::string candidate = lower_case(std::string_view(name).substr(0, compared_length));
        const std::size_t distance = edit_distance(wanted, candidate);
        const bool shares_start = std::min(wanted.size(), candidate.size()) >= 3 &&
                                  (wanted.starts_with(candidate) || candidate.starts_with(wanted));
        if (distance < least && (shares_start || distance <= (wanted.size() + 1) / 3)) {
            nearest = &name;
            least = distance;
        }
    }
    if (nearest != nullptr) return fmt::format("did you mean {}?", in_quotes(*nearest));
    if (const std::string all = fmt::to_string(fmt::join(names, ", ")); all.size() <= longest_list)
        return "use one of: " + all;
    std::vector<std::string> first(std::min(names.size(), examples));
    std::transform(names.begin(), names.begin() + std::ssize(first), first.begin(), in_quotes);
    return fmt::format("use one of the {} names, such as {}", names.size(), fmt::join(first, ", "));
}

}  // namespace qboard::io
