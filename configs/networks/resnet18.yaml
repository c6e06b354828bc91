# ResNet-18 for 224x224 images, with random weights
name: resnet18
input: {shape: [3, 224, 224]}
weights: random
blocks:
  basic:
    parameters: {width: null, stride: 1, project: false}
    layers:
      - {name: conv1, type: conv, filters: $width, kernel: 3, stride: $stride, padding: 1, activation: relu}
      - {name: conv2, type: conv, filters: $width, kernel: 3, padding: 1, random_gain: 0.3}
      - {name: downsample, type: conv, inputs: [input], filters: $width, kernel: 1, stride: $stride, when: $project}
      - {name: add, type: add, inputs: [conv2, downsample], activation: relu}
layers:
  - {name: conv1, type: conv, filters: 64, kernel: 7, stride: 2, padding: 3, activation: relu}
  - {name: maxpool, type: maxpool, kernel: 3, stride: 2, padding: 1}
  - {name: layer1, type: basic, repeat: 2, width: 64}
  - {name: layer2, type: basic, repeat: 2, width: 128, first: {stride: 2, project: true}}
  - {name: layer3, type: basic, repeat: 2, width: 256, first: {stride: 2, project: true}}
  - {name: layer4, type: basic, repeat: 2, width: 512, first: {stride: 2, project: true}}
  - {name: avgpool, type: global_avgpool}
  - {name: flatten, type: flatten}
  - {name: fc, type: dense, outputs: 1000}
