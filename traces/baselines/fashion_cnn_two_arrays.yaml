schema: 1
totals:
  cycles: 5551
  dram_read_bytes: 49110
  dram_write_bytes: 834
  energy_uj: 11.6945055
  load_cycles: 45602
  weight_bytes: 43472
  area_mm2: 3.438293
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.725112801}
  - {name: stem.conv, cycles: 1046, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.525703728}
  - {name: pool, cycles: 37, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.321763922}
  - {name: block1.first.conv, cycles: 815, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.946534205}
  - {name: block1.second.conv, cycles: 678, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.916985435}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 401, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.11284359}
  - {name: block2.first.conv, cycles: 499, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.06927996}
  - {name: block2.second.conv, cycles: 529, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.07082719}
  - {name: block2.add, cycles: 20, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0332914549}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 983, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.88411578}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0235274729}
