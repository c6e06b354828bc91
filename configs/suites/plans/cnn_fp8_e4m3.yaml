# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: small_cnn, structure: xf1bbf7419949e7aa, weights: xf5a86e782e45747e}
checksum: xc5052049290c763c
settings:
  weights: {format: fp8_e4m3, granularity: channel}
  activations: {format: fp8_e4m3, unsigned: true, widen_sensitive: true, widen_operands: true, on_overflow: saturate}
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
  input.quantize: {format: fp8_e4m3, step: 0.0010894775390625}
  stem:
    format: fp8_e4m3
    step: 0.0025561276716845375
    weight_format: fp8_e4m3
    weight_steps:
      [3.890439293172676e-06, 3.484904092536973e-06, 5.929062483898763e-06, 3.776308533685681e-06,
       3.0249575502239168e-06, 4.859855315381927e-06]
    biases: [717714328, -13598901, -52651574, 62710286, -378750407, -29759022]
    mantissas: [1866956356, 1672346837, 1422628662, 1812186925, 1451626230, 1166081397]
    shifts: [50, 50, 49, 50, 50, 49]
  depthwise:
    format: fp8_e4m3
    step: 0.0026964015726532254
    weight_format: fp8_e4m3
    weight_steps:
      [3.3142980828415605e-06, 1.9650221604803974e-06, 2.2998905842541716e-06, 2.9277083740453235e-06,
       2.115001864565004e-06, 3.3755612613666538e-06]
    biases: [-36357472, -160232096, 8779970, 17019712, 17570622, -367313247]
    mantissas: [1768720964, 2097322451, 1227368387, 1562412025, 1128699967, 1801414906]
    shifts: [49, 50, 49, 49, 49, 49]
  sum: {format: fp8_e4m3, step: 0.004957043656281063}
  pool: {format: fp8_e4m3, step: 0.004957043656281063}
  pointwise:
    format: fp8_e4m3
    step: 0.0023861801251769065
    weight_format: fp8_e4m3
    weight_steps: [2.405805779354913e-06, 3.941889320101057e-06, 3.889668732881546e-06, 4.7486142388411934e-06]
    biases: [-297138108, -156221169, 124116718, -144482407]
    mantissas: [1406759561, 1152480915, 1137213304, 1388341183]
    shifts: [48, 47, 47, 47]
  flatten: {format: fp8_e4m3, step: 0.0023861801251769065}
  fc:
    format: fp8_e4m3
    step: 0.0010685592091509274
    weight_format: fp8_e4m3
    weight_steps:
      [7.305934559553862e-07, 7.915620179638998e-07, 9.57192566732244e-07, 9.284613042837009e-07, 7.548113353550434e-07]
    biases: [234141087, -1444301454, 45905457, -403768314, 22294203]
    mantissas: [1836877497, 1990166277, 1203299504, 1167181052, 1897766733]
    shifts: [50, 50, 49, 49, 50]
  fc.dequantize: {format: float32}
