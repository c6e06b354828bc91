#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

namespace qboard::io {

/// Tells files apart, and the states of one file.
struct FileStamp {
    std::uint64_t device = 0;
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::int64_t modified_ns = 0;
    /// A program can put the modification time back, but not the time of the last change of status.
    std::int64_t changed_ns = 0;

    auto operator<=>(const FileStamp&) const = default;
};

/// Hears of each file that is opened for reading, for as long as it lives.
class InputWatch {
public:
    using Listener = std::function<void(const std::filesystem::path&, std::string_view content, const FileStamp&)>;

    explicit InputWatch(Listener listener) : listener_(std::move(listener)), outer_(newest_) { newest_ = this; }
    ~InputWatch() { newest_ = outer_; }
    InputWatch(const InputWatch&) = delete;
    InputWatch& operator=(const InputWatch&) = delete;

    static void tell(const std::filesystem::path& path, std::string_view content, const FileStamp& stamp) {
        for (const InputWatch* watch = newest_; watch != nullptr; watch = watch->outer_)
            watch->listener_(path, content, stamp);
    }

private:
    static inline const InputWatch* newest_ = nullptr;

    Listener listener_;
    const InputWatch* outer_;
};

}  // namespace qboard::io
