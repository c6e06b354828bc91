#pragma once

#include <exception>
#include <systemc>

namespace qboard::fabric {

/// For the threads that run a program or a kernel. The host commits only the pages that they touch.
inline constexpr std::size_t thread_stack_bytes = std::size_t{1} << 20;

/// Runs `action`, and returns what it threw: an exception loses its type if it leaves a SystemC thread.
template <class Action>
std::exception_ptr caught_from(Action&& action) {
    try {
        action();
    } catch (const sc_core::sc_unwind_exception&) {
        throw;
    } catch (...) {
        return std::current_exception();
    }
    return nullptr;
}

}  // namespace qboard::fabric
