#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace qboard::runtime {

/// The cores that this process may run on.
int available_cores();

/// Calls `produce` for each index below `count` on up to `jobs` forked processes, and `consume` here, in order of
/// index. An error in a worker is thrown here, as an `io::InputError` if it was one. Workers never outlive this
/// process.
void map_in_order(std::int64_t count, int jobs, const std::function<std::string(std::int64_t)>& produce,
                  const std::function<void(std::int64_t, std::string_view)>& consume);

}  // namespace qboard::runtime
