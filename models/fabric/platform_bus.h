#pragma once

#include <cstddef>
#include <span>
#include <tlm>

#include "models/common/fault.h"

namespace qboard::fabric {

/// An address that the board may not use, or that the platform answered with an error.
class AddressFault : public isa::Fault {
public:
    AddressFault(const std::string& message, std::uint64_t address) : Fault(message), address_(address) {}
    std::uint64_t address() const { return address_; }

private:
    std::uint64_t address_;
};

/// Reaches a platform's memory by the base protocol. Any number of threads may use it at once.
class PlatformBus {
public:
    /// An initiator socket of any width. A port bound to it in turn would hide it from multi-sockets.
    using Port = sc_core::sc_port_b<tlm::tlm_fw_transport_if<>>;

    /// No burst crosses a multiple of `burst_bytes`.
    PlatformBus(Port& port, std::uint64_t burst_bytes) : port_(port), burst_bytes_(burst_bytes) {}

    /// Sends one burst after another. `delay` is how far the caller runs ahead of the kernel, and stays within the
    /// global quantum. Throws `AddressFault` at the first error response.
    void transport(tlm::tlm_command command, std::uint64_t address, std::span<std::byte> bytes,
                   sc_core::sc_time& delay);

    /// Takes no time. Returns how many bytes, from the first, the platform served.
    std::size_t debug(tlm::tlm_command command, std::uint64_t address, std::span<std::byte> bytes);

private:
    void describe_burst(tlm::tlm_generic_payload& payload, tlm::tlm_command command, std::uint64_t address,
                        std::span<std::byte> bytes) const;

    Port& port_;
    std::uint64_t burst_bytes_;
};

/// Lets the kernel catch up with a thread that has run `delay` ahead.
void synchronize(sc_core::sc_time& delay);

}  // namespace qboard::fabric
