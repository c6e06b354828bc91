# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: masks_twice, structure: x697998d0fe9e3548, weights: xcbf29ce484222325}
checksum: x8ef75f88200ab4b7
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
  s: {format: int16, step: 0.0010291643893892983, biases: [0], mantissas: [1676690451], shifts: [31]}
  c.difference: {format: float32}
  c: {format: float32}
  d.difference: {format: float32}
  d: {format: float32}
  m.then: {format: float32}
  s.dequantize: {format: float32}
  m: {format: float32}
  n.then: {format: float32}
  n.not: {format: float32}
  n.else: {format: float32}
  n: {format: float32}
  y: {format: float32}
