schema: 1
totals:
  cycles: 8263
  dram_read_bytes: 49100
  dram_write_bytes: 824
  energy_uj: 11.8152684
  load_cycles: 33832
  weight_bytes: 43472
  area_mm2: 2.600861
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720116363}
  - {name: stem.conv, cycles: 1438, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.546227745}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329296795}
  - {name: block1.first.conv, cycles: 1188, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.951328166}
  - {name: block1.second.conv, cycles: 1168, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.950547908}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 529, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.1242815}
  - {name: block2.first.conv, cycles: 761, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.09389971}
  - {name: block2.second.conv, cycles: 785, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.09483602}
  - {name: block2.add, cycles: 34, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0335864061}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1714, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 2.90662785}
