#pragma once

#include "sim/quant/calibrate/fake_quantization.h"
#include "sim/reference/bounds.h"
#include "sim/reference/indexing.h"
#include "sim/reference/scoring.h"

namespace qboard::quant {

/// How far a classifier has moved from the float network. It rests on decisions and on the margins behind them, so the
/// scale of the scores does not matter, and nor does a sigmoid or a softmax at the end.
struct AccuracyLoss {
    /// Points of accuracy lost on the samples: measured against labels, or else estimated from the changed decisions.
    double drop = 0;
    /// Points likely to be lost on other data. `drop` rests on the few samples that change class, and this on all.
    double likely_bound = 0;
    /// The mean squared change of the margins, which ranks one rounding against another.
    double noise = 0;
};

/// Compares variants of a network with the float network, by the classes of one output.
class AccuracyProbe {
public:
    /// Uses the first `count` samples. `labels` has one for each row that is scored, or none.
    AccuracyProbe(const graph::Plan& plan, const Samples& samples, std::int64_t count,
                  const reference::Scoring& scoring, std::vector<std::int64_t> labels);

    /// Refuses samples that are too few to say anything of other data.
    void require_enough_samples() const;

    AccuracyLoss compare(const graph::Plan& calibrated) const;
    /// On no more than `most` samples, with each layer of `plan` run by `run`.
    AccuracyLoss compare(const graph::Plan& plan, std::int64_t most, const RunLayer& run) const;

private:
    /// A class, and how far its score lies above the best of the others, in logits.
    struct Decision {
        std::int64_t choice = 0;
        double margin = 0;
    };

    /// Calls `use` with the scores behind each decision, in order.
    void for_each_decision(const graph::Plan& plan, std::int64_t count, const RunLayer& run,
                           const std::function<void(FloatView scores)>& use) const;
    double margin_of(FloatView scores, std::int64_t choice) const;

    const Samples& samples_;
    reference::Scoring scoring_;
    /// Of the scores.
    reference::Bounds bounds_;
    std::vector<std::int64_t> labels_;
    /// The scored output around its classes.
    reference::AxisSplit classes_;
    std::int64_t count_;
    std::vector<Decision> float_decisions_;
};

}  // namespace qboard::quant
