schema: 1
totals:
  cycles: 21831
  dram_read_bytes: 96086
  dram_write_bytes: 29058
  energy_uj: 32.6456174
  load_cycles: 57387
  weight_bytes: 43472
  area_mm2: 1.524965
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.668967734}
  - {name: stem.conv, cycles: 1776, dram_read_bytes: 1256, dram_write_bytes: 12544, energy_uj: 2.4666336}
  - {name: pool, cycles: 1759, dram_read_bytes: 12544, dram_write_bytes: 3136, energy_uj: 2.64261079}
  - {name: block1.first.conv, cycles: 2374, dram_read_bytes: 7072, dram_write_bytes: 3136, energy_uj: 2.04080636}
  - {name: block1.second.conv, cycles: 3784, dram_read_bytes: 10656, dram_write_bytes: 0, energy_uj: 2.09539939}
  - {name: block1.add, cycles: 134, dram_read_bytes: 3136, dram_write_bytes: 3136, energy_uj: 4.10274047}
  - {name: down.conv, cycles: 2030, dram_read_bytes: 14016, dram_write_bytes: 1568, energy_uj: 2.72979653}
  - {name: block2.first.conv, cycles: 2686, dram_read_bytes: 11104, dram_write_bytes: 1568, energy_uj: 6.22481243}
  - {name: block2.second.conv, cycles: 3759, dram_read_bytes: 12672, dram_write_bytes: 0, energy_uj: 4.83509521}
  - {name: block2.add, cycles: 158, dram_read_bytes: 1568, dram_write_bytes: 1568, energy_uj: 1.03425181}
  - {name: flatten, cycles: 420, dram_read_bytes: 1568, dram_write_bytes: 1568, energy_uj: 0.847515138}
  - {name: fc, cycles: 2408, dram_read_bytes: 17348, dram_write_bytes: 10, energy_uj: 2.93801803}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0189699404}
