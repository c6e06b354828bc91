schema: 1
totals:
  cycles: 8399
  dram_read_bytes: 49110
  dram_write_bytes: 834
  energy_uj: 11.8312304
  load_cycles: 33832
  weight_bytes: 43472
  area_mm2: 2.600861
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720037963}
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
  - {name: fc, cycles: 1711, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.90088683}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0217814271}
