schema: 1
totals:
  cycles: 8491
  dram_read_bytes: 49110
  dram_write_bytes: 834
  energy_uj: 11.8277768
  load_cycles: 45718
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869}
  - {name: stem.conv, cycles: 1438, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.54503501}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329096071}
  - {name: block1.first.conv, cycles: 1188, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.950342791}
  - {name: block1.second.conv, cycles: 1168, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.949579122}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 529, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.12384273}
  - {name: block2.first.conv, cycles: 761, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.0932685}
  - {name: block2.second.conv, cycles: 785, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.09418491}
  - {name: block2.add, cycles: 34, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0335582051}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1803, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.90298054}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135}
