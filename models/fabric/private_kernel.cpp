#include "models/fabric/private_kernel.h"

// Present only under AddressSanitizer.
extern "C" [[gnu::weak]] void __sanitizer_start_switch_fiber(void**, const void*, std::size_t);
extern "C" [[gnu::weak]] void __sanitizer_finish_switch_fiber(void*, const void**, std::size_t*);

namespace qboard::fabric {
namespace {

struct Stack {
    const void* bottom = nullptr;
    std::size_t size = 0;
};

/// Tells AddressSanitizer which stack is in use, and returns the one that it believed in.
Stack declare_stack(Stack stack) {
    Stack before;
    if (__sanitizer_start_switch_fiber == nullptr) return before;
    void* state = nullptr;
    __sanitizer_start_switch_fiber(&state, stack.bottom, stack.size);
    __sanitizer_finish_switch_fiber(state, &before.bottom, &before.size);
    return before;
}

}  // namespace

void PrivateKernel::run() const {
    const Use use(*this);
    // SystemC 2.3.4 reports each switch of stacks but the one back, so the caller's next exception would look like a
    // fault.
    const Stack own = declare_stack({});
    declare_stack(own);
    sc_core::sc_start();
    declare_stack(own);
}

}  // namespace qboard::fabric
