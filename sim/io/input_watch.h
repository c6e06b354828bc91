#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace qboard::io {

/// Hears of each file that is opened for reading, for as long as it lives and is the newest watch.
class InputWatch {
public:
    using Listener = std::function<void(const std::filesystem::path&, std::string_view content)>;

    explicit InputWatch(Listener listener) : listener_(std::move(listener)), outer_(newest_) { newest_ = this; }
    ~InputWatch() { newest_ = outer_; }
    InputWatch(const InputWatch&) = delete;
    InputWatch& operator=(const InputWatch&) = delete;

    static void tell(const std::filesystem::path& path, std::string_view content) {
        if (newest_ != nullptr) newest_->listener_(path, content);
    }

private:
    static inline const InputWatch* newest_ = nullptr;

    Listener listener_;
    const InputWatch* outer_;
};

}  // namespace qboard::io
