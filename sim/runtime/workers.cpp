#include "sim/runtime/workers.h"

#include <fmt/core.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <deque>
#include <system_error>
#include <utility>

#include "sim/io/error.h"
#include "sim/io/mapped_file.h"
#include "sim/runtime/interruption.h"

namespace qboard::runtime {
namespace {

using Clock = std::chrono::steady_clock;

/// An input that changed underfoot spoils a result, and can cause any failure.
std::string produce_from_steady_inputs(const Producer& produce, std::int64_t index) {
    std::string result;
    try {
        result = produce(index);
    } catch (const std::exception&) {
        io::require_unchanged_inputs();
        throw;
    }
    io::require_unchanged_inputs();
    return result;
}

Outcome attempt(const Producer& produce, std::int64_t index) {
    try {
        return {Outcome::Kind::result, produce_from_steady_inputs(produce, index)};
    } catch (const io::InputError& error) {
        return {Outcome::Kind::input_error, error.what()};
    } catch (const std::bad_alloc&) {
        return {Outcome::Kind::fault, "the host ran out of memory"};
    } catch (const std::exception& error) {
        return {Outcome::Kind::fault, error.what()};
    }
}

/// A forked process that answers each index that it is sent with an outcome.
class Worker {
public:
    explicit Worker(const Producer& produce) {
        int ends[2];
        const pid_t parent = getpid();
        if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot make a socket pair");
        process_ = fork();
        if (process_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
        close(ends[process_ == 0 ? 0 : 1]);
        socket_ = ends[process_ == 0 ? 1 : 0];
        if (process_ != 0) return;

        prctl(PR_SET_PDEATHSIG, SIGKILL);
        std::signal(SIGINT, SIG_DFL);
        std::signal(SIGTERM, SIG_DFL);
        for (std::int64_t index = 0; getppid() == parent && read(&index, sizeof index);) {
            const Outcome outcome = attempt(produce, index);
            const Header header{static_cast<std::uint64_t>(outcome.kind), outcome.bytes.size()};
            write(&header, sizeof header);
            write(outcome.bytes.data(), outcome.bytes.size());
        }
        // The parent's files and buffers are not this process's to clean up.
        _exit(0);
    }

    ~Worker() {
        stop();
        close(socket_);
    }
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    int socket() const { return socket_; }

    void ask(std::int64_t index) { write(&index, sizeof index); }

    Outcome receive() {
        if (Header header{}; read(&header, sizeof header)) {
            std::string bytes(header.size, '\0');
            if (read(bytes.data(), bytes.size())) return {static_cast<Outcome::Kind>(header.kind), std::move(bytes)};
        }
        const int signal = WTERMSIG(stop());
        return {Outcome::Kind::fault, fmt::format("a worker process died ({}){}", strsignal(signal),
                                                  signal == SIGKILL ? ", perhaps for lack of memory; try -j 1" : "")};
    }

private:
    struct Header {
        std::uint64_t kind;
        std::uint64_t size;
    };

    /// Returns the process's wait status.
    int stop() {
        int status = 0;
        if (process_ > 0 && kill(process_, SIGKILL) == 0) waitpid(std::exchange(process_, 0), &status, 0);
        return status;
    }

    /// If the other side has died, the next read tells.
    void write(const void* bytes, std::size_t size) const {
        for (ssize_t done = 0, part = 0; std::cmp_less(done, size) && part >= 0; done += part)
            part = send(socket_, static_cast<const char*>(bytes) + done, size - done, MSG_NOSIGNAL);
    }

    bool read(void* bytes, std::size_t size) const {
        for (ssize_t done = 0, part = 0; std::cmp_less(done, size); done += part) {
            part = recv(socket_, static_cast<char*>(bytes) + done, size - done, 0);
            if (part <= 0) return false;
        }
        return true;
    }

    pid_t process_ = 0;
    int socket_ = -1;
};

/// A worker, and the one index that it has been asked for.
struct Slot {
    std::optional<Worker> worker;
    std::optional<std::int64_t> index;
    Clock::time_point asked;
};

}  // namespace

int available_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void map_in_order(std::int64_t count, int jobs, const Producer& produce,
                  const std::function<void(std::int64_t, std::string_view)>& consume) {
    jobs = static_cast<int>(std::min<std::int64_t>(jobs, count));
    if (jobs <= 1) {
        for (std::int64_t index = 0; index < count; ++index) consume(index, produce_from_steady_inputs(produce, index));
        return;
    }
    // Workers take turns, and each has a few indices in hand so that it need not wait for the others.
    const std::int64_t lead = 16 * jobs;
    std::deque<Worker> workers;
    for (int job = 0; job < jobs; ++job) workers.emplace_back(produce);
    for (std::int64_t index = 0, asked = 0; index < count; ++index) {
        for (; asked < std::min(count, index + lead); ++asked) workers[asked % jobs].ask(asked);
        const Outcome outcome = workers[index % jobs].receive();
        if (outcome.kind == Outcome::Kind::input_error) throw io::InputError(outcome.bytes);
        if (outcome.kind == Outcome::Kind::fault) throw std::runtime_error(outcome.bytes);
        consume(index, outcome.bytes);
    }
}

void map_isolated(std::int64_t count, int jobs, std::optional<double> timeout_seconds, const Producer& produce,
                  const std::function<void(std::int64_t, const Outcome&)>& consume) {
    constexpr int poll_milliseconds = 100;
    const DeferredInterrupts deferred;
    std::vector<Slot> slots(std::min<std::int64_t>(jobs, count));
    std::vector<pollfd> sockets(slots.size());
    for (std::int64_t next = 0, done = 0; done < count;) {
        for (std::size_t job = 0; job < slots.size(); ++job) {
            Slot& slot = slots[job];
            if (!slot.index && next < count) {
                if (!slot.worker) slot.worker.emplace(produce);
                slot.worker->ask(next);
                slot.index = next++;
                slot.asked = Clock::now();
            }
            sockets[job] = {.fd = slot.index && slot.worker ? slot.worker->socket() : -1, .events = POLLIN};
        }
        poll(sockets.data(), sockets.size(), poll_milliseconds);
        throw_if_interrupted();
        for (std::size_t job = 0; job < slots.size(); ++job) {
            Slot& slot = slots[job];
            if (!slot.index || !slot.worker) continue;
            Outcome outcome{Outcome::Kind::fault};
            if (sockets[job].revents != 0) {
                outcome = slot.worker->receive();
            } else if (timeout_seconds &&
                       std::chrono::duration<double>(Clock::now() - slot.asked).count() > *timeout_seconds) {
                outcome.bytes = fmt::format("it took over {} s", *timeout_seconds);
            } else {
                continue;
            }
            if (outcome.kind == Outcome::Kind::fault) slot.worker.reset();
            consume(*slot.index, outcome);
            slot.index.reset();
            ++done;
        }
    }
}

}  // namespace qboard::runtime
