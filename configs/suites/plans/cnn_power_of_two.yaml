# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: small_cnn, structure: xf1bbf7419949e7aa, weights: xf5a86e782e45747e}
checksum: xd27ce061dab1ffd2
settings:
  weights: {format: int8, granularity: tensor}
  activations: {format: int8, unsigned: true, widen_sensitive: true, widen_operands: true, on_overflow: saturate}
  calibration:
    method: power_of_two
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
  input: {format: float32}
  input.quantize: {format: uint8, step: 1.0}
  stem:
    format: uint8
    step: 4.0
    weight_format: int8
    weight_steps: [0.015625]
    biases: [0, 0, 0, 0, 1, 0]
    mantissas: [1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 1073741824]
    shifts: [38, 38, 38, 38, 38, 38]
  depthwise:
    format: int8
    step: 4.0
    weight_format: int8
    weight_steps: [0.0078125]
    biases: [0, 0, 0, 1, 0, 0]
    mantissas: [1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 1073741824]
    shifts: [37, 37, 37, 37, 37, 37]
  sum: {format: uint8, step: 4.0}
  pool: {format: uint8, step: 4.0}
  pointwise:
    format: uint8
    step: 2.0
    weight_format: int8
    weight_steps: [0.015625]
    biases: [0, 0, 0, 0]
    mantissas: [1073741824, 1073741824, 1073741824, 1073741824]
    shifts: [35, 35, 35, 35]
  flatten: {format: uint8, step: 2.0}
  fc:
    format: int8
    step: 1.0
    weight_format: int8
    weight_steps: [0.001953125]
    biases: [-2, 1, 0, 3, 0]
    mantissas: [1073741824, 1073741824, 1073741824, 1073741824, 1073741824]
    shifts: [38, 38, 38, 38, 38]
  fc.dequantize: {format: float32}
