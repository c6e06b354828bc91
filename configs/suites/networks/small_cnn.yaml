# A few channels of each kind of convolution, for the demo's images
name: small_cnn
input: {shape: [1, 28, 28]}
weights: random
layers:
  - {name: stem, type: conv, filters: 6, kernel: 3, stride: 2, padding: 1, activation: relu}
  - {name: depthwise, type: conv, kernel: 3, padding: 1, groups: depthwise}
  - {name: sum, type: add, inputs: [stem, depthwise], activation: relu}
  - {name: pool, type: maxpool, kernel: 2}
  - {name: pointwise, type: conv, filters: 4, kernel: 1, activation: relu}
  - {name: flatten, type: flatten}
  - {name: fc, type: dense, outputs: 5}
