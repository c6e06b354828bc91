schema: 1
totals:
  cycles: 8980
  dram_read_bytes: 54150
  dram_write_bytes: 834
  energy_uj: 13.0278662
  load_cycles: 46586
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869}
  - {name: stem.conv, cycles: 1120, dram_read_bytes: 1688, dram_write_bytes: 0, energy_uj: 0.803953689}
  - {name: pool, cycles: 448, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.336961867}
  - {name: block1.first.conv, cycles: 1212, dram_read_bytes: 4768, dram_write_bytes: 0, energy_uj: 1.39719995}
  - {name: block1.second.conv, cycles: 1201, dram_read_bytes: 4768, dram_write_bytes: 0, energy_uj: 1.35559598}
  - {name: block1.add, cycles: 59, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.149140671}
  - {name: down.conv, cycles: 705, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.119795}
  - {name: block2.first.conv, cycles: 761, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.05236015}
  - {name: block2.second.conv, cycles: 747, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.0312336}
  - {name: block2.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0760403993}
  - {name: flatten, cycles: 127, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0460332573}
  - {name: fc, cycles: 1989, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.91818267}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135}
