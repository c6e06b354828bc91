schema: 1
totals:
  cycles: 8691
  dram_read_bytes: 34372
  dram_write_bytes: 834
  energy_uj: 9.24475628
  load_cycles: 53324
  weight_bytes: 27170
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869}
  - {name: stem.conv, cycles: 1233, dram_read_bytes: 1326, dram_write_bytes: 0, energy_uj: 0.709602694}
  - {name: pool, cycles: 448, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.336961867}
  - {name: block1.first.conv, cycles: 1235, dram_read_bytes: 1600, dram_write_bytes: 0, energy_uj: 0.775891693}
  - {name: block1.second.conv, cycles: 1237, dram_read_bytes: 3040, dram_write_bytes: 0, energy_uj: 0.996489382}
  - {name: block1.add, cycles: 59, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.149140671}
  - {name: down.conv, cycles: 595, dram_read_bytes: 3200, dram_write_bytes: 0, energy_uj: 0.785160018}
  - {name: block2.first.conv, cycles: 622, dram_read_bytes: 6080, dram_write_bytes: 0, energy_uj: 1.38643424}
  - {name: block2.second.conv, cycles: 609, dram_read_bytes: 6080, dram_write_bytes: 0, energy_uj: 1.36534588}
  - {name: block2.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0760403993}
  - {name: flatten, cycles: 127, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0460332573}
  - {name: fc, cycles: 1915, dram_read_bytes: 9900, dram_write_bytes: 10, energy_uj: 1.87628717}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135}
