schema: 1
totals:
  cycles: 7462
  dram_read_bytes: 82374
  dram_write_bytes: 29058
  energy_uj: 21.6424427
  load_cycles: 9749
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 87, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.699798707}
  - {name: stem.conv, cycles: 1176, dram_read_bytes: 1144, dram_write_bytes: 12544, energy_uj: 2.64135057}
  - {name: pool, cycles: 398, dram_read_bytes: 12544, dram_write_bytes: 3136, energy_uj: 2.7957728}
  - {name: block1.first.conv, cycles: 1180, dram_read_bytes: 5600, dram_write_bytes: 3136, energy_uj: 1.95302625}
  - {name: block1.second.conv, cycles: 1225, dram_read_bytes: 6048, dram_write_bytes: 0, energy_uj: 1.51420589}
  - {name: block1.add, cycles: 55, dram_read_bytes: 3136, dram_write_bytes: 3136, energy_uj: 1.13327598}
  - {name: down.conv, cycles: 396, dram_read_bytes: 8064, dram_write_bytes: 1568, energy_uj: 1.84216674}
  - {name: block2.first.conv, cycles: 592, dram_read_bytes: 11104, dram_write_bytes: 1568, energy_uj: 2.53021116}
  - {name: block2.second.conv, cycles: 592, dram_read_bytes: 11104, dram_write_bytes: 0, energy_uj: 2.26354717}
  - {name: block2.add, cycles: 55, dram_read_bytes: 1568, dram_write_bytes: 1568, energy_uj: 0.567688036}
  - {name: flatten, cycles: 55, dram_read_bytes: 1568, dram_write_bytes: 1568, energy_uj: 0.557392047}
  - {name: fc, cycles: 1640, dram_read_bytes: 17348, dram_write_bytes: 10, energy_uj: 3.13470365}
  - {name: fc.dequantize, cycles: 11, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.00930365018}
