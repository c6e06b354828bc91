#include "sim/graph/tensor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "sim/graph/limits.h"
#include "sim/io/error.h"
#include "sim/io/memory.h"

namespace qboard::graph {

std::int64_t elements_of(const Shape& shape) {
    std::int64_t elements = 1;
    for (const std::int64_t size : shape) {
        if (__builtin_mul_overflow(elements, size, &elements)) elements = INT64_MAX;
    }
    return elements;
}

std::string to_string(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

Shape permuted(const Shape& items, const std::vector<std::int64_t>& order) {
    Shape result;
    for (const std::int64_t axis : order) result.push_back(items[axis]);
    return result;
}

Shape without_ones(Shape shape) {
    std::erase(shape, 1);
    return shape;
}

Shape with_rank(Shape shape, std::size_t rank) {
    if (shape.size() < rank) shape.insert(shape.begin(), rank - shape.size(), 1);
    return shape;
}

struct Tensor::Data {
    bool is_made = false;
    std::vector<float> values;
    std::function<std::vector<float>()> make;
    /// The longest chain of tensors that `make` recurses through.
    std::size_t ancestors = 0;
};

Tensor::Tensor(Shape shape, std::vector<float> values)
    : shape_(std::move(shape)), data_(std::make_shared<Data>(Data{true, std::move(values)})) {}

Tensor::Tensor(Shape shape, std::function<std::vector<float>()> make)
    : shape_(std::move(shape)), data_(std::make_shared<Data>(Data{.make = std::move(make)})) {}

const Shape& Tensor::shape() const { return shape_; }

bool Tensor::has_values() const { return data_ && (data_->is_made || data_->make); }

std::span<const float> Tensor::values() const {
    if (!data_) return {};
    if (!has_values()) {
        throw io::InputError("the network has no weights; give it `weights: FILE.safetensors` or `weights: random`");
    }
    if (!data_->is_made) {
        io::require_memory(static_cast<double>(elements_of(shape_)) * sizeof(float),
                           "a tensor of " + to_string(shape_));
        // Dropping `make` frees the tensors that this one was made from.
        *data_ = {true, data_->make()};
    }
    if (std::ssize(data_->values) != elements_of(shape_)) throw std::logic_error("a tensor does not fill its shape");
    return data_->values;
}

Tensor Tensor::derived(Shape shape, const std::vector<Tensor>& sources, std::function<std::vector<float>()> make) {
    if (std::ranges::any_of(sources, [](const Tensor& source) { return source && !source.has_values(); })) make = {};
    Tensor result(std::move(shape), std::move(make));
    std::size_t& ancestors = result.data_->ancestors;
    for (const Tensor& source : sources) ancestors = std::max(ancestors, source ? source.data_->ancestors + 1 : 0);
    if (ancestors > most_folds) {
        throw io::InputError(
            fmt::format("more than the limit of {} layers fold into one tensor; combine some", most_folds));
    }
    return result;
}

Tensor Tensor::reshaped(Shape shape) const {
    Tensor result = *this;
    if (data_) result.shape_ = std::move(shape);
    return result;
}

Tensor Tensor::transposed(const std::vector<std::int64_t>& order) const {
    const Shape shape = permuted(shape_, order);
    Shape strides(shape_.size(), 1);
    for (std::size_t axis = shape_.size(); axis > 1; --axis) strides[axis - 2] = strides[axis - 1] * shape_[axis - 1];
    return derived(shape, {*this}, [source = *this, shape, steps = permuted(strides, order)] {
        const std::span<const float> from = source.values();
        std::vector<float> values(from.size());
        Shape index(shape.size(), 0);
        std::int64_t offset = 0;
        for (float& value : values) {
            value = from[offset];
            for (std::size_t axis = shape.size(); axis-- > 0;) {
                offset += steps[axis];
                if (++index[axis] < shape[axis]) break;
                offset -= steps[axis] * std::exchange(index[axis], 0);
            }
        }
        return values;
    });
}

bool holds_mask_values(const Tensor& tensor) {
    const auto is_huge = [](float value) { return std::abs(value) >= least_mask_magnitude; };
    return tensor.has_values() && std::ranges::any_of(tensor.values(), is_huge);
}

}  // namespace qboard::graph
