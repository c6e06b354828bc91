# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: small_cnn, structure: xf1bbf7419949e7aa, weights: xf5a86e782e45747e}
checksum: x8d6fb17eb5e18416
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
  input: {format: float32}
  input.quantize: {format: uint8, step: 1.0}
  stem:
    format: uint8
    step: 2.56055282532935
    weight_format: int8
    weight_steps:
      [0.0071699614599933775, 0.006294120953777644, 0.010708540443360335, 0.0068204294978164316, 0.00546340679559182,
       0.008777434431661771]
    biases: [17, -116, 4, 113, -60, -105]
    mantissas: [1539405069, 1351360360, 1149572528, 1464359858, 1173004369, 1884532732]
    shifts: [39, 39, 38, 39, 39, 39]
  depthwise:
    format: int8
    step: 4.577798572450172
    weight_format: int8
    weight_steps:
      [0.006108150707455132, 0.003549046638443714, 0.004238628496335248, 0.005395677615338423, 0.0038199265172162394,
       0.006096635747143603]
    biases: [-2, 87, -1, 0, 0, -22]
    mantissas: [1878264004, 1091336293, 1303383579, 1659177634, 1174632195, 1874723139]
    shifts: [39, 39, 39, 39, 39, 39]
  sum: {format: uint8, step: 4.64867045802696}
  pool: {format: uint8, step: 4.64867045802696}
  pointwise:
    format: uint8
    step: 2.1902058919270835
    weight_format: int8
    weight_steps: [0.0043451504444512795, 0.007119486651082677, 0.007025170513964075, 0.008576520784633366]
    biases: [-7, 38, 22, -19]
    mantissas: [1267530665, 2076836640, 2049323532, 1250935179]
    shifts: [37, 37, 37, 36]
  flatten: {format: uint8, step: 2.1902058919270835}
  fc:
    format: int8
    step: 1.9299357256551428
    weight_format: int8
    weight_steps:
      [0.001319532319316714, 0.001429648263247933, 0.0017287952928092536, 0.001676903465601403, 0.0014200754991666538]
    biases: [48, -47, -179, 7, 42]
    mantissas: [1646500837, 1783902545, 1078587791, 2092425415, 1771957734]
    shifts: [40, 40, 39, 40, 40]
  fc.dequantize: {format: float32}
