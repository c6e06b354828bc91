schema: 1
totals:
  cycles: 8935
  dram_read_bytes: 48942
  dram_write_bytes: 834
  energy_uj: 11.5923394
  load_cycles: 45814
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869}
  - {name: stem.conv, cycles: 1899, dram_read_bytes: 1088, dram_write_bytes: 0, energy_uj: 0.529299171}
  - {name: pool, cycles: 450, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.337038234}
  - {name: block1.first.conv, cycles: 1213, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.9288143}
  - {name: block1.second.conv, cycles: 1210, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.92869975}
  - {name: block1.add, cycles: 104, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0684910154}
  - {name: down.conv, cycles: 423, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.08438968}
  - {name: block2.first.conv, cycles: 609, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.01812428}
  - {name: block2.second.conv, cycles: 609, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.01812428}
  - {name: block2.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0343600581}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1820, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.90362966}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135}
