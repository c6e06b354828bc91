# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: masked_attention, structure: xaccb6be86367de6a, weights: x71c4ef6c734fbb34}
checksum: xa657f6d3e0ba42e8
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
  x.quantize: {format: int8, step: 0.0283467901034618}
  q:
    format: int8
    step: 0.031054744570274052
    weight_format: int8
    weight_steps:
      [0.00853909469964936, 0.0064339262294018365, 0.00393306739686981, 0.004104432158582793, 0.0028515146003933404,
       0.005190787822242797, 0.006670358143453523, 0.0035024275929909053]
    biases: [-7, -17, -9, 1, -9, 14, -5, 12]
    mantissas: [2142533355, 1614328221, 1973681844, 2059675671, 1430939780, 1302413949, 1673651050, 1757579277]
    shifts: [38, 38, 39, 39, 39, 38, 38, 39]
  s: {format: int16, step: 0.0007930349546199599, biases: [0], mantissas: [1191898819], shifts: [30]}
  c.difference: {format: float32}
  c: {format: float32}
  m.then: {format: float32}
  s.dequantize: {format: float32}
  m: {format: float32}
  n: {format: float32}
  n.difference: {format: float32}
  n_2: {format: float32}
  g.finite: {format: float32}
  p: {format: float32}
  g.else: {format: float32}
  g.else.quantize: {format: uint8, step: 0.003921521644966275}
  y: {format: int8, step: 0.023962702338151107, biases: [0], mantissas: [1275153733], shifts: [38]}
  y.dequantize: {format: float32}
