#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

namespace qboard::io {

/// A whole file, mapped read-only.
class MappedFile {
public:
    explicit MappedFile(const std::filesystem::path& path);
    std::span<const std::byte> bytes() const { return bytes_; }
    std::string_view text() const;
    /// Stops counting the pages read so far as this process's memory. They can still be read.
    void release_pages() const;

private:
    std::shared_ptr<const void> mapping_;
    std::span<const std::byte> bytes_;
};

}  // namespace qboard::io
