# A qboard quantization plan. Run it with --quant.
plan_version: 1
network: {name: second_offset, structure: x2155ff2a49e901f3, weights: x7f9e408f70554760}
checksum: xc0f85966465b69de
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
  input.quantize: {format: int8, step: 0.0283467901034618}
  flatten: {format: int8, step: 0.0283467901034618}
  fc:
    format: int8
    step: 0.02036822311521515
    weight_format: int8
    weight_steps: [0.001619796818635595, 0.0016328380333157037, 0.0017690995312112524, 0.0021392752335766168]
    biases: [-269, -43092, 29, 16650]
    mantissas: [1239313319, 1249291207, 1353545448, 1636768426]
    shifts: [39, 39, 39, 39]
  probabilities:
    format: uint8
    step: 0.00392156862745098
    multiplier: {mantissa: 2139095040, shift: 69}
    to_exponent: {mantissa: 2019331066, shift: 36}
    table:
      [1073741824, 1062175491, 1050733751, 1039415261, 1028218693, 1017142735, 1006186087, 995347464, 984625594,
       974019220, 963527098, 953147997, 942880699, 932724001, 922676710, 912737649, 902905651, 893179563, 883558244,
       874040567, 864625413, 855311680, 846098274, 836984114, 827968132, 819049271, 810226483, 801498734, 792865000,
       784324269, 775875538, 767517817, 759250125, 751071493, 742980960, 734977579, 727060411, 719228525, 711481005,
       703816941, 696235434, 688735596, 681316545, 673977412, 666717336, 659535466, 652430958, 645402981, 638450708,
       631573326, 624770026, 618040012, 611382493, 604796689, 598281827, 591837143, 585461881, 579155293, 572916640,
       566745190, 560640218, 554601009, 548626854, 542717053, 536870912]
  probabilities.dequantize: {format: float32}
