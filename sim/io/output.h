#pragma once

#include <filesystem>
#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "sim/io/input_watch.h"

namespace qboard::io {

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

/// While it lives, no result may replace or remove a file that has been read.
class InputGuard {
public:
    InputGuard();
    ~InputGuard();

private:
    InputWatch watch_;
};

/// What writing to this path would do under an `InputGuard`, for a command that should know before its long work.
void refuse_if_input(const std::filesystem::path& path);

/// From now on, a signal that ends the process first removes its unfinished results.
void discard_drafts_on_signals();

}  // namespace qboard::io
