schema: 1
totals:
  cycles: 3014
  dram_read_bytes: 5337
  dram_write_bytes: 809
  energy_uj: 1.44851252
  load_cycles: 5695
  weight_bytes: 1112
  area_mm2: 2.880826
  outputs: x9eeb922e40a106b6
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.721734551, values: x4a0abd885c30bafa}
  - {name: stem, cycles: 473, dram_read_bytes: 922, dram_write_bytes: 0, energy_uj: 0.222510891, values: x007c075c3a331f82}
  - {name: depthwise, cycles: 1327, dram_read_bytes: 140, dram_write_bytes: 0, energy_uj: 0.198845927, values: x67b1316bbba993d1}
  - {name: sum, cycles: 43, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.026053108, values: x7ab35749ca99cab2}
  - {name: pool, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0118482242, values: x9ebf0cb9dfb65ba7}
  - {name: pointwise, cycles: 248, dram_read_bytes: 80, dram_write_bytes: 0, energy_uj: 0.034129351, values: xea137f9da966f173}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: xea137f9da966f173}
  - {name: fc, cycles: 356, dram_read_bytes: 1054, dram_write_bytes: 5, energy_uj: 0.216734272, values: xa0a975361c963784}
  - {name: fc.dequantize, cycles: 136, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.016656201, values: x9eeb922e40a106b6}
