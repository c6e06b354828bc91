# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: small_cnn, structure: xf1bbf7419949e7aa, weights: xf5a86e782e45747e}
checksum: x31c1061b2347502a
settings:
  weights: {format: int8, granularity: channel}
  activations: {format: int8, unsigned: true, widen_sensitive: true, widen_operands: true, on_overflow: saturate}
  calibration:
    method: cosine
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
  input.quantize: {format: uint8, step: 1.0}
  stem:
    format: uint8
    step: 2.4992086138973253
    weight_format: int8
    weight_steps:
      [0.007280268559377891, 0.008145332999006364, 0.010873287219412033, 0.009378090559497593, 0.006556088154710185,
       0.010930390046975035]
    biases: [0, -1, 0, 1, 1, -1]
    mantissas: [1601454935, 1791744854, 1195909144, 2062916949, 1442155553, 1202189654]
    shifts: [39, 39, 38, 39, 39, 38]
  depthwise:
    format: int8
    step: 4.675198542076771
    weight_format: int8
    weight_steps:
      [0.006718965778200646, 0.004182804966737235, 0.004823266909622868, 0.006594717085413629, 0.0038199265172162394,
       0.006819965412058945]
    biases: [0, 0, -1, 1, -1, 0]
    mantissas: [1974579893, 1229249093, 1417469023, 1938065498, 1122605821, 2004261819]
    shifts: [39, 39, 39, 39, 39, 39]
  sum: {format: uint8, step: 4.7435412837009805}
  pool: {format: uint8, step: 4.7435412837009805}
  pointwise:
    format: uint8
    step: 3.168909154156454
    weight_format: int8
    weight_steps: [0.007546840245625907, 0.008390823553061727, 0.007025170513964075, 0.009594074098064443]
    biases: [0, 0, 0, 0]
    mantissas: [1552629709, 1726264438, 1445305333, 1973812085]
    shifts: [37, 37, 37, 37]
  flatten: {format: uint8, step: 3.168909154156454}
  fc:
    format: int8
    step: 1.9299357256551428
    weight_format: int8
    weight_steps:
      [0.0014760870012695442, 0.0015992675487180264, 0.0019339065987357751, 0.0018758581140625862,
       0.0015885590329660871]
    biases: [-2, 1, 0, 2, 0]
    mantissas: [1332443278, 1443636651, 1745710684, 1693311121, 1433970223]
    shifts: [39, 39, 39, 39, 39]
  fc.dequantize: {format: float32}
