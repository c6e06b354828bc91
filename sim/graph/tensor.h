#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace qboard::graph {

using Shape = std::vector<std::int64_t>;

std::int64_t elements_of(const Shape& shape);
/// Such as "[3, 32, 32]".
std::string to_string(const Shape& shape);

/// Immutable floats in C order, shared between copies. They are made on first use, so a timing run never reads them.
class Tensor {
public:
    /// Absent.
    Tensor() = default;
    Tensor(Shape shape, std::vector<float> values);
    /// With an empty `make`, the tensor has a shape and no values.
    Tensor(Shape shape, std::function<std::vector<float>()> make);

    explicit operator bool() const { return data_ != nullptr; }
    const Shape& shape() const;
    bool has_values() const;
    std::span<const float> values() const;

private:
    struct Data;
    std::shared_ptr<Data> data_;
};

}  // namespace qboard::graph
