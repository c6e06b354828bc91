# Each dataflow on square arrays of five sizes, for MobileNetV2
network: mobilenetv2
timing_only: true
axes:
  board.mac_array.rows: {from: 8, to: 128, factor: 2}
  board.mac_array.cols: {from: 8, to: 128, factor: 2}
  board.mac_array.dataflow: [ws, os, is, auto]
linked: [[board.mac_array.rows, board.mac_array.cols]]
objectives: [cycles, area_mm2]
