schema: 1
totals:
  cycles: 8470
  dram_read_bytes: 48988
  dram_write_bytes: 824
  energy_uj: 11.9915935
  load_cycles: 33832
  weight_bytes: 43472
  area_mm2: 2.600861
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720116363}
  - {name: stem.conv, cycles: 1356, dram_read_bytes: 1144, dram_write_bytes: 0, energy_uj: 0.550429606}
  - {name: pool, cycles: 73, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.322703613}
  - {name: block1.first.conv, cycles: 1432, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.05119987}
  - {name: block1.second.conv, cycles: 1326, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.03235595}
  - {name: block1.add, cycles: 48, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0663925539}
  - {name: down.conv, cycles: 498, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.1179241}
  - {name: block2.first.conv, cycles: 776, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.0944849}
  - {name: block2.second.conv, cycles: 800, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.09542121}
  - {name: block2.add, cycles: 34, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0335864061}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1723, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 2.90697897}
