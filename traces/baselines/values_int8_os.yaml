schema: 1
totals:
  cycles: 3958
  dram_read_bytes: 10133
  dram_write_bytes: 3455
  energy_uj: 2.75347806
  load_cycles: 4449
  weight_bytes: 1112
  area_mm2: 1.604975
  outputs: x9eeb922e40a106b6
layers:
  - {name: input.quantize, cycles: 793, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.737752801, values: x4a0abd885c30bafa}
  - {name: stem, cycles: 706, dram_read_bytes: 954, dram_write_bytes: 1176, energy_uj: 0.398329393, values: x007c075c3a331f82}
  - {name: depthwise, cycles: 1090, dram_read_bytes: 2298, dram_write_bytes: 0, energy_uj: 0.437993086, values: x67b1316bbba993d1}
  - {name: sum, cycles: 80, dram_read_bytes: 1176, dram_write_bytes: 1176, energy_uj: 0.444705587, values: x7ab35749ca99cab2}
  - {name: pool, cycles: 391, dram_read_bytes: 1176, dram_write_bytes: 294, energy_uj: 0.447736487, values: x9ebf0cb9dfb65ba7}
  - {name: pointwise, cycles: 214, dram_read_bytes: 358, dram_write_bytes: 0, energy_uj: 0.0755169849, values: xea137f9da966f173}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: xea137f9da966f173}
  - {name: fc, cycles: 548, dram_read_bytes: 1030, dram_write_bytes: 5, energy_uj: 0.197696476, values: xa0a975361c963784}
  - {name: fc.dequantize, cycles: 136, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.0137472461, values: x9eeb922e40a106b6}
