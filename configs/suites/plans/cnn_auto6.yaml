# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: small_cnn, structure: xf1bbf7419949e7aa, weights: xf5a86e782e45747e}
checksum: x14c67601c501cc9f
settings:
  weights: {format: auto6, granularity: channel}
  activations: {format: auto6, unsigned: true, widen_sensitive: true, widen_operands: true, on_overflow: saturate}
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
  input.quantize:
    format: e0m5
    step: 8.225806451612904
    fit:
      is_mixture: true
      uniform_share: 1.0
      sigma: 0.6514121298807591
      predicted_sqnr_db: 36.89616316233543
      conventional_sqnr_db: 26.893434895190058
  stem:
    format: e0m5
    step: 18.913365832913307
    fit:
      is_mixture: false
      uniform_share: 0.0
      sigma: 0.3577659470205707
      predicted_sqnr_db: 31.691026358330845
      conventional_sqnr_db: 25.670139077223055
    weight_format: e0m5
    weight_steps:
      [0.029373713078037385, 0.02578559229450841, 0.04387047213892783, 0.02794175955557054, 0.022382343969037457,
       0.035959166865195]
    biases: [-7, 9, -1, 1, 2, -9]
    mantissas: [1755813370, 1541333490, 1311178490, 1670218364, 1337904360, 1074729398]
    shifts: [37, 37, 36, 37, 37, 36]
  depthwise:
    format: e2m3
    step: 8.865020568847656
    fit:
      is_mixture: true
      uniform_share: 0.09368690879305423
      sigma: 0.0779391126561929
      predicted_sqnr_db: 29.61895342255296
      conventional_sqnr_db: 25.787318066252386
    weight_format: e0m5
    weight_steps:
      [0.025023714188606508, 0.01453964268007586, 0.017364703839825045, 0.022104872811225154, 0.015649376376982656,
       0.024976539996362502]
    biases: [0, -6, 0, 0, 0, 2]
    mantissas: [1834385863, 2131683154, 1272935225, 1620417572, 1147191603, 1830927717]
    shifts: [35, 36, 35, 35, 35, 35]
  sum:
    format: e2m3
    step: 18.547246419270834
    fit:
      is_mixture: true
      uniform_share: 0.19922009946273608
      sigma: 0.10796628092960661
      predicted_sqnr_db: 31.021214676387853
      conventional_sqnr_db: 25.803342994507922
  pool: {format: e2m3, step: 18.547246419270834}
  pointwise:
    format: e2m3
    step: 8.9360400390625
    fit:
      is_mixture: false
      uniform_share: 0.0
      sigma: 0.23727260268755204
      predicted_sqnr_db: 30.68347459383658
      conventional_sqnr_db: 25.516242454376243
    weight_format: e0m5
    weight_steps: [0.017801100207913305, 0.029166929183467742, 0.028780537266885082, 0.035136069020917336]
    biases: [-7, 12, 4, -5]
    mantissas: [1269495101, 2080055350, 2052499601, 1252873895]
    shifts: [35, 35, 35, 34]
  flatten: {format: e2m3, step: 8.9360400390625}
  fc:
    format: e2m3
    step: 3.9216293945312497
    fit:
      is_mixture: false
      uniform_share: 0.0
      sigma: 0.2585984027386119
      predicted_sqnr_db: 30.849116336099378
      conventional_sqnr_db: 25.50655366702685
    weight_format: e0m5
    weight_steps:
      [0.005189592915196572, 0.005739807188510895, 0.0069408342626787, 0.006595099049229775, 0.005817728657876292]
    biases: [-16, -11, 33, 16, -1]
    mantissas: [1625255665, 1797569540, 1086851165, 2065426377, 1821972670]
    shifts: [37, 37, 36, 37, 37]
  fc.dequantize: {format: float32}
