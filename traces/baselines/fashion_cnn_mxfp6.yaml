schema: 1
totals:
  cycles: 8469
  dram_read_bytes: 40654
  dram_write_bytes: 834
  energy_uj: 10.3541245
  load_cycles: 47334
  weight_bytes: 34390
  area_mm2: 2.692915
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.72059581}
  - {name: stem.conv, cycles: 1438, dram_read_bytes: 1432, dram_write_bytes: 0, energy_uj: 0.601425393}
  - {name: pool, cycles: 74, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.322844805}
  - {name: block1.first.conv, cycles: 1334, dram_read_bytes: 2096, dram_write_bytes: 0, energy_uj: 0.913334183}
  - {name: block1.second.conv, cycles: 1168, dram_read_bytes: 2096, dram_write_bytes: 0, energy_uj: 0.887034927}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 529, dram_read_bytes: 4192, dram_write_bytes: 0, energy_uj: 0.988604915}
  - {name: block2.first.conv, cycles: 761, dram_read_bytes: 7648, dram_write_bytes: 0, energy_uj: 1.74573887}
  - {name: block2.second.conv, cycles: 785, dram_read_bytes: 7648, dram_write_bytes: 0, energy_uj: 1.74670832}
  - {name: block2.add, cycles: 34, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0336333536}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1803, dram_read_bytes: 12396, dram_write_bytes: 10, energy_uj: 2.30774262}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0219413597}
