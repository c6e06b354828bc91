# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: scaled_gemm, structure: xa578c6a2a8947eeb, weights: xd3b815140e57e73e}
checksum: x9060ccb3d2675b6a
settings:
  weights: {format: int8, granularity: channel}
  activations: {format: int8, unsigned: true, widen_sensitive: true, widen_operands: true, on_overflow: saturate}
  calibration:
    method: least_error
    samples: auto
    clip_outlying_inputs: true
    bias_correction: auto
    selection_rule: least_error
    policy: least_error
    combine: median
    rounds: 2
    measured_samples: auto
  layers: {}
layers:
  x: {format: float32}
  q: {format: int8, step: 0.029999999329447746}
  g.reshape: {format: int8, step: 0.029999999329447746}
  g.reshape.dequantize: {format: float32}
  g:
    format: float32
    weight_format: float32
    weight_steps: [1.0]
    biases: [0.0, 0.0, 0.0]
    mantissas: [1073741824, 1073741824, 1073741824]
    shifts: [30, 30, 30]
  g.quantize: {format: int8, step: 0.20000000298023224}
  g.quantize.dequantize: {format: float32}
