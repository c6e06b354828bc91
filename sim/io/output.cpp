#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <list>
#include <map>
#include <random>

#include "sim/io/error.h"
#include "sim/io/output.h"

namespace qboard::io {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void refuse_writing(const fs::path& path, int cause) {
    throw InputError(place_of(path), fmt::format("cannot write here ({}); choose a writable place with free space",
                                                 std::strerror(cause != 0 ? cause : EIO)));
}

void make_folder(const fs::path& folder) {
    std::error_code error;
    if (!folder.empty()) fs::create_directories(folder, error);
    if (error) refuse_writing(folder, error.value());
}

/// The files read under an `InputGuard`.
std::vector<fs::path> guarded_inputs;

constexpr std::array ending_signals{SIGINT, SIGTERM, SIGHUP};

/// Puts off the ending signals while it lives.
class SignalPause {
public:
    SignalPause() {
        sigset_t signals;
        sigemptyset(&signals);
        for (const int signal : ending_signals) sigaddset(&signals, signal);
        sigprocmask(SIG_BLOCK, &signals, &before_);
    }
    ~SignalPause() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

/// A file that is written under a hidden name, and takes its own once it is whole.
class Draft {
public:
    explicit Draft(const fs::path& path) : target_(path) {
        refuse_if_input(path);
        std::error_code ignored;
        if (fs::is_directory(path, ignored)) refuse_writing(path, EISDIR);
        // A device or a pipe, such as /dev/stdout, must be written rather than replaced.
        if (!fs::is_other(path, ignored)) {
            if (fs::is_symlink(path, ignored) && fs::exists(path, ignored)) target_ = fs::canonical(path, ignored);
            make_folder(target_.parent_path());
            // Random, since machines that share a folder can have equal process numbers.
            hidden_ = target_.parent_path() / fmt::format(".qboard-{}-{:08x}.part", owner_, std::random_device()());
        }
        stream.rdbuf()->pubsetbuf(buffer.data(), std::ssize(buffer));
        stream.open(hidden_.empty() ? target_ : hidden_, std::ios::binary);
        if (!stream) refuse_writing(target_, errno);
        const SignalPause pause;
        living.push_back(this);
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        const SignalPause pause;
        discard();
        living.remove(this);
    }

    void discard() const {
        if (!hidden_.empty() && getpid() == owner_) unlink(hidden_.c_str());
    }
    void close() {
        stream.close();
        if (!stream) refuse_writing(target_, errno);
    }
    void publish() {
        if (!hidden_.empty() && std::rename(hidden_.c_str(), target_.c_str()) != 0) refuse_writing(target_, errno);
        hidden_.clear();
    }

    /// A signal handler reads this, so it changes only in a pause.
    static inline std::list<const Draft*> living;

    /// Larger than a stream's own, since traces are many megabytes of short lines.
    std::vector<char> buffer = std::vector<char>(1 << 17);
    std::ofstream stream;

private:
    fs::path target_;
    fs::path hidden_;
    pid_t owner_ = getpid();
};

void discard_drafts_and_end(int signal) {
    for (const Draft* draft : Draft::living) draft->discard();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

InputGuard::InputGuard() : watch_([](const fs::path& path, std::string_view) { guarded_inputs.push_back(path); }) {}

InputGuard::~InputGuard() { guarded_inputs.clear(); }

void refuse_if_input(const fs::path& path) {
    for (const fs::path& input : guarded_inputs) {
        if (std::error_code ignored; fs::equivalent(input, path, ignored))
            throw InputError(place_of(path), "the results would replace this input; write them somewhere else");
    }
}

void discard_drafts_on_signals() {
    for (const int signal : ending_signals) {
        // As under nohup.
        if (std::signal(signal, discard_drafts_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
}

void write_file(const fs::path& path, std::string_view content) {
    Draft draft(path);
    draft.stream << content;
    draft.close();
    draft.publish();
}

struct OutputFolder::State {
    fs::path folder;
    std::map<std::string, Draft> drafts;
    std::vector<std::string> retired;
};

OutputFolder::OutputFolder(fs::path folder) : state_(std::make_unique<State>()) {
    state_->folder = folder.empty() ? "." : std::move(folder);
    make_folder(state_->folder);
    if (access(state_->folder.c_str(), W_OK | X_OK) != 0) refuse_writing(state_->folder, errno);
}

OutputFolder::~OutputFolder() = default;

const fs::path& OutputFolder::path() const { return state_->folder; }

std::ostream& OutputFolder::open(const std::string& name) {
    return state_->drafts.try_emplace(name, state_->folder / name).first->second.stream;
}

void OutputFolder::retire(const std::string& name) { state_->retired.push_back(name); }

void OutputFolder::commit() {
    for (auto& [name, draft] : state_->drafts) draft.close();
    for (const std::string& name : state_->retired) refuse_if_input(state_->folder / name);
    const SignalPause pause;
    for (auto& [name, draft] : state_->drafts) draft.publish();
    for (const std::string& name : state_->retired) {
        const fs::path path = state_->folder / name;
        if (!state_->drafts.contains(name) && unlink(path.c_str()) != 0 && errno != ENOENT) refuse_writing(path, errno);
    }
    state_->drafts.clear();
    state_->retired.clear();
}

}  // namespace qboard::io
