# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: selects_infinity, structure: x9610772f5f240446, weights: xcbf29ce484222325}
checksum: x57a4ff3f7b5dfa1f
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
  c.clamp: {format: float32}
  c: {format: float32}
  x.quantize: {format: int16, step: 0.00021973585272619698}
  c.quantize: {format: uint16, step: 3.0518043793392844e-05}
  y.then: {format: int16, step: 0.00021973585272619698}
  y.not: {format: float32}
  y.then.dequantize: {format: float32}
  y: {format: float32}
