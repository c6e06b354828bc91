#pragma once

#include "sim/graph/plan.h"
#include "sim/quant/samples.h"

// Parts of a run's samples that stand for all of them. Data are often sorted, or drift, so the first few do not.
namespace qboard::runtime {

/// At most `most` samples to calibrate on: those with each input's extremes, and one from each of equal stretches of
/// the rest. It reads every sample once, and passes over those that are not finite if any others are.
quant::Samples spread_samples(const quant::Samples& samples, std::int64_t most);

/// Every sample, in an order whose first few already cover the whole, to measure errors on. Values that have no error
/// to measure, such as NaN, become 0.
quant::Samples samples_to_measure(const graph::Plan& plan, const quant::Samples& samples);

}  // namespace qboard::runtime
