#include "sim/runtime/interruption.h"

namespace qboard::runtime {
namespace {

volatile std::sig_atomic_t caught = 0;

void note(int signal) { caught = signal; }

}  // namespace

DeferredInterrupts::DeferredInterrupts()
    : on_interrupt_(std::signal(SIGINT, note)), on_terminate_(std::signal(SIGTERM, note)) {}

DeferredInterrupts::~DeferredInterrupts() {
    std::signal(SIGINT, on_interrupt_);
    std::signal(SIGTERM, on_terminate_);
}

void throw_if_interrupted() {
    if (caught != 0) throw Interrupted{caught};
}

}  // namespace qboard::runtime
