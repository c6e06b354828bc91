version: 1
name: residual
inputs:
  - {name: x, shape: [2, 8, 8]}
outputs:
  - {name: y, layer: fc}
weights: imported.safetensors
layers:
  - {name: conv1, type: conv, inputs: [x], filters: 4, kernel: [3, 3], padding: 1, activation: relu}
  - {name: conv2, type: conv, filters: 4, kernel: [3, 3], padding: 1}
  - {name: sum, type: add, inputs: [conv1, conv2]}
  - {name: pool, type: maxpool, kernel: [2, 2], stride: [2, 2]}
  - {name: fc.reshape, type: flatten}
  - {name: fc, type: dense, outputs: 5}
