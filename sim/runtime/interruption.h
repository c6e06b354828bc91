#pragma once

#include <csignal>

namespace qboard::runtime {

/// Unwinds the stack after a signal, so that destructors stop and reap what this process started.
struct Interrupted {
    int signal;
};

/// While it lives, Ctrl-C and SIGTERM take effect at the next `throw_if_interrupted`.
class DeferredInterrupts {
public:
    DeferredInterrupts();
    ~DeferredInterrupts();
    DeferredInterrupts(const DeferredInterrupts&) = delete;
    DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;

private:
    sighandler_t on_interrupt_;
    sighandler_t on_terminate_;
};

void throw_if_interrupted();

}  // namespace qboard::runtime
