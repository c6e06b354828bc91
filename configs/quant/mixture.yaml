# 8-bit minifloat weights whose exponent width the board chooses by a mixture fit, with int8 activations
weights: {format: auto8, granularity: channel}
activations: {format: int8}
calibration: {method: least_error, selection_rule: published}
