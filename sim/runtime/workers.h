#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace qboard::runtime {

/// The cores that this process may run on.
int available_cores();

using Producer = std::function<std::string(std::int64_t)>;

/// Calls `produce` for each index below `count` on up to `jobs` forked processes, and `consume` here, in order of
/// index. An error in a worker is thrown here, as an `io::InputError` if it was one. Workers never outlive this
/// process.
void map_in_order(std::int64_t count, int jobs, const Producer& produce,
                  const std::function<void(std::int64_t, std::string_view)>& consume);

struct Outcome {
    enum class Kind : std::uint8_t { result, input_error, fault };

    Kind kind = Kind::result;
    /// The result, or what went wrong.
    std::string bytes;
};

/// Like `map_in_order`, but each index goes to the next free worker, even if there is one job, and outcomes come as
/// they finish. A worker that faults, dies or runs out of time costs that index, and is replaced. Ctrl-C throws
/// `Interrupted`.
void map_isolated(std::int64_t count, int jobs, std::optional<double> timeout_seconds, const Producer& produce,
                  const std::function<void(std::int64_t, const Outcome&)>& consume);

}  // namespace qboard::runtime
