# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: small_cnn, structure: xf1bbf7419949e7aa, weights: xf5a86e782e45747e}
checksum: x4c8b78cbd869d2bd
settings:
  weights: {format: e3m4, granularity: channel}
  activations: {format: e3m4, unsigned: true, widen_sensitive: true, widen_operands: true, on_overflow: saturate}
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
  input.quantize: {format: e3m4, step: 0.12852822580645162}
  stem:
    format: e3m4
    step: 0.3156705234896752
    weight_format: e3m4
    weight_steps:
      [0.00045896426684433414, 0.0004028998796016939, 0.0006854761271707473, 0.0004365899930557897,
       0.00034972412451621026, 0.0005618619822686719]
    biases: [-19257, 24014, 11494, -21492, -18730, -10543]
    mantissas: [1643740176, 1442950502, 1227486246, 1563608681, 1252506209, 2012259298]
    shifts: [43, 43, 42, 43, 43, 43]
  depthwise:
    format: e3m4
    step: 0.31173881407706966
    weight_format: e3m4
    weight_steps:
      [0.0003909955341969767, 0.00022718191687618532, 0.00027132349749726633, 0.00034538863767539303,
       0.00023963107577254692, 0.0003902584374431641]
    biases: [-545, -30619, 78, 610, -917, 17600]
    mantissas: [1741304678, 2023516383, 1208343406, 1538193656, 2134401427, 1738022006]
    shifts: [42, 43, 42, 42, 43, 42]
  sum: {format: e3m4, step: 0.5730982085197203}
  pool: {format: e3m4, step: 0.5730982085197203}
  pointwise:
    format: e3m4
    step: 0.2815032774402249
    weight_format: e3m4
    weight_steps: [0.0002781421907486454, 0.00045573326849168347, 0.0004496958947950794, 0.0005490010784518334]
    biases: [285, 24280, 8054, -11060]
    mantissas: [1245209108, 2040262986, 2013234391, 1228905873]
    shifts: [41, 41, 41, 40]
  flatten: {format: e3m4, step: 0.2815032774402249}
  fc:
    format: e3m4
    step: 0.12353923243861045
    weight_format: e3m4
    weight_steps:
      [8.446603052077754e-05, 9.151478298008442e-05, 0.00010845053535435469, 0.0001051952647826364,
       9.090201027931706e-05]
    biases: [-10387, 18048, 604, -13534, 16180]
    mantissas: [1692974651, 1834254633, 1086851165, 2108456093, 1821972670]
    shifts: [43, 43, 42, 43, 43]
  fc.dequantize: {format: float32}
