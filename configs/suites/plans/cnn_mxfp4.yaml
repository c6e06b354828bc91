# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: small_cnn, structure: xf1bbf7419949e7aa, weights: xf5a86e782e45747e}
checksum: xde236c72569378f2
settings:
  weights: {format: mxfp4, granularity: channel}
  activations: {format: mxfp4, unsigned: true, widen_sensitive: true, widen_operands: true, on_overflow: saturate}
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
  input.quantize: {format: mxfp4, step: 0.0078125}
  stem:
    format: mxfp4
    step: 0.03125
    weight_format: mxfp4
    weight_steps:
      [1.9073486328125e-06, 1.9073486328125e-06, 3.814697265625e-06, 1.9073486328125e-06, 1.9073486328125e-06,
       3.814697265625e-06]
    biases: [36377, -361836, -83910, 506972, 557431, -246515]
    mantissas: [1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 1073741824]
    shifts: [51, 51, 50, 51, 51, 50]
  depthwise:
    format: mxfp4
    step: 0.03125
    weight_format: mxfp4
    weight_steps:
      [1.9073486328125e-06, 9.5367431640625e-07, 1.9073486328125e-06, 1.9073486328125e-06, 9.5367431640625e-07,
       1.9073486328125e-06]
    biases: [101464, 102285, -108257, 323193, -209332, 138041]
    mantissas: [1073741824, 1073741824, 1073741824, 1073741824, 1073741824, 1073741824]
    shifts: [49, 50, 49, 49, 50, 49]
  sum: {format: mxfp4, step: 0.0625}
  pool: {format: mxfp4, step: 0.0625}
  pointwise:
    format: uint8
    step: 2.1902058919270835
    weight_format: mxfp4
    weight_steps: [1.9073486328125e-06, 1.9073486328125e-06, 1.9073486328125e-06, 3.814697265625e-06]
    biases: [24950, -103659, -55630, 33081]
    mantissas: [1960987920, 1960987920, 1960987920, 1960987920]
    shifts: [55, 55, 55, 54]
  flatten: {format: uint8, step: 2.1902058919270835}
  flatten.convert: {format: mxfp4, step: 0.03125}
  fc:
    format: mxfp4
    step: 0.0078125
    weight_format: mxfp4
    weight_steps:
      [4.76837158203125e-07, 4.76837158203125e-07, 4.76837158203125e-07, 4.76837158203125e-07, 4.76837158203125e-07]
    biases: [-629724, 337555, -28431, 761362, -87386]
    mantissas: [1073741824, 1073741824, 1073741824, 1073741824, 1073741824]
    shifts: [49, 49, 49, 49, 49]
  fc.dequantize: {format: float32}
