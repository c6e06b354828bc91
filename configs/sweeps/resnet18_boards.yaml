# 1,000 boards for ResNet-18, timing only: arrays, memories and DRAM channels
network: resnet18
timing_only: true
axes:
  board.mac_array.rows: [16, 32, 48, 64, 128]
  board.mac_array.cols: [16, 32, 48, 64, 128]
  board.scratchpad.size_kib: {from: 128, to: 2048, factor: 2}
  board.accumulator.size_kib: [64, 256]
  board.dram.channels: [1, 2, 4, 8]
objectives: [cycles, energy_uj, area_mm2]
