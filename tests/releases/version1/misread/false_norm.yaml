# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: false_norm, structure: x53bd57e88931abe3, weights: xcbf29ce484222325}
checksum: xd2fdd74aab11c5bf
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
  x.quantize: {format: int16, step: 0.00021973585272619698}
  y:
    format: int16
    step: 0.00015051497980007723
    multiplier: {mantissa: 1741647246, shift: 61}
    to_exponent: {mantissa: 1, shift: 0}
    table:
      [536870912, 0, 536870912, 0, 536870912, 0, 536870912, 0, 536870912, 0, 536870912, 0, 536870912, 0, 536870912, 0]
  y.dequantize: {format: float32}
