#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

/// Replaces a file whole or not at all.
void write_file(const std::filesystem::path& path, std::string_view content);

/// Result files that appear in a folder together, on `commit`. Until then, earlier results stay as they were.
class OutputFolder {
public:
    /// Makes the folder, and refuses at once one that cannot be written.
    explicit OutputFolder(std::filesystem::path folder);
    ~OutputFolder();

    const std::filesystem::path& path() const;

    /// A stream for one file, open until `commit`.
    std::ostream& open(const std::string& name);
    /// `commit` removes this earlier result unless it was written again.
    void retire(const std::string& name);
    void commit();

private:
    struct State;
    std::unique_ptr<State> state_;
};

enum class PresetKind : std::uint8_t { network, board, quant, dram, technology, sweep, suite };

/// Presets are in the nearest `share/qboard/configs` above the running program. One that is installed elsewhere than
/// qboard names that folder here.
void use_presets_in(const std::filesystem::path& configs);
std::filesystem::path presets_folder(PresetKind kind);

/// The file itself if there is one, else the preset of that name. Otherwise refuses, with a suggestion.
std::filesystem::path find_file_or_preset(PresetKind kind, const std::string& name);

struct Preset {
    std::string name;
    /// The comment on the file's first line.
    std::string summary;
    std::filesystem::path path;
};
std::vector<Preset> list_presets(PresetKind kind);

/// One CSV line, with its line end. Cells are quoted as needed, and text that a spreadsheet would run as a formula
/// stays text.
std::string csv_line(const std::vector<class Node>& cells);

/// Refuses work that needs more memory than the host has.
void require_memory(double bytes, std::string_view purpose);

}  // namespace qboard::io
