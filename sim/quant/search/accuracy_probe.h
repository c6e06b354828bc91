#pragma once

#include "sim/quant/calibrate/fake_quantization.h"

namespace qboard::quant {

/// How far a classifier has moved from the float network.
struct AccuracyLoss {
    /// Points of accuracy: measured against labels, or the fall in the float network's mean probability for the class
    /// that is predicted.
    double drop = 0;
    /// The mean Kullback-Leibler divergence of the probabilities.
    double divergence = 0;
    double divergence_standard_error = 0;

    /// The drop on other data. `drop` rests on the few samples that change class, and this on all of them. If the
    /// margins between the top two logits have a density d near 0 and gain noise of variance v, the drop is dv/8 and
    /// the divergence dv/4. Two standard errors allow for samples that happen to be easy.
    double likely_bound() const { return 100 * (divergence + 2 * divergence_standard_error) / 2; }
};

/// Compares variants of a network with the float network, by the classes of its first output.
class AccuracyProbe {
public:
    /// Keeps the float outputs of as many of the first `count` samples as fit in 256 MiB. `labels` may be empty.
    AccuracyProbe(const graph::Plan& plan, const Samples& samples, std::int64_t count,
                  std::vector<std::int64_t> labels);

    AccuracyLoss compare(const graph::Plan& calibrated) const;
    /// On no more than `most` samples, with each layer of `plan` run by `run`.
    AccuracyLoss compare(const graph::Plan& plan, std::int64_t most, const RunLayer& run) const;

private:
    void for_each_output(const graph::Plan& plan, std::int64_t count, const RunLayer& run,
                         const std::function<void(std::int64_t sample, Floats& output)>& use) const;
    void to_probabilities(std::span<float> row) const;

    const Samples& samples_;
    std::vector<std::int64_t> labels_;
    std::size_t classes_ = 0;
    bool gives_probabilities_ = false;
    Batch float_probabilities_;
};

}  // namespace qboard::quant
