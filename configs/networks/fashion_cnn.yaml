# The demo: a small residual CNN, trained on Fashion-MNIST
name: fashion_cnn
input: {shape: [1, 28, 28]}  # pixels from 0 to 255
weights: fashion_cnn/weights.safetensors
blocks:
  conv_norm:
    parameters: {filters: null, stride: 1, activation: relu}
    layers:
      - {name: conv, type: conv, filters: $filters, kernel: 3, stride: $stride, padding: 1, bias: false}
      - {name: norm, type: batchnorm, activation: $activation}
  residual:
    parameters: {filters: null}
    layers:
      - {name: first, type: conv_norm, filters: $filters}
      - {name: second, type: conv_norm, filters: $filters, activation: none}
      - {name: add, type: add, inputs: [second, input], activation: relu}
layers:
  - {name: stem, type: conv_norm, filters: 16}
  - {name: pool, type: maxpool, kernel: 2}
  - {name: block1, type: residual, filters: 16}
  - {name: down, type: conv_norm, filters: 32, stride: 2}
  - {name: block2, type: residual, filters: 32}
  - {name: flatten, type: flatten}
  - {name: fc, type: dense, outputs: 10}
