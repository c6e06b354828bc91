name: second_offset
input: {shape: [2, 8, 8]}
weights: random
layers:
  - {name: flatten, type: flatten}
  - {name: fc, type: dense, outputs: 4}
  - {name: prior, type: constant, shape: [4], values: [0, -2, 0, 1]}
  - {name: scores, type: add, inputs: [fc, prior]}
  - {name: probabilities, type: softmax}
