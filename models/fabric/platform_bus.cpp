#include "models/fabric/platform_bus.h"

#include <fmt/core.h>

namespace qboard::fabric {

void PlatformBus::describe_burst(tlm::tlm_generic_payload& payload, tlm::tlm_command command, std::uint64_t address,
                                 std::span<std::byte> bytes) const {
    const auto length = static_cast<unsigned>(std::min(bytes.size(), burst_bytes_ - address % burst_bytes_));
    payload.set_command(command);
    payload.set_address(address);
    payload.set_data_ptr(reinterpret_cast<unsigned char*>(bytes.data()));
    payload.set_data_length(length);
    payload.set_streaming_width(length);
}

void PlatformBus::transport(tlm::tlm_command command, std::uint64_t address, std::span<std::byte> bytes,
                            sc_core::sc_time& delay) {
    for (std::size_t done = 0; done < bytes.size();) {
        tlm::tlm_generic_payload payload;
        describe_burst(payload, command, address + done, bytes.subspan(done));
        port_->b_transport(payload, delay);
        if (!payload.is_response_ok()) {
            synchronize(delay);
            throw AddressFault(fmt::format("the platform answered a {} of {} bytes at {:#x} with {}",
                                           payload.is_read() ? "read" : "write", payload.get_data_length(),
                                           address + done, payload.get_response_string()),
                               address + done);
        }
        if (delay > tlm::tlm_global_quantum::instance().get()) synchronize(delay);
        done += payload.get_data_length();
    }
}

std::size_t PlatformBus::debug(tlm::tlm_command command, std::uint64_t address, std::span<std::byte> bytes) {
    std::size_t done = 0;
    while (done < bytes.size()) {
        tlm::tlm_generic_payload payload;
        describe_burst(payload, command, address + done, bytes.subspan(done));
        const unsigned served = port_->transport_dbg(payload);
        if (served == 0) break;
        done += served;
    }
    return done;
}

void synchronize(sc_core::sc_time& delay) {
    if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(delay);
    delay = sc_core::SC_ZERO_TIME;
}

}  // namespace qboard::fabric
