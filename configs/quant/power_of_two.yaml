# 8-bit fixed point with one fraction length for each tensor, so that rescaling only shifts
weights: {format: int8, granularity: tensor}
activations:
  {format: int8, unsigned: false, granularity: tensor, zero_points: false, round_once: false, precise_outputs: false}
calibration: {method: power_of_two, policy: least_error, combine: median}
