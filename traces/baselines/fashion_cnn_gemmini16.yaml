schema: 1
totals:
  cycles: 35085
  dram_read_bytes: 108380
  dram_write_bytes: 33752
  energy_uj: 40.8915504
  load_cycles: 75036
  weight_bytes: 43472
  area_mm2: 1.917869
layers:
  - {name: input.quantize, cycles: 743, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 1.03932401}
  - {name: stem.conv, cycles: 8422, dram_read_bytes: 1688, dram_write_bytes: 12544, energy_uj: 4.84020298}
  - {name: pool, cycles: 2215, dram_read_bytes: 12544, dram_write_bytes: 3136, energy_uj: 4.12987384}
  - {name: block1.first.conv, cycles: 3049, dram_read_bytes: 11104, dram_write_bytes: 3136, energy_uj: 4.26306582}
  - {name: block1.second.conv, cycles: 3049, dram_read_bytes: 11104, dram_write_bytes: 3136, energy_uj: 4.26306582}
  - {name: block1.add, cycles: 1658, dram_read_bytes: 6272, dram_write_bytes: 3136, energy_uj: 2.48354739}
  - {name: down.conv, cycles: 2702, dram_read_bytes: 12896, dram_write_bytes: 1568, energy_uj: 4.05606412}
  - {name: block2.first.conv, cycles: 3920, dram_read_bytes: 13792, dram_write_bytes: 1568, energy_uj: 4.57308633}
  - {name: block2.second.conv, cycles: 3920, dram_read_bytes: 13792, dram_write_bytes: 1568, energy_uj: 4.57308633}
  - {name: block2.add, cycles: 980, dram_read_bytes: 3136, dram_write_bytes: 1568, energy_uj: 1.24611767}
  - {name: flatten, cycles: 1518, dram_read_bytes: 1568, dram_write_bytes: 1568, energy_uj: 0.832955542}
  - {name: fc, cycles: 2909, dram_read_bytes: 17348, dram_write_bytes: 40, energy_uj: 4.5911605}
