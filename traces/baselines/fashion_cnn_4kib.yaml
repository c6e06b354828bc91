schema: 1
totals:
  cycles: 34354
  dram_read_bytes: 184182
  dram_write_bytes: 22786
  energy_uj: 46.3475412
  load_cycles: 57004
  weight_bytes: 43472
  area_mm2: 1.524965
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.668967734}
  - {name: stem.conv, cycles: 1776, dram_read_bytes: 1256, dram_write_bytes: 12544, energy_uj: 2.4666336}
  - {name: pool, cycles: 1778, dram_read_bytes: 12544, dram_write_bytes: 3136, energy_uj: 2.6430454}
  - {name: block1.first.conv, cycles: 2361, dram_read_bytes: 7072, dram_write_bytes: 3136, energy_uj: 2.04050899}
  - {name: block1.second.conv, cycles: 5411, dram_read_bytes: 23072, dram_write_bytes: 0, energy_uj: 7.00933801}
  - {name: block1.add, cycles: 850, dram_read_bytes: 3136, dram_write_bytes: 0, energy_uj: 0.547594657}
  - {name: down.conv, cycles: 4450, dram_read_bytes: 34496, dram_write_bytes: 1568, energy_uj: 6.18491214}
  - {name: block2.first.conv, cycles: 6167, dram_read_bytes: 42400, dram_write_bytes: 0, energy_uj: 9.43864753}
  - {name: block2.second.conv, cycles: 7271, dram_read_bytes: 38144, dram_write_bytes: 0, energy_uj: 6.69546364}
  - {name: block2.add, cycles: 89, dram_read_bytes: 1568, dram_write_bytes: 1568, energy_uj: 1.03267347}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 3658, dram_read_bytes: 17348, dram_write_bytes: 10, energy_uj: 7.60078613}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0189699404}
