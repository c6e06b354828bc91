#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

// Which files qboard is known to have written. It replaces and removes no others.
namespace qboard::io {

/// A file that stands alone, and is known by its content.
enum class FileKind : std::uint8_t { plan, network, weights, baseline, junit, slurm_script };

/// Whether this is a file of that kind, as qboard writes it.
bool is_written_by_qboard(const std::filesystem::path& path, FileKind kind);

/// The CRC-32 of each file, by its path within a folder. A name has two entries while its file is being replaced.
using Manifest = std::multimap<std::string, std::uint32_t>;

/// The hidden file in which a folder of results lists them.
inline constexpr std::string_view manifest_name = ".qboard-results";

std::string manifest_text(const Manifest& manifest);

/// What a folder's manifest lists, whatever has become of the files. Empty without one.
Manifest read_manifest(const std::filesystem::path& folder);

/// The results in a folder that are still as qboard or qboard-plot wrote them.
Manifest find_results(const std::filesystem::path& folder);

/// The file that holds one of a network's outputs.
std::string outputs_name(std::size_t index);

}  // namespace qboard::io
