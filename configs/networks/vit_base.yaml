# ViT-B/16 for 224x224 images, with random weights
name: vit_base
input: {shape: [3, 224, 224]}
weights: random
include: blocks/transformer.yaml
blocks:
  encoder:
    layers:
      - {name: norm1, type: layer_norm, epsilon: 1.0e-6}
      - {name: attention, type: attention, features: 768}
      - {name: add1, type: add, inputs: [attention, input]}
      - {name: norm2, type: layer_norm, epsilon: 1.0e-6}
      - {name: mlp, type: feed_forward, features: 768}
      - {name: add2, type: add, inputs: [mlp, add1]}
layers:
  - {name: patches, type: conv, filters: 768, kernel: 16, stride: 16}
  - {name: flatten, type: flatten, axis: 1}
  - {name: patch_tokens, type: transpose, order: [1, 0]}
  - {name: class_token, type: constant, shape: [1, 768]}
  - {name: tokens, type: concat, inputs: [class_token, patch_tokens]}
  - {name: positions, type: constant, shape: [197, 768]}
  - {name: embedded, type: add, inputs: [tokens, positions]}
  - {name: layer, type: encoder, repeat: 12}
  - {name: class, type: slice, shape: [1, 768]}
  - {name: features, type: flatten}
  - {name: norm, type: layer_norm, epsilon: 1.0e-6}
  - {name: head, type: dense, outputs: 1000}
