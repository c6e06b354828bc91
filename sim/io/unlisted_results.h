#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace qboard::io {

/// For a folder without a manifest, as the first release left them and as `cp *` does: the names of a `report.json` or
/// `sweep.json` of qboard's, and of the files beside it that it accounts for. Empty for any other file.
std::vector<std::string> unlisted_results(const std::filesystem::path& description);

}  // namespace qboard::io
