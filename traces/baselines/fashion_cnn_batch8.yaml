schema: 1
totals:
  cycles: 44567
  dram_read_bytes: 102244
  dram_write_bytes: 6672
  energy_uj: 44.1975359
  load_cycles: 45577
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 1805, dram_read_bytes: 25088, dram_write_bytes: 6272, energy_uj: 5.66153513}
  - {name: stem.conv, cycles: 8123, dram_read_bytes: 7024, dram_write_bytes: 0, energy_uj: 5.04662897}
  - {name: pool, cycles: 3311, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 2.68527084}
  - {name: block1.first.conv, cycles: 8529, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 4.71709894}
  - {name: block1.second.conv, cycles: 8480, dram_read_bytes: 9376, dram_write_bytes: 0, energy_uj: 5.56125471}
  - {name: block1.add, cycles: 251, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.18468682}
  - {name: down.conv, cycles: 2729, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 2.81880006}
  - {name: block2.first.conv, cycles: 3961, dram_read_bytes: 27968, dram_write_bytes: 0, energy_uj: 7.85184083}
  - {name: block2.second.conv, cycles: 3965, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 4.44501276}
  - {name: block2.add, cycles: 129, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.592477052}
  - {name: flatten, cycles: 932, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.365058646}
  - {name: fc, cycles: 2192, dram_read_bytes: 15780, dram_write_bytes: 80, energy_uj: 3.18809277}
  - {name: fc.dequantize, cycles: 160, dram_read_bytes: 80, dram_write_bytes: 320, energy_uj: 0.0797784116}
