#pragma once

#include "sim/graph/graph.h"
#include "sim/io/fields.h"

namespace qboard::import {

/// A function of one element, which is a layer type and also a value of the key `activation`.
class Activation {
public:
    static const std::vector<std::string>& names();
    explicit Activation(std::string_view name);

    void describe(io::Fields& fields);

    numeric::UnaryFunction function;
    numeric::Clamp clamp;

private:
    bool is_clip_;
};

/// The key `activation`: a name, or a map of `type` and the function's keys.
void describe_activation(io::Fields& fields, std::optional<Activation>& activation);

}  // namespace qboard::import
