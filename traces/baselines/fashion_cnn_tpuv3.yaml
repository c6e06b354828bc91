schema: 1
totals:
  cycles: 16580
  dram_read_bytes: 80292
  dram_write_bytes: 27480
  energy_uj: 51.1077389
  load_cycles: 32973
  weight_bytes: 43472
  area_mm2: 116.701189
layers:
  - {name: input.quantize, cycles: 1122, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 2.62486512}
  - {name: stem.conv, cycles: 2116, dram_read_bytes: 1088, dram_write_bytes: 12544, energy_uj: 6.32613004}
  - {name: pool, cycles: 1225, dram_read_bytes: 12544, dram_write_bytes: 3136, energy_uj: 4.41448409}
  - {name: block1.first.conv, cycles: 1883, dram_read_bytes: 5600, dram_write_bytes: 3136, energy_uj: 6.07312611}
  - {name: block1.second.conv, cycles: 1825, dram_read_bytes: 5600, dram_write_bytes: 0, energy_uj: 5.68272262}
  - {name: block1.add, cycles: 68, dram_read_bytes: 3136, dram_write_bytes: 3136, energy_uj: 1.12033328}
  - {name: down.conv, cycles: 1735, dram_read_bytes: 8064, dram_write_bytes: 1568, energy_uj: 4.83534882}
  - {name: block2.first.conv, cycles: 1957, dram_read_bytes: 11104, dram_write_bytes: 1568, energy_uj: 6.15035582}
  - {name: block2.second.conv, cycles: 1907, dram_read_bytes: 11104, dram_write_bytes: 0, energy_uj: 5.91604676}
  - {name: block2.add, cycles: 58, dram_read_bytes: 1568, dram_write_bytes: 1568, energy_uj: 0.60486071}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 2684, dram_read_bytes: 17348, dram_write_bytes: 40, energy_uj: 7.35946557}
