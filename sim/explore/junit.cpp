#include "sim/explore/junit.h"

#include <fmt/core.h>

#include "sim/io/text.h"

namespace qboard::explore {
namespace {

/// For text and attributes alike. XML has no way to write most control characters, U+FFFE or U+FFFF.
std::string escaped(std::string_view raw) {
    const std::string valid = io::valid_utf8(raw);
    std::string text;
    for (const unsigned char letter : valid) {
        if (std::string_view("<>&\"'\n").find(letter) != std::string_view::npos) {
            text += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            text += letter < ' ' ? '?' : letter;
        }
        if (text.ends_with("\xEF\xBF\xBE") || text.ends_with("\xEF\xBF\xBF")) text.back() = '\xBD';
    }
    return text;
}

}  // namespace

std::string junit_xml(const std::string& suite, const std::vector<CaseResult>& results) {
    std::string cases;
    int failures = 0;
    int errors = 0;
    double seconds = 0;
    for (const CaseResult& result : results) {
        seconds += result.seconds;
        cases += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", escaped(suite),
                             escaped(result.name), result.seconds);
        if (result.is_good()) {
            cases += "/>\n";
            continue;
        }
        const bool differs = result.verdict == Verdict::differs;
        ++(differs ? failures : errors);
        cases +=
            fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n", differs ? "failure" : "error",
                        escaped(result.details.substr(0, result.details.find('\n'))), escaped(result.details));
    }
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite name=\"{1}\" {0}>\n{2}"
        "  </testsuite>\n</testsuites>\n",
        fmt::format(R"(tests="{}" failures="{}" errors="{}" time="{:.3f}")", results.size(), failures, errors, seconds),
        escaped(suite), cases);
}

}  // namespace qboard::explore
