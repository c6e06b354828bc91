# 8-bit integers, zero points, a step for each channel, and clipping for the least error (the default)
weights: {format: int8, granularity: channel}
activations: {format: int8}
calibration: {method: least_error}
