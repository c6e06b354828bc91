#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "sim/graph/graph.h"

// Which output of a network holds its class scores, and which class they predict.
namespace qboard::reference {

/// What the operators before an output prove about its numbers. Probabilities lie from 0 to 1, but need not sum to 1.
enum class ScoreScale : std::uint8_t { logit, probability, log_probability };

struct Scoring {
    /// A position in `Graph::outputs`.
    std::size_t output = 0;
    /// The output's elements, or those of one row. One element is the score of class 1 against class 0.
    std::int64_t scores = 0;
    ScoreScale scale = ScoreScale::logit;
    /// Of a model with a fixed batch, whose every row has a class.
    std::int64_t rows = 1;

    bool is_binary() const { return scores == 1; }
    std::int64_t classes() const { return is_binary() ? 2 : scores; }
    /// The first largest of a sample's or a row's scores. A lone score predicts 1 if it puts that class above even
    /// odds.
    std::int64_t predict(std::span<const float> sample) const;
};

/// Takes the output called `name`. Without a name, it takes the only output, or the only one that has a class for
/// `highest_label`; otherwise it asks for `--scored-output`.
Scoring choose_scoring(const graph::Graph& graph, const std::string& name,
                       std::optional<std::int64_t> highest_label = std::nullopt, std::int64_t rows = 1);

}  // namespace qboard::reference
