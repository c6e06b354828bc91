schema: 1
totals:
  cycles: 9296
  dram_read_bytes: 48942
  dram_write_bytes: 834
  energy_uj: 12.0179632
  load_cycles: 45814
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869}
  - {name: stem.conv, cycles: 1485, dram_read_bytes: 1088, dram_write_bytes: 0, energy_uj: 0.678227037}
  - {name: pool, cycles: 448, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.336961867}
  - {name: block1.first.conv, cycles: 1235, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.970838293}
  - {name: block1.second.conv, cycles: 1210, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.92869975}
  - {name: block1.add, cycles: 129, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.151813514}
  - {name: down.conv, cycles: 668, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.11433661}
  - {name: block2.first.conv, cycles: 729, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.04329828}
  - {name: block2.second.conv, cycles: 609, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.01812428}
  - {name: block2.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0760403993}
  - {name: flatten, cycles: 127, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0460332573}
  - {name: fc, cycles: 2045, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.91222094}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135}
