schema: 1
totals:
  cycles: 3056
  dram_read_bytes: 5331
  dram_write_bytes: 809
  energy_uj: 1.52444189
  load_cycles: 5695
  weight_bytes: 1112
  area_mm2: 2.82553
  outputs: x9eeb922e40a106b6
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.721399457, values: x4a0abd885c30bafa}
  - {name: stem, cycles: 449, dram_read_bytes: 922, dram_write_bytes: 0, energy_uj: 0.236545359, values: x007c075c3a331f82}
  - {name: depthwise, cycles: 1327, dram_read_bytes: 138, dram_write_bytes: 0, energy_uj: 0.197730127, values: x67b1316bbba993d1}
  - {name: sum, cycles: 53, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0573292386, values: x7ab35749ca99cab2}
  - {name: pool, cycles: 56, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0323599142, values: x9ebf0cb9dfb65ba7}
  - {name: pointwise, cycles: 171, dram_read_bytes: 80, dram_write_bytes: 0, energy_uj: 0.0365698503, values: xea137f9da966f173}
  - {name: flatten, cycles: 16, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0058261217, values: xea137f9da966f173}
  - {name: fc, cycles: 444, dram_read_bytes: 1050, dram_write_bytes: 5, energy_uj: 0.220138425, values: xa0a975361c963784}
  - {name: fc.dequantize, cycles: 136, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.0165433972, values: x9eeb922e40a106b6}
