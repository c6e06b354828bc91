schema: 1
totals:
  cycles: 2034
  dram_read_bytes: 5337
  dram_write_bytes: 809
  energy_uj: 1.4072891
  load_cycles: 5695
  weight_bytes: 1112
  area_mm2: 2.91769
  outputs: x9eeb922e40a106b6
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.721957946, values: x4a0abd885c30bafa}
  - {name: stem, cycles: 473, dram_read_bytes: 922, dram_write_bytes: 0, energy_uj: 0.222772441, values: x007c075c3a331f82}
  - {name: depthwise, cycles: 347, dram_read_bytes: 140, dram_write_bytes: 0, energy_uj: 0.156689662, values: x67b1316bbba993d1}
  - {name: sum, cycles: 43, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0260768853, values: x7ab35749ca99cab2}
  - {name: pool, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0118631541, values: x9ebf0cb9dfb65ba7}
  - {name: pointwise, cycles: 248, dram_read_bytes: 80, dram_write_bytes: 0, energy_uj: 0.034266485, values: xea137f9da966f173}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: xea137f9da966f173}
  - {name: fc, cycles: 356, dram_read_bytes: 1054, dram_write_bytes: 5, energy_uj: 0.216931126, values: xa0a975361c963784}
  - {name: fc.dequantize, cycles: 136, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.0167314036, values: x9eeb922e40a106b6}
