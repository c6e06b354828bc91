#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace qboard::test {

/// A path under the top of the source tree.
std::filesystem::path source_path(std::string_view relative);

/// A path under the `shared` folder beside the source tree. If it is absent, says that the test is skipped.
/// Tag such a test `[shared]`.
std::optional<std::filesystem::path> shared_path(std::string_view relative);

/// A fresh folder that goes away with this object.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
    const std::filesystem::path& path() const { return path_; }

    /// Writes a file here and returns its path.
    std::filesystem::path write(std::string_view name, std::string_view content) const;

private:
    std::filesystem::path path_;
};

}  // namespace qboard::test
