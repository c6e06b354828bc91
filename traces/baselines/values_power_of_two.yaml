schema: 1
totals:
  cycles: 2028
  dram_read_bytes: 5253
  dram_write_bytes: 809
  energy_uj: 1.36631012
  load_cycles: 1591
  weight_bytes: 1112
  area_mm2: 2.637725
  outputs: xc5805e7069c1c559
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.717752558, values: x4a0abd885c30bafa}
  - {name: stem, cycles: 467, dram_read_bytes: 898, dram_write_bytes: 0, energy_uj: 0.209165159, values: x3a8a17ab0ba4865f}
  - {name: depthwise, cycles: 347, dram_read_bytes: 116, dram_write_bytes: 0, energy_uj: 0.143848908, values: x1214f9c7d2b14019}
  - {name: sum, cycles: 43, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0258963079, values: x298cc47592306b72}
  - {name: pool, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0117497683, values: x633fcc92b92162d1}
  - {name: pointwise, cycles: 248, dram_read_bytes: 64, dram_write_bytes: 0, energy_uj: 0.0319302469, values: x54bbe4e46d6648a4}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: x54bbe4e46d6648a4}
  - {name: fc, cycles: 356, dram_read_bytes: 1034, dram_write_bytes: 5, energy_uj: 0.209822894, values: x3177d68053c4b70a}
  - {name: fc.dequantize, cycles: 136, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.016144275, values: xc5805e7069c1c559}
