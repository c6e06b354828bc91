# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: resizes, structure: xdcee7d5083b30ff8, weights: xcbf29ce484222325}
checksum: xcc7638589a33354f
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
  a: {format: int8, step: 0.0283467901034618}
  y: {format: int8, step: 0.0283467901034618}
  y.dequantize: {format: float32}
