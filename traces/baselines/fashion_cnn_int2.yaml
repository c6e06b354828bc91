schema: 1
totals:
  cycles: 8325
  dram_read_bytes: 16510
  dram_write_bytes: 834
  energy_uj: 5.58074184
  load_cycles: 44554
  weight_bytes: 10868
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869}
  - {name: stem.conv, cycles: 1427, dram_read_bytes: 1152, dram_write_bytes: 0, energy_uj: 0.508457045}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329096071}
  - {name: block1.first.conv, cycles: 1187, dram_read_bytes: 736, dram_write_bytes: 0, energy_uj: 0.565999208}
  - {name: block1.second.conv, cycles: 1168, dram_read_bytes: 736, dram_write_bytes: 0, energy_uj: 0.565273722}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 529, dram_read_bytes: 1472, dram_write_bytes: 0, energy_uj: 0.456838325}
  - {name: block2.first.conv, cycles: 609, dram_read_bytes: 2624, dram_write_bytes: 0, energy_uj: 0.72950188}
  - {name: block2.second.conv, cycles: 790, dram_read_bytes: 2624, dram_write_bytes: 0, energy_uj: 0.760367023}
  - {name: block2.add, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0332909208}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1803, dram_read_bytes: 4020, dram_write_bytes: 10, energy_uj: 0.826028708}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135}
