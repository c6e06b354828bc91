schema: 1
totals:
  cycles: 29309
  dram_read_bytes: 151276
  dram_write_bytes: 25912
  energy_uj: 41.5410633
  load_cycles: 51063
  weight_bytes: 43472
  area_mm2: 1.580261
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.669381228}
  - {name: stem.conv, cycles: 1776, dram_read_bytes: 1256, dram_write_bytes: 12544, energy_uj: 2.46810668}
  - {name: pool, cycles: 1778, dram_read_bytes: 12544, dram_write_bytes: 3136, energy_uj: 2.64452015}
  - {name: block1.first.conv, cycles: 2361, dram_read_bytes: 7072, dram_write_bytes: 3136, energy_uj: 2.0424673}
  - {name: block1.second.conv, cycles: 3772, dram_read_bytes: 10656, dram_write_bytes: 0, energy_uj: 2.09825355}
  - {name: block1.add, cycles: 176, dram_read_bytes: 3136, dram_write_bytes: 3136, energy_uj: 4.10384718}
  - {name: down.conv, cycles: 1867, dram_read_bytes: 14016, dram_write_bytes: 1568, energy_uj: 2.72761655}
  - {name: block2.first.conv, cycles: 6154, dram_read_bytes: 42400, dram_write_bytes: 0, energy_uj: 9.44345454}
  - {name: block2.second.conv, cycles: 7271, dram_read_bytes: 38144, dram_write_bytes: 0, energy_uj: 6.7014945}
  - {name: block2.add, cycles: 89, dram_read_bytes: 1568, dram_write_bytes: 1568, energy_uj: 1.03274729}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 3661, dram_read_bytes: 17348, dram_write_bytes: 40, energy_uj: 7.60917436}
