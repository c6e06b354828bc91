# No quantization: every layer runs in binary32
weights: {format: float32}
activations: {format: float32}
