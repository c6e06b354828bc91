# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: small_cnn, structure: xf1bbf7419949e7aa, weights: xf5a86e782e45747e}
checksum: x75a5012410719f30
settings:
  weights: {format: int16, granularity: channel}
  activations: {format: int16, unsigned: true, widen_sensitive: true, widen_operands: true, on_overflow: saturate}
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
  input.quantize: {format: uint16, step: 0.0038910505836575876}
  stem:
    format: uint16
    step: 0.010166572005595769
    weight_format: int16
    weight_steps:
      [2.7789700168436506e-05, 2.439507312630881e-05, 4.150470401033853e-05, 2.6434966466954153e-05,
       2.1175349071937046e-05, 3.402002541645695e-05]
    biases: [26640, -73189, 17500, 70057, 96689, -87176]
    mantissas: [1496876579, 1314026901, 1117813776, 1423904610, 1140598275, 1832469546]
    shifts: [47, 47, 46, 47, 47, 47]
  depthwise:
    format: int16
    step: 0.0188753870396712
    weight_format: int16
    weight_steps:
      [2.3674280216278628e-05, 1.3755574910194759e-05, 1.642829123919115e-05, 2.0912840881007713e-05,
       1.4805464878886147e-05, 2.362964994925497e-05]
    biases: [25191, 22145, -38600, 90400, -41642, 30986]
    mantissas: [1794590050, 2085437668, 1245319719, 1585263662, 1122304024, 1791206925]
    shifts: [47, 48, 47, 47, 47, 47]
  sum: {format: uint16, step: 0.01845735908054856}
  pool: {format: uint16, step: 0.01845735908054856}
  pointwise:
    format: uint16
    step: 0.008522201914113165
    weight_format: int16
    weight_steps: [1.6841154406729712e-05, 2.7594067344813378e-05, 2.72285120784154e-05, 3.324131411628887e-05]
    biases: [17903, -26521, -14893, 5915]
    mantissas: [1283333125, 2102728817, 2074872699, 1266530741]
    shifts: [45, 45, 45, 44]
  flatten: {format: uint16, step: 0.008522201914113165}
  fc:
    format: int16
    step: 0.007480142739896943
    weight_format: int16
    weight_steps:
      [5.114310268050864e-06, 5.541103226797921e-06, 6.700552451758635e-06, 6.499427476771696e-06,
       5.504000622399519e-06]
    biases: [-207189, 92774, -50875, 184191, -47540]
    mantissas: [1640094219, 1776961290, 1074390951, 2084283681, 1765062957]
    shifts: [48, 48, 47, 48, 48]
  fc.dequantize: {format: float32}
