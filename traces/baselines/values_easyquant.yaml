schema: 1
totals:
  cycles: 2028
  dram_read_bytes: 5253
  dram_write_bytes: 809
  energy_uj: 1.36883492
  load_cycles: 1591
  weight_bytes: 1112
  area_mm2: 2.637725
  outputs: xe4452fda597ddf37
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720261358, values: x4a0abd885c30bafa}
  - {name: stem, cycles: 467, dram_read_bytes: 898, dram_write_bytes: 0, energy_uj: 0.209165159, values: x8a6ef18980495c77}
  - {name: depthwise, cycles: 347, dram_read_bytes: 116, dram_write_bytes: 0, energy_uj: 0.143848908, values: xede209a2398129a2}
  - {name: sum, cycles: 43, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0258963079, values: x9da6ff2482746aff}
  - {name: pool, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0117497683, values: x31a6e07c22412b96}
  - {name: pointwise, cycles: 248, dram_read_bytes: 64, dram_write_bytes: 0, energy_uj: 0.0319302469, values: x5de439e2a32eb129}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: x5de439e2a32eb129}
  - {name: fc, cycles: 356, dram_read_bytes: 1034, dram_write_bytes: 5, energy_uj: 0.209822894, values: xd80720a68e3c3d63}
  - {name: fc.dequantize, cycles: 136, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.016160275, values: xe4452fda597ddf37}
