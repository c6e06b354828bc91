# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: residual, structure: x94b288c661317083, weights: x89fe2e9d1ed4753d}
checksum: xe8221d42e01ddd29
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
  x.quantize: {format: int8, step: 0.033477441532405346}
  conv1:
    format: uint8
    step: 0.01571027905333276
    weight_format: int8
    weight_steps: [0.004873760572568638, 0.0037559641627814824, 0.003966238555007094, 0.00401676452066016]
    biases: [-104, -2433, 849, -1642]
    mantissas: [1427389149, 1100017617, 1161601148, 1176398801]
    shifts: [37, 37, 37, 37]
  conv2:
    format: int8
    step: 0.040322773099884274
    weight_format: int8
    weight_steps: [0.006198544671216349, 0.003977860522082472, 0.007493309148653286, 0.004410558328853818]
    biases: [-1125, 9269, -619, -5453]
    mantissas: [1327678962, 1704052164, 1605007214, 1889413020]
    shifts: [39, 40, 39, 40]
  sum: {format: int8, step: 0.04953817848145493}
  pool: {format: int8, step: 0.04953817848145493}
  fc.reshape: {format: int8, step: 0.04953817848145493}
  fc:
    format: int8
    step: 0.02193726329352912
    weight_format: int8
    weight_steps:
      [0.0018603738368026853, 0.001866674446684169, 0.0015630009840792557, 0.0015581385122509454, 0.0018586212490487287]
    biases: [-948, 2741, 2732, -3665, 2573]
    mantissas: [1154775721, 1158686651, 1940379458, 1934342968, 1153687851]
    shifts: [38, 38, 39, 39, 38]
  fc.dequantize: {format: float32}
