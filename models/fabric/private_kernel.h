#pragma once

#include <memory>
#include <systemc>
#include <utility>

namespace qboard::fabric {

/// A SystemC kernel apart from the process's global one, so that simulations can follow or outlive each other.
class PrivateKernel {
public:
    /// Makes the kernel the current one while it lives. Its modules are built, run and destroyed under a `Use`.
    class Use {
    public:
        explicit Use(const PrivateKernel& kernel)
            : previous_(std::exchange(sc_core::sc_curr_simcontext, kernel.context_.get())) {}
        ~Use() { sc_core::sc_curr_simcontext = previous_; }
        Use(const Use&) = delete;
        Use& operator=(const Use&) = delete;

    private:
        sc_core::sc_simcontext* previous_;
    };

    PrivateKernel() : context_(std::make_unique<sc_core::sc_simcontext>()) {}

    ~PrivateKernel() {
        const Use use(*this);
        context_.reset();
    }

    /// Until nothing is left to happen.
    void run() const;

private:
    std::unique_ptr<sc_core::sc_simcontext> context_;
};

}  // namespace qboard::fabric
