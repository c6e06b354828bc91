#pragma once

#include <array>
#include <random>
#include <string>

#include "sim/io/error.h"
#include "tests/support/catch.h"

namespace qboard::test {

/// The text with a few bytes or runs of bytes changed, moved, added or cut.
inline std::string mutated(std::string text, std::mt19937& random) {
    static const std::array<std::string, 20> snippets{"0",   "-1", "9", "65536", "1e30", "99999999999", "[",
                                                      "]",   "{",  "}", ", ",    ": ",   "\n",          "*a",
                                                      "&a ", "\"", "$", "[]",    "~",    ".inf"};
    for (auto changes = 1 + random() % 2; changes > 0 && !text.empty(); --changes) {
        const std::size_t at = random() % text.size();
        const std::size_t digit = text.find_first_of("0123456789", at);
        switch (random() % 8) {
            case 0:
                text[at] = static_cast<char>(random());
                break;
            case 1:
                text.erase(at, 1 + random() % 8);
                break;
            case 2:
                text.insert(at, snippets[random() % snippets.size()]);
                break;
            case 3:
                text.insert(at, text.substr(random() % text.size(), random() % 24));
                break;
            case 4:
                text.resize(at);
                break;
            default:
                if (digit != std::string::npos) text.replace(digit, 1, snippets[random() % 6]);
        }
    }
    return text;
}

/// Each mutation must give a result or a one-line `InputError`, and both must occur.
template <class Read>
void check_mutations(const std::string& valid, int count, Read read) {
    std::mt19937 random(1);
    int refused = 0;
    for (int i = 0; i < count; ++i) {
        const std::string text = mutated(valid, random);
        try {
            read(text);
        } catch (const io::InputError& error) {
            ++refused;
            if (std::string_view(error.what()).find('\n') != std::string_view::npos) FAIL(error.what());
        } catch (const std::exception& error) {
            FAIL(error.what() << " on:\n" << text);
        }
    }
    CHECK(refused > 0);
    CHECK(refused < count);
}

}  // namespace qboard::test
