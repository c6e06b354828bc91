schema: 1
totals:
  cycles: 3008
  dram_read_bytes: 5253
  dram_write_bytes: 809
  energy_uj: 1.40342137
  load_cycles: 1591
  weight_bytes: 1112
  area_mm2: 2.600861
  outputs: xc5805e7069c1c559
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.717529163, values: x4a0abd885c30bafa}
  - {name: stem, cycles: 467, dram_read_bytes: 898, dram_write_bytes: 0, energy_uj: 0.208906926, values: x3a8a17ab0ba4865f}
  - {name: depthwise, cycles: 1327, dram_read_bytes: 116, dram_write_bytes: 0, energy_uj: 0.181889688, values: x1214f9c7d2b14019}
  - {name: sum, cycles: 43, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0258725306, values: x298cc47592306b72}
  - {name: pool, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0117348384, values: x633fcc92b92162d1}
  - {name: pointwise, cycles: 248, dram_read_bytes: 64, dram_write_bytes: 0, energy_uj: 0.0317931128, values: x54bbe4e46d6648a4}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: x54bbe4e46d6648a4}
  - {name: fc, cycles: 356, dram_read_bytes: 1034, dram_write_bytes: 5, energy_uj: 0.20962604, values: x3177d68053c4b70a}
  - {name: fc.dequantize, cycles: 136, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.0160690724, values: xc5805e7069c1c559}
