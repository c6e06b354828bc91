# 8-bit minifloat weights whose exponent width the board chooses by a mixture fit, with int8 activations
weights: {format: auto8, granularity: channel, rounding: nearest}
activations: {format: int8, granularity: tensor, zero_points: false, round_once: false, precise_outputs: false}
calibration: {method: least_error, selection_rule: published, bias_correction: weights}
