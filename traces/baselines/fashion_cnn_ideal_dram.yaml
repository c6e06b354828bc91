schema: 1
totals:
  cycles: 7312
  dram_read_bytes: 49110
  dram_write_bytes: 834
  energy_uj: 11.3529694
  load_cycles: 9749
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 98, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.700218726}
  - {name: stem.conv, cycles: 1266, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.534567452}
  - {name: pool, cycles: 202, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.121648952}
  - {name: block1.first.conv, cycles: 1180, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.927554246}
  - {name: block1.second.conv, cycles: 1225, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.95175558}
  - {name: block1.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0666200251}
  - {name: down.conv, cycles: 396, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.08335873}
  - {name: block2.first.conv, cycles: 592, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.01747516}
  - {name: block2.second.conv, cycles: 592, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.01747516}
  - {name: block2.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0343600581}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1640, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.88863164}
  - {name: fc.dequantize, cycles: 11, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.00930365018}
