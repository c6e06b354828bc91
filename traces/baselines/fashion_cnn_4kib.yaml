schema: 1
totals:
  cycles: 34218
  dram_read_bytes: 184172
  dram_write_bytes: 22776
  energy_uj: 46.3623831
  load_cycles: 53685
  weight_bytes: 43472
  area_mm2: 1.580261
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.669381228}
  - {name: stem.conv, cycles: 1776, dram_read_bytes: 1256, dram_write_bytes: 12544, energy_uj: 2.46810668}
  - {name: pool, cycles: 1778, dram_read_bytes: 12544, dram_write_bytes: 3136, energy_uj: 2.64452015}
  - {name: block1.first.conv, cycles: 2361, dram_read_bytes: 7072, dram_write_bytes: 3136, energy_uj: 2.0424673}
  - {name: block1.second.conv, cycles: 5411, dram_read_bytes: 23072, dram_write_bytes: 0, energy_uj: 7.01382611}
  - {name: block1.add, cycles: 850, dram_read_bytes: 3136, dram_write_bytes: 0, energy_uj: 0.548299681}
  - {name: down.conv, cycles: 4450, dram_read_bytes: 34496, dram_write_bytes: 1568, energy_uj: 6.18860315}
  - {name: block2.first.conv, cycles: 6167, dram_read_bytes: 42400, dram_write_bytes: 0, energy_uj: 9.44376269}
  - {name: block2.second.conv, cycles: 7271, dram_read_bytes: 38144, dram_write_bytes: 0, energy_uj: 6.7014945}
  - {name: block2.add, cycles: 89, dram_read_bytes: 1568, dram_write_bytes: 1568, energy_uj: 1.03274729}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 3661, dram_read_bytes: 17348, dram_write_bytes: 40, energy_uj: 7.60917436}
