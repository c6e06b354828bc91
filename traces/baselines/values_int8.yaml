schema: 1
totals:
  cycles: 2028
  dram_read_bytes: 5253
  dram_write_bytes: 809
  energy_uj: 1.36883492
  load_cycles: 1591
  weight_bytes: 1112
  area_mm2: 2.637725
  outputs: x9eeb922e40a106b6
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720261358, values: x4a0abd885c30bafa}
  - {name: stem, cycles: 467, dram_read_bytes: 898, dram_write_bytes: 0, energy_uj: 0.209165159, values: x007c075c3a331f82}
  - {name: depthwise, cycles: 347, dram_read_bytes: 116, dram_write_bytes: 0, energy_uj: 0.143848908, values: x67b1316bbba993d1}
  - {name: sum, cycles: 43, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0258963079, values: x7ab35749ca99cab2}
  - {name: pool, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0117497683, values: x9ebf0cb9dfb65ba7}
  - {name: pointwise, cycles: 248, dram_read_bytes: 64, dram_write_bytes: 0, energy_uj: 0.0319302469, values: xea137f9da966f173}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: xea137f9da966f173}
  - {name: fc, cycles: 356, dram_read_bytes: 1034, dram_write_bytes: 5, energy_uj: 0.209822894, values: xa0a975361c963784}
  - {name: fc.dequantize, cycles: 136, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.016160275, values: x9eeb922e40a106b6}
