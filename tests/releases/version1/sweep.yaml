network: cnn.yaml
timing_only: true
axes:
  board.mac_array.rows: [8, 16]
  quant.weights.format: [int8, int4]
