#pragma once

#include <functional>
#include <tlm>

#include "models/board/register_fields.h"
#include "models/board/registers.h"

namespace qboard::board {

/// The bytes of the registers, and the base protocol's ways to reach them. Reading one changes nothing.
class RegisterFile {
public:
    /// Hears the offset of each word that a transaction has written.
    using Listener = std::function<void(std::uint32_t)>;

    explicit RegisterFile(Listener on_write) : on_write_(std::move(on_write)) {}

    template <class Value>
    Value get(registers::Register<Value> which) const {
        Value value;
        std::memcpy(&value, &bytes_[which.offset], sizeof value);
        return value;
    }

    template <class Value>
    void set(registers::Register<Value> which, const std::type_identity_t<Value>& value) {
        isa::pack(value, std::span(bytes_).subspan(which.offset));
    }

    void clear() { bytes_ = {}; }

    /// Has all of its effect, or with an error response none.
    void transport(tlm::tlm_generic_payload& payload);
    /// Reads any register, and writes only settings. Returns the number of bytes served.
    unsigned debug(tlm::tlm_generic_payload& payload);

private:
    void write(const tlm::tlm_generic_payload& payload);

    std::array<std::byte, registers::space_bytes> bytes_{};
    Listener on_write_;
};

}  // namespace qboard::board
