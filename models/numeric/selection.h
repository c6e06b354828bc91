#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "models/numeric/format.h"

namespace qboard::numeric {

/// What one integer pass keeps of a tensor.
struct Statistics {
    /// For one binary32 exponent: the count, and the sums of the top 12 significand bits and of their squares.
    struct Bin {
        std::uint64_t count = 0;
        std::uint64_t sum = 0;
        std::uint64_t sum_of_squares = 0;
    };

    std::array<Bin, 256> bins{};
    std::uint64_t elements = 0;
    /// The finite extremes, with 0 between them.
    double lowest = 0;
    double highest = 0;

    void add(std::span<const float> values);
    void add(std::span<const double> values);
    /// Adds one channel divided by `peak`, its largest magnitude.
    void add_normalized(std::span<const float> values, float peak);
};

/// The largest finite magnitude.
float peak_of(std::span<const float> values);

enum class SelectionRule : std::uint8_t {
    /// Leave the conventional format when another is predicted over 0.25 dB better.
    least_error,
    /// As published: the mixture's sigma is the data's own deviation about 0, and the conventional format also stays
    /// whenever one Gaussian fits better than the mixture.
    published,
};

struct SelectionRequest {
    /// Under `is_automatic`, only the width counts.
    Format format;
    bool is_automatic = false;
    /// Choose the smallest power-of-two step that saturates nothing.
    bool power_of_two_step = false;
    SelectionRule rule = SelectionRule::least_error;
    /// Under `published`. If false, as in a record that ends before this field, the mixture keeps its fitted sigma.
    bool takes_sigma_from_data = true;
};

/// Magnitudes as `uniform_share` of Uniform(-a, a) and the rest Normal(0, sigma), in units of the peak a.
struct Fit {
    double uniform_share = 1;
    double sigma = 0;
    bool is_mixture = false;
    double mixture_distance = 0;
    double gaussian_distance = 0;
};

struct Selection {
    Format format;
    /// Puts the largest magnitude on the highest level.
    double step = 1;
    /// The extremes of the statistics.
    double lowest = 0;
    double highest = 0;
    /// The rest is set for automatic formats only.
    Fit fit;
    double predicted_sqnr_db = 0;
    double conventional_sqnr_db = 0;
};

Selection select_format(const Statistics& statistics, const SelectionRequest& request);

/// The formats that `autoN` chooses among, by rising exponent width.
std::vector<Format> candidate_formats(int bits);

/// The largest f, from -64 to 64, at which the step 2^-f saturates neither extreme.
int no_overflow_fraction_bits(const Format& format, double lowest, double highest);

}  // namespace qboard::numeric
