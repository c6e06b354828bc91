baselines: baselines
tolerance: 1000%  # Cycles, bytes and energy follow the compiler. The hashes of values have no tolerance.
cases:
  - {name: values, network: cnn.yaml, quant: plans/cnn.int8.yaml, input: inputs.npy}
