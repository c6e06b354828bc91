schema: 1
totals:
  cycles: 3056
  dram_read_bytes: 5247
  dram_write_bytes: 809
  energy_uj: 1.4820383
  load_cycles: 1591
  weight_bytes: 1112
  area_mm2: 2.545565
  outputs: x9eeb922e40a106b6
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869, values: x4a0abd885c30bafa}
  - {name: stem, cycles: 449, dram_read_bytes: 898, dram_write_bytes: 0, energy_uj: 0.223276259, values: x007c075c3a331f82}
  - {name: depthwise, cycles: 1327, dram_read_bytes: 114, dram_write_bytes: 0, energy_uj: 0.180773888, values: x67b1316bbba993d1}
  - {name: sum, cycles: 53, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0571066664, values: x7ab35749ca99cab2}
  - {name: pool, cycles: 56, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0321247436, values: x9ebf0cb9dfb65ba7}
  - {name: pointwise, cycles: 171, dram_read_bytes: 64, dram_write_bytes: 0, energy_uj: 0.0346620328, values: xea137f9da966f173}
  - {name: flatten, cycles: 16, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0057589301, values: xea137f9da966f173}
  - {name: fc, cycles: 444, dram_read_bytes: 1030, dram_write_bytes: 5, energy_uj: 0.21266064, values: xa0a975361c963784}
  - {name: fc.dequantize, cycles: 136, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.0159722686, values: x9eeb922e40a106b6}
