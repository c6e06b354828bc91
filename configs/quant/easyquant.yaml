# 8-bit integers whose steps maximize each layer's cosine to the float network (EasyQuant)
weights: {format: int8, granularity: channel}
activations: {format: int8, granularity: tensor, zero_points: false, round_once: false, precise_outputs: false}
calibration: {method: cosine, rounds: auto}
