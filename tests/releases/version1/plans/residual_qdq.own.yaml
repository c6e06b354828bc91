# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: residual_qdq, structure: x2cea608b6ea19d70, weights: x8f4fa9c840b692f2}
checksum: x67bc6c6e2cad7aa5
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
  x_QuantizeLinear: {format: uint8, step: 0.026105130091309547}
  conv1:
    format: uint8
    step: 0.01571027934551239
    weight_format: int8
    weight_steps: [0.004873760510236025, 0.003755964105948806, 0.003966238349676132, 0.004016764461994171]
    biases: [-152, -3137, 1060, -2099]
    mantissas: [1113053345, 1715549380, 1811592855, 1834670829]
    shifts: [37, 38, 38, 38]
  conv2:
    format: uint8
    step: 0.039061013609170914
    weight_format: int8
    weight_steps: [0.006198544520884752, 0.003977860324084759, 0.007493309210985899, 0.004410558380186558]
    biases: [-1113, 9286, -597, -5432]
    mantissas: [1370566002, 1759096866, 1656852638, 1950445413]
    shifts: [39, 40, 39, 40]
  sum: {format: uint8, step: 0.043361421674489975}
  pool: {format: uint8, step: 0.043361421674489975}
  fc.reshape: {format: uint8, step: 0.043361421674489975}
  fc:
    format: uint8
    step: 0.02026670053601265
    weight_format: int8
    weight_steps:
      [0.0018603738863021135, 0.001866674399934709, 0.0015630009584128857, 0.0015581385232508183, 0.001858621253632009]
    biases: [-1202, 3146, 3048, -4232, 3094]
    mantissas: [1094108854, 1097814264, 1838440327, 1832721010, 1093078109]
    shifts: [38, 38, 39, 39, 38]
  fc.dequantize: {format: float32}
