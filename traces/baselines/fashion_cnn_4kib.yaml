schema: 1
totals:
  cycles: 29309
  dram_read_bytes: 151276
  dram_write_bytes: 25912
  energy_uj: 41.55727
  load_cycles: 51063
  weight_bytes: 43472
  area_mm2: 1.617125
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.669604624}
  - {name: stem.conv, cycles: 1776, dram_read_bytes: 1256, dram_write_bytes: 12544, energy_uj: 2.46908874}
  - {name: pool, cycles: 1778, dram_read_bytes: 12544, dram_write_bytes: 3136, energy_uj: 2.64550331}
  - {name: block1.first.conv, cycles: 2361, dram_read_bytes: 7072, dram_write_bytes: 3136, energy_uj: 2.04377284}
  - {name: block1.second.conv, cycles: 3772, dram_read_bytes: 10656, dram_write_bytes: 0, energy_uj: 2.10033931}
  - {name: block1.add, cycles: 176, dram_read_bytes: 3136, dram_write_bytes: 3136, energy_uj: 4.1039445}
  - {name: down.conv, cycles: 1867, dram_read_bytes: 14016, dram_write_bytes: 1568, energy_uj: 2.72864893}
  - {name: block2.first.conv, cycles: 6154, dram_read_bytes: 42400, dram_write_bytes: 0, energy_uj: 9.44685745}
  - {name: block2.second.conv, cycles: 7271, dram_read_bytes: 38144, dram_write_bytes: 0, energy_uj: 6.70551507}
  - {name: block2.add, cycles: 89, dram_read_bytes: 1568, dram_write_bytes: 1568, energy_uj: 1.03279651}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 3661, dram_read_bytes: 17348, dram_write_bytes: 40, energy_uj: 7.61119875}
