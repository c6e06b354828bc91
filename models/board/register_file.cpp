#include "models/board/register_file.h"

namespace qboard::board {
namespace {

using Payload = tlm::tlm_generic_payload;

constexpr unsigned word_bytes = 4;

/// Bytes in one beat. Initiators that never stream often leave the width at 0.
unsigned width_of(const Payload& payload) {
    const unsigned width = payload.get_streaming_width();
    return width == 0 ? payload.get_data_length() : std::min(width, payload.get_data_length());
}

/// Calls `visit(index in the data, offset in the registers)` for each byte that is enabled.
template <class Visit>
void for_each_byte(const Payload& payload, Visit visit) {
    const unsigned char* enables = payload.get_byte_enable_ptr();
    for (unsigned i = 0; i < payload.get_data_length(); ++i) {
        if (enables != nullptr && enables[i % payload.get_byte_enable_length()] == TLM_BYTE_DISABLED) continue;
        visit(i, static_cast<std::uint32_t>(payload.get_address() + i % width_of(payload)));
    }
}

tlm::tlm_response_status response_to(const Payload& payload) {
    const std::uint64_t address = payload.get_address();
    if (address >= registers::space_bytes || width_of(payload) > registers::space_bytes - address) {
        return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    }
    if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) return tlm::TLM_OK_RESPONSE;
    if (payload.get_data_length() == 0) return tlm::TLM_BURST_ERROR_RESPONSE;
    if (payload.get_data_ptr() == nullptr) return tlm::TLM_GENERIC_ERROR_RESPONSE;
    if (payload.get_byte_enable_ptr() != nullptr && payload.get_byte_enable_length() == 0) {
        return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
    }
    bool is_writable = true;
    for_each_byte(payload, [&](unsigned /*index*/, std::uint32_t offset) {
        is_writable = is_writable && (registers::is_setting(offset) || registers::is_action(offset));
    });
    return payload.is_read() || is_writable ? tlm::TLM_OK_RESPONSE : tlm::TLM_COMMAND_ERROR_RESPONSE;
}

}  // namespace

void RegisterFile::transport(Payload& payload) {
    payload.set_response_status(response_to(payload));
    if (!payload.is_response_ok()) return;
    if (payload.is_write()) write(payload);
    if (!payload.is_read()) return;
    for_each_byte(payload, [&](unsigned index, std::uint32_t offset) {
        payload.get_data_ptr()[index] = static_cast<unsigned char>(bytes_[offset]);
    });
}

void RegisterFile::write(const Payload& payload) {
    // A word acts once it has all the bytes that one beat brings to it.
    std::optional<std::pair<unsigned, std::uint32_t>> open_word;
    for_each_byte(payload, [&](unsigned index, std::uint32_t offset) {
        const std::pair word{index / width_of(payload), offset - offset % word_bytes};
        if (open_word && word != open_word) on_write_(open_word->second);
        open_word = word;
        bytes_[offset] = static_cast<std::byte>(payload.get_data_ptr()[index]);
    });
    if (open_word) on_write_(open_word->second);
}

unsigned RegisterFile::debug(Payload& payload) {
    if (!payload.is_read() && !payload.is_write()) return 0;
    unsigned served = 0;
    for (std::uint64_t offset = payload.get_address(); served < payload.get_data_length(); ++served, ++offset) {
        if (payload.is_read() ? offset >= bytes_.size() : !registers::is_setting(offset)) break;
        if (payload.is_read()) {
            payload.get_data_ptr()[served] = static_cast<unsigned char>(bytes_[offset]);
        } else {
            bytes_[offset] = static_cast<std::byte>(payload.get_data_ptr()[served]);
            on_write_(static_cast<std::uint32_t>(offset - offset % word_bytes));
        }
    }
    return served;
}

}  // namespace qboard::board
