#include "tests/support/files.h"

#include <cstdlib>
#include <fstream>
#include <iostream>

namespace qboard::test {

namespace fs = std::filesystem;

fs::path source_path(std::string_view relative) { return fs::path(QBOARD_SOURCE_DIR) / relative; }

std::optional<fs::path> shared_path(std::string_view relative) {
    const fs::path path = source_path("../shared") / relative;
    if (fs::exists(path)) return path;
    std::cout << "SKIPPED: a test needs ../shared/" << relative << '\n';
    return std::nullopt;
}

ScratchFolder::ScratchFolder() {
    std::string pattern = fs::temp_directory_path() / "qboard-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a scratch folder");
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path ScratchFolder::write(std::string_view name, std::string_view content) const {
    fs::path path = path_ / name;
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << content;
    return path;
}

}  // namespace qboard::test
