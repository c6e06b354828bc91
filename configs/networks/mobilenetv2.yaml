# MobileNetV2 for 224x224 images, with random weights
name: mobilenetv2
input: {shape: [3, 224, 224]}
weights: random
blocks:
  inverted:
    parameters: {from: null, to: null, stride: 1, expands: true, skips: true, gain: 0.3}
    layers:
      - {name: expand, type: conv, filters: $from * 6, kernel: 1, activation: relu6, when: $expands}
      - {name: depthwise, type: conv, groups: depthwise, kernel: 3, stride: $stride, padding: 1, activation: relu6}
      - {name: project, type: conv, filters: $to, kernel: 1, random_gain: $gain}
      - {name: add, type: add, inputs: [project, input], when: $skips}
.widens: &widens {skips: false, gain: 1}
layers:
  - {name: stem, type: conv, filters: 32, kernel: 3, stride: 2, padding: 1, activation: relu6}
  - {name: stage1, type: inverted, repeat: 1, from: 32, to: 16, first: {<<: *widens, expands: false}}
  - {name: stage2, type: inverted, repeat: 2, from: 24, to: 24, first: {<<: *widens, from: 16, stride: 2}}
  - {name: stage3, type: inverted, repeat: 3, from: 32, to: 32, first: {<<: *widens, from: 24, stride: 2}}
  - {name: stage4, type: inverted, repeat: 4, from: 64, to: 64, first: {<<: *widens, from: 32, stride: 2}}
  - {name: stage5, type: inverted, repeat: 3, from: 96, to: 96, first: {<<: *widens, from: 64}}
  - {name: stage6, type: inverted, repeat: 3, from: 160, to: 160, first: {<<: *widens, from: 96, stride: 2}}
  - {name: stage7, type: inverted, repeat: 1, from: 160, to: 320, first: *widens}
  - {name: head, type: conv, filters: 1280, kernel: 1, activation: relu6}
  - {name: avgpool, type: global_avgpool}
  - {name: flatten, type: flatten}
  - {name: fc, type: dense, outputs: 1000}
