# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: small_cnn, structure: xf1bbf7419949e7aa, weights: xf5a86e782e45747e}
checksum: x2b7b1bd984d1031a
settings:
  weights: {format: mxint8, granularity: channel}
  activations: {format: mxint8, unsigned: true, widen_sensitive: true, widen_operands: true, on_overflow: saturate}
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
  input: {format: float32}
  input.quantize: {format: mxint8, step: 0.0009765625}
  stem:
    format: mxint8
    step: 0.00390625
    weight_format: mxint8
    weight_steps:
      [2.384185791015625e-07, 2.384185791015625e-07, 4.76837158203125e-07, 2.384185791015625e-07, 2.384185791015625e-07,
       4.76837158203125e-07]
    biases: [2328125, -23157518, -5370238, 32446180, 35675588, -15776989]
    mantissas: [1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 1073741824]
    shifts: [54, 54, 53, 54, 54, 53]
  depthwise:
    format: mxint8
    step: 0.00390625
    weight_format: mxint8
    weight_steps:
      [2.384185791015625e-07, 1.1920928955078125e-07, 2.384185791015625e-07, 2.384185791015625e-07,
       1.1920928955078125e-07, 2.384185791015625e-07]
    biases: [6493720, 6546219, -6928470, 20684382, -13397216, 8834614]
    mantissas: [1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 1073741824]
    shifts: [52, 53, 52, 52, 53, 52]
  sum: {format: mxint8, step: 0.0078125}
  pool: {format: mxint8, step: 0.0078125}
  pointwise:
    format: uint16
    step: 0.008522201914113165
    weight_format: mxint8
    weight_steps: [2.384185791015625e-07, 2.384185791015625e-07, 2.384185791015625e-07, 4.76837158203125e-07]
    biases: [1596826, -6634191, -3560294, 2117206]
    mantissas: [1968648029, 1968648029, 1968648029, 1968648029]
    shifts: [53, 53, 53, 52]
  flatten: {format: uint16, step: 0.008522201914113165}
  flatten.convert: {format: mxint8, step: 0.00390625}
  fc:
    format: mxint8
    step: 0.0009765625
    weight_format: mxint8
    weight_steps:
      [5.960464477539063e-08, 5.960464477539063e-08, 5.960464477539063e-08, 5.960464477539063e-08,
       5.960464477539063e-08]
    biases: [-40302324, 21603544, -1819592, 48727160, -5592721]
    mantissas: [1073741824, 1073741824, 1073741824, 1073741824, 1073741824]
    shifts: [52, 52, 52, 52, 52]
  fc.dequantize: {format: float32}
