schema: 1
totals:
  cycles: 6291
  dram_read_bytes: 49342
  dram_write_bytes: 834
  energy_uj: 11.995051
  load_cycles: 38657
  weight_bytes: 43472
  area_mm2: 3.438293
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.725112801}
  - {name: stem.conv, cycles: 863, dram_read_bytes: 1488, dram_write_bytes: 0, energy_uj: 0.732734397}
  - {name: pool, cycles: 237, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.332078801}
  - {name: block1.first.conv, cycles: 719, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.937800863}
  - {name: block1.second.conv, cycles: 705, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.895894865}
  - {name: block1.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.150394905}
  - {name: down.conv, cycles: 563, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.10638502}
  - {name: block2.first.conv, cycles: 585, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.04513873}
  - {name: block2.second.conv, cycles: 589, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.02475305}
  - {name: block2.add, cycles: 38, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.07540375}
  - {name: flatten, cycles: 61, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0443299941}
  - {name: fc, cycles: 1320, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.90149635}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0235274729}
