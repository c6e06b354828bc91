schema: 1
totals:
  cycles: 7462
  dram_read_bytes: 48998
  dram_write_bytes: 834
  energy_uj: 11.9753279
  load_cycles: 9749
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 87, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.699798707}
  - {name: stem.conv, cycles: 1176, dram_read_bytes: 1144, dram_write_bytes: 0, energy_uj: 0.672774483}
  - {name: pool, cycles: 398, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.335052693}
  - {name: block1.first.conv, cycles: 1180, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.968738202}
  - {name: block1.second.conv, cycles: 1225, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.95175558}
  - {name: block1.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.148987937}
  - {name: down.conv, cycles: 396, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.10395071}
  - {name: block2.first.conv, cycles: 592, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.03806714}
  - {name: block2.second.conv, cycles: 592, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.01747516}
  - {name: block2.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0755440141}
  - {name: flatten, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0652480251}
  - {name: fc, cycles: 1640, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.88863164}
  - {name: fc.dequantize, cycles: 11, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.00930365018}
