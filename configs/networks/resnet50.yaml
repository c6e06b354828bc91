# ResNet-50 v1.5 for 224x224 images, with random weights
name: resnet50
input: {shape: [3, 224, 224]}
weights: random
blocks:
  bottleneck:
    parameters: {width: null, stride: 1, project: false}
    layers:
      - {name: conv1, type: conv, filters: $width, kernel: 1, activation: relu}
      - {name: conv2, type: conv, filters: $width, kernel: 3, stride: $stride, padding: 1, activation: relu}
      - {name: conv3, type: conv, filters: $width * 4, kernel: 1, random_gain: 0.3}
      - {name: downsample, type: conv, inputs: [input], filters: $width * 4, kernel: 1, stride: $stride, when: $project}
      - {name: add, type: add, inputs: [conv3, downsample], activation: relu}
layers:
  - {name: conv1, type: conv, filters: 64, kernel: 7, stride: 2, padding: 3, activation: relu}
  - {name: maxpool, type: maxpool, kernel: 3, stride: 2, padding: 1}
  - {name: layer1, type: bottleneck, repeat: 3, width: 64, first: {project: true}}
  - {name: layer2, type: bottleneck, repeat: 4, width: 128, first: {stride: 2, project: true}}
  - {name: layer3, type: bottleneck, repeat: 6, width: 256, first: {stride: 2, project: true}}
  - {name: layer4, type: bottleneck, repeat: 3, width: 512, first: {stride: 2, project: true}}
  - {name: avgpool, type: global_avgpool}
  - {name: flatten, type: flatten}
  - {name: fc, type: dense, outputs: 1000}
