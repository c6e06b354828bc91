name: cnn
input: {shape: [2, 8, 8]}
weights: random
layers:
  - {name: stem, type: conv, filters: 6, kernel: 3, padding: 1, activation: silu}
  - {name: depthwise, type: conv, kernel: 3, padding: 1, groups: depthwise, activation: relu6}
  - {name: mean, type: global_avgpool}
  - {name: gate, type: conv, filters: 6, kernel: 1, activation: hard_sigmoid}
  - {name: gated, type: multiply, inputs: [depthwise, gate]}
  - {name: sum, type: add, inputs: [stem, gated], activation: relu}
  - {name: largest, type: maxpool, kernel: 2}
  - {name: pointwise, type: conv, filters: 4, kernel: 1}
  - {name: joined, type: concat, inputs: [largest, pointwise]}
  - {name: average, type: avgpool, kernel: 2}
  - {name: flatten, type: flatten}
  - {name: fc, type: dense, outputs: 5}
  - {name: probabilities, type: softmax}
