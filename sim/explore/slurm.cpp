#include "sim/explore/slurm.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <random>
#include <sstream>

#include "sim/explore/options_file.h"
#include "sim/io/mapped_file.h"
#include "sim/io/number.h"
#include "sim/io/output.h"
#include "sim/io/text.h"
#include "sim/runtime/interruption.h"

namespace qboard::explore {
namespace {

namespace fs = std::filesystem;

/// Starts a program from the PATH, without a shell. What it prints goes to `log`.
pid_t start(std::vector<std::string> words, const fs::path& log) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t process = 0;
    const int cause = posix_spawnp(&process, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (cause == 0) return process;
    throw io::InputError(io::place_of("--slurm"),
                         fmt::format("cannot start {} ({}); run this on a host that submits Slurm jobs", words[0],
                                     std::strerror(cause)));
}

/// A file for each task. Slurm expands `%` in folders' names too.
std::string log_pattern(const fs::path& logs) {
    std::string pattern;
    for (const char letter : logs.string()) pattern.append(letter == '%' ? 2 : 1, letter);
    return pattern + "/%A_%a.log";
}

std::string script(const Sweep& sweep, const fs::path& folder, std::int64_t tasks, int jobs) {
    return fmt::format("#!/bin/sh\ncd {} && exec {} sweep --out={} --shard \"$SLURM_ARRAY_TASK_ID/{}\" -j {} -- {}\n",
                       io::shell_word(fs::current_path().native()),
                       io::shell_word(fs::read_symlink("/proc/self/exe").native()), io::shell_word(folder.native()),
                       tasks, jobs, io::shell_word(sweep.path.native()));
}

/// Whether sbatch printed a job's number: in its sentence, or with `--parsable` as `NUMBER` or `NUMBER;CLUSTER`.
bool names_a_job(std::string_view said) {
    std::istringstream lines{std::string(said)};
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("Submitted batch job") || io::parse_whole_number(line.substr(0, line.find(';'))))
            return true;
    }
    return false;
}

}  // namespace

void check_slurm_folder(const fs::path& folder) {
    const fs::path script_path = folder / "slurm" / "job.sh";
    io::require_replaceable(script_path, io::FileKind::slurm_script);
    // The logs are known by the script beside them.
    for (const char* log : {"sbatch.log", "scancel.log"}) {
        if (std::error_code ignored; !fs::exists(script_path, ignored))
            io::require_replaceable(folder / "slurm" / log, io::FileKind::slurm_script);
    }
}

void run_slurm_array(const Sweep& sweep, const fs::path& folder, int jobs, const std::function<void()>& tick) {
    const fs::path logs = fs::absolute(folder / "slurm");
    const std::int64_t tasks = std::min(sweep.slurm.tasks, sweep.space.size());
    io::write_file(logs / "job.sh", script(sweep, folder, tasks, jobs), io::FileKind::slurm_script);

    // The array is cancelled by its name, since sbatch may not have printed its number yet.
    const std::string name = fmt::format("qboard-{:08x}", std::random_device()());
    std::vector<std::string> words{"sbatch", fmt::format("--cpus-per-task={}", jobs), "--output=" + log_pattern(logs)};
    words.insert(words.end(), sweep.slurm.options.begin(), sweep.slurm.options.end());
    words.insert(words.end(), {"--wait", "--job-name=" + name, fmt::format("--array=1-{}", tasks), logs / "job.sh"});
    const runtime::DeferredInterrupts deferred;
    const pid_t sbatch = start(words, logs / "sbatch.log");
    int status = 0;
    try {
        for (int round = 0; waitpid(sbatch, &status, WNOHANG) == 0; ++round) {
            usleep(100'000);
            runtime::throw_if_interrupted();
            if (round % 20 == 0) tick();
        }
        runtime::throw_if_interrupted();
    } catch (...) {
        if (waitpid(sbatch, nullptr, WNOHANG) == 0 && kill(sbatch, SIGKILL) == 0) waitpid(sbatch, nullptr, 0);
        waitpid(start({"scancel", "--name=" + name}, logs / "scancel.log"), nullptr, 0);
        throw;
    }

    // The exit status of sbatch is also that of the worst task, so a failure alone is no refusal.
    const io::MappedFile log = io::MappedFile::peek(logs / "sbatch.log");
    const std::string_view said = log.text().substr(0, log.text().find_last_not_of('\n') + 1);
    if (status != 0 && !said.empty() && !names_a_job(said)) {
        throw io::InputError(io::place_of("--slurm"),
                             fmt::format("the array was refused ({}); check 'slurm' in the sweep file", said));
    }
}

}  // namespace qboard::explore
