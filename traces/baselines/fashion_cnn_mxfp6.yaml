schema: 1
totals:
  cycles: 9136
  dram_read_bytes: 42964
  dram_write_bytes: 834
  energy_uj: 11.4899912
  load_cycles: 46837
  weight_bytes: 34390
  area_mm2: 2.692915
layers:
  - {name: input.quantize, cycles: 373, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.714143604}
  - {name: stem.conv, cycles: 1305, dram_read_bytes: 1876, dram_write_bytes: 0, energy_uj: 1.26891247}
  - {name: pool, cycles: 466, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.338679146}
  - {name: block1.first.conv, cycles: 1235, dram_read_bytes: 2096, dram_write_bytes: 0, energy_uj: 0.911331365}
  - {name: block1.second.conv, cycles: 1236, dram_read_bytes: 3968, dram_write_bytes: 0, energy_uj: 1.21074585}
  - {name: block1.add, cycles: 59, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.149271076}
  - {name: down.conv, cycles: 696, dram_read_bytes: 4192, dram_write_bytes: 0, energy_uj: 0.986315411}
  - {name: block2.first.conv, cycles: 715, dram_read_bytes: 7648, dram_write_bytes: 0, energy_uj: 1.72770135}
  - {name: block2.second.conv, cycles: 702, dram_read_bytes: 7648, dram_write_bytes: 0, energy_uj: 1.70658425}
  - {name: block2.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0761906963}
  - {name: flatten, cycles: 122, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0461119904}
  - {name: fc, cycles: 2020, dram_read_bytes: 12390, dram_write_bytes: 10, energy_uj: 2.33206267}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0219413597}
