# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: small_cnn, structure: xf1bbf7419949e7aa, weights: xf5a86e782e45747e}
checksum: x1a8642dbeb0b1136
settings:
  weights: {format: int4, granularity: channel}
  activations: {format: int4, unsigned: true, widen_sensitive: true, widen_operands: true, on_overflow: saturate}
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
  input.quantize: {format: uint4, step: 16.66}
  stem:
    format: uint4
    step: 37.31091259765625
    weight_format: int4
    weight_steps:
      [0.13008358648845128, 0.10734173706599644, 0.1631981563568115, 0.10394334554672241, 0.08920962810516357,
       0.14969287463596886]
    biases: [2, 5, -2, -2, -2, -2]
    mantissas: [1995774530, 1646863456, 1251913222, 1594724494, 1368676160, 1148312538]
    shifts: [35, 35, 34, 35, 35, 34]
  depthwise:
    format: int4
    step: 58.31475324358259
    weight_format: int4
    weight_steps:
      [0.09530460289546422, 0.0618142523084368, 0.06613471490996224, 0.09593514800071716, 0.06930438109806605,
       0.09512493661471776]
    biases: [0, -1, 0, 0, 0, 1]
    mantissas: [2095179103, 1358926283, 1453907455, 2109041025, 1523589487, 2091229315]
    shifts: [35, 35, 35, 35, 35, 35]
  sum: {format: uint4, step: 66.12496549479167}
  pool: {format: uint4, step: 66.12496549479167}
  pointwise:
    format: uint4
    step: 32.76548014322916
    weight_format: int4
    weight_steps: [0.07883344377790179, 0.12400111607142857, 0.1223583984375, 0.1493784877232143]
    biases: [-2, 2, -2, 3]
    mantissas: [1366624738, 1074816630, 2121155770, 1294782562]
    shifts: [33, 32, 33, 32]
  flatten: {format: uint4, step: 32.76548014322916}
  fc:
    format: int4
    step: 20.3084379359654
    weight_format: int4
    weight_steps:
      [0.021546077728271485, 0.023344113784176963, 0.026974145982946666, 0.023730579614639282, 0.02267251968383789]
    biases: [9, -2, 6, 3, -1]
    mantissas: [1194422806, 1294098269, 1495331797, 1315522289, 1256867951]
    shifts: [35, 35, 35, 35, 35]
  fc.dequantize: {format: float32}
