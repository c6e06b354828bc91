# One head of attention over 16 patches of the demo's images
name: small_attention
input: {shape: [1, 28, 28]}
weights: random
layers:
  - {name: patches, type: conv, filters: 8, kernel: 7, stride: 7}
  - {name: rows, type: reshape, shape: [8, 16]}
  - {name: tokens, type: transpose, order: [1, 0]}
  - {name: norm, type: layer_norm}
  - {name: query, type: dense, outputs: 8}
  - {name: scores, type: matmul, inputs: [query, norm], transpose_right: true, scale: 0.25}
  - {name: softmax, type: softmax}
  - {name: context, type: matmul, inputs: [softmax, norm]}
  - {name: out, type: dense, outputs: 4, activation: gelu}
