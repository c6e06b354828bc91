schema: 1
totals:
  cycles: 8485
  dram_read_bytes: 32814
  dram_write_bytes: 834
  energy_uj: 8.67869349
  load_cycles: 53224
  weight_bytes: 27170
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869}
  - {name: stem.conv, cycles: 1433, dram_read_bytes: 1208, dram_write_bytes: 0, energy_uj: 0.522078584}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329096071}
  - {name: block1.first.conv, cycles: 1187, dram_read_bytes: 1600, dram_write_bytes: 0, energy_uj: 0.749684708}
  - {name: block1.second.conv, cycles: 1168, dram_read_bytes: 1600, dram_write_bytes: 0, energy_uj: 0.748959222}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 529, dram_read_bytes: 3200, dram_write_bytes: 0, energy_uj: 0.786106926}
  - {name: block2.first.conv, cycles: 761, dram_read_bytes: 6080, dram_write_bytes: 0, energy_uj: 1.4177969}
  - {name: block2.second.conv, cycles: 785, dram_read_bytes: 6080, dram_write_bytes: 0, energy_uj: 1.41871331}
  - {name: block2.add, cycles: 34, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0335582051}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1803, dram_read_bytes: 9900, dram_write_bytes: 10, energy_uj: 1.86681063}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135}
