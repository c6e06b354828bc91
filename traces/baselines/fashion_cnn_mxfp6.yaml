schema: 1
totals:
  cycles: 9344
  dram_read_bytes: 42964
  dram_write_bytes: 834
  energy_uj: 11.1357366
  load_cycles: 49317
  weight_bytes: 34390
  area_mm2: 2.692915
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.72059581}
  - {name: stem.conv, cycles: 1310, dram_read_bytes: 1876, dram_write_bytes: 0, energy_uj: 0.860914435}
  - {name: pool, cycles: 448, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.337952059}
  - {name: block1.first.conv, cycles: 1235, dram_read_bytes: 2096, dram_write_bytes: 0, energy_uj: 0.911331365}
  - {name: block1.second.conv, cycles: 1237, dram_read_bytes: 3968, dram_write_bytes: 0, energy_uj: 1.21078624}
  - {name: block1.add, cycles: 59, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.149271076}
  - {name: down.conv, cycles: 697, dram_read_bytes: 4192, dram_write_bytes: 0, energy_uj: 0.986355805}
  - {name: block2.first.conv, cycles: 808, dram_read_bytes: 7648, dram_write_bytes: 0, energy_uj: 1.7516297}
  - {name: block2.second.conv, cycles: 794, dram_read_bytes: 7648, dram_write_bytes: 0, energy_uj: 1.73047221}
  - {name: block2.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0761906963}
  - {name: flatten, cycles: 127, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.046313959}
  - {name: fc, cycles: 2018, dram_read_bytes: 12390, dram_write_bytes: 10, energy_uj: 2.33198188}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0219413597}
