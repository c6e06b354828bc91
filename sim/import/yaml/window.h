#pragma once

#include "sim/import/yaml/layer_type.h"

namespace qboard::import {

/// The `padding` key.
class PaddingKey {
public:
    struct Amount {
        std::int64_t before = 0;
        std::int64_t after = 0;
    };

    void describe(io::Fields& fields, std::int64_t lowest);
    void capture(const graph::Window& window);

    bool is_same() const { return is_same_; }
    std::size_t listed() const { return amounts_.size(); }
    /// One amount for each of `axes` axes.
    std::vector<Amount> amounts(const graph::Layer& layer, std::size_t axes) const;

private:
    std::vector<Amount> amounts_{{}};
    bool is_same_ = false;
    bool has_pairs_ = false;
};

/// The keys of a sliding window over one or two axes.
class WindowKeys {
public:
    /// A pool's stride is its kernel unless given.
    WindowKeys(std::size_t axes, bool is_pool) : axes_(axes), stride_(is_pool ? 0 : 1, 1) {}

    void describe(io::Fields& fields);
    void capture(const graph::Window& window);

    std::size_t axes() const { return axes_; }
    bool pads_to_same() const { return padding_.is_same(); }
    /// With one axis, the window is in the columns.
    graph::Window resolve(const Site& site) const;

private:
    std::size_t axes_;
    std::vector<std::int64_t> kernel_;
    std::vector<std::int64_t> stride_;
    std::vector<std::int64_t> dilation_{1};
    PaddingKey padding_;
};

/// One of `values` for each axis, or the only one for all.
std::int64_t value_for_axis(const graph::Layer& layer, std::string_view key, const std::vector<std::int64_t>& values,
                            std::size_t axis, std::size_t axes);

}  // namespace qboard::import
