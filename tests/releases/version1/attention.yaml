name: attention
input: {shape: [2, 8, 8]}
weights: random
layers:
  - {name: patches, type: conv, filters: 8, kernel: 2, stride: 2}
  - {name: rows, type: reshape, shape: [8, 16]}
  - {name: tokens, type: transpose, order: [1, 0]}
  - {name: norm, type: layer_norm}
  - {name: query, type: dense, outputs: 8}
  - {name: scores, type: matmul, inputs: [query, norm], transpose_right: true, scale: 0.25}
  - {name: softmax, type: softmax}
  - {name: context, type: matmul, inputs: [softmax, norm]}
  - {name: residual, type: add, inputs: [tokens, context]}
  - {name: out, type: dense, outputs: 4, activation: gelu}
