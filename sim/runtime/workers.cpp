#include "sim/runtime/workers.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <deque>
#include <system_error>

#include "sim/io/error.h"

namespace qboard::runtime {
namespace {

enum class Outcome : std::uint64_t { result, input_error, fault };

struct Header {
    Outcome outcome;
    std::uint64_t size;
};

/// A forked process that sends its results down a pipe.
class Worker {
public:
    Worker(std::int64_t first, std::int64_t count, int stride,
           const std::function<std::string(std::int64_t)>& produce) {
        int ends[2];
        const pid_t parent = getpid();
        if (pipe(ends) != 0) throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
        process_ = fork();
        if (process_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a worker");
        close(ends[process_ == 0 ? 0 : 1]);
        pipe_ = process_ == 0 ? fdopen(ends[1], "w") : fdopen(ends[0], "r");
        if (process_ != 0) return;

        prctl(PR_SET_PDEATHSIG, SIGKILL);
        try {
            for (std::int64_t index = first; index < count && getppid() == parent; index += stride)
                send(Outcome::result, produce(index));
        } catch (const io::InputError& error) {
            send(Outcome::input_error, error.what());
        } catch (const std::exception& error) {
            send(Outcome::fault, error.what());
        }
        // The parent's files and buffers are not this process's to clean up.
        _exit(0);
    }

    ~Worker() {
        kill(process_, SIGKILL);
        waitpid(process_, nullptr, 0);
        std::fclose(pipe_);
    }
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    std::string receive() {
        Header header{};
        read(&header, sizeof header);
        std::string bytes(header.size, '\0');
        read(bytes.data(), bytes.size());
        if (header.outcome == Outcome::input_error) throw io::InputError(bytes);
        if (header.outcome == Outcome::fault) throw std::runtime_error(bytes);
        return bytes;
    }

private:
    void send(Outcome outcome, std::string_view bytes) {
        const Header header{outcome, bytes.size()};
        std::fwrite(&header, sizeof header, 1, pipe_);
        std::fwrite(bytes.data(), 1, bytes.size(), pipe_);
        if (std::fflush(pipe_) != 0) _exit(0);
    }

    void read(void* bytes, std::size_t size) {
        if (std::fread(bytes, 1, size, pipe_) != size)
            throw std::runtime_error("a worker process died, perhaps for lack of memory; try -j 1");
    }

    pid_t process_ = 0;
    std::FILE* pipe_ = nullptr;
};

}  // namespace

int available_cores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void map_in_order(std::int64_t count, int jobs, const std::function<std::string(std::int64_t)>& produce,
                  const std::function<void(std::int64_t, std::string_view)>& consume) {
    jobs = static_cast<int>(std::min<std::int64_t>(jobs, count));
    std::deque<Worker> workers;
    for (int job = 0; job < jobs && jobs > 1; ++job) workers.emplace_back(job, count, jobs, produce);
    for (std::int64_t index = 0; index < count; ++index)
        consume(index, workers.empty() ? produce(index) : workers[index % jobs].receive());
}

}  // namespace qboard::runtime
