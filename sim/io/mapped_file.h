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
    /// Opens an input, of which each `InputWatch` hears.
    explicit MappedFile(const std::filesystem::path& path);
    /// Opens a file only to see what it is. No result depends on it.
    static MappedFile peek(const std::filesystem::path& path);

    std::span<const std::byte> bytes() const { return bytes_; }
    std::string_view text() const;
    /// Stops counting the pages read so far as this process's memory. They can still be read.
    void release_pages() const;

private:
    MappedFile(const std::filesystem::path& path, bool is_input);

    std::shared_ptr<const void> mapping_;
    std::span<const std::byte> bytes_;
};

/// Refuses, by its name, an input that was written to while it was mapped: the mapping showed a mixture of old and new.
/// Call it before a result is kept or shown. A file that was replaced by another, or deleted, is still mapped whole.
void require_unchanged_inputs();

/// From now on, a mapped file that shrinks reads as zeros until `require_unchanged_inputs`, and ends no process.
void survive_shrinking_inputs();

}  // namespace qboard::io
