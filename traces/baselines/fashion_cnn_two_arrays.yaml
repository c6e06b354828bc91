schema: 1
totals:
  cycles: 6262
  dram_read_bytes: 49342
  dram_write_bytes: 834
  energy_uj: 11.9883553
  load_cycles: 45471
  weight_bytes: 43472
  area_mm2: 3.438293
layers:
  - {name: input.quantize, cycles: 373, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.718313994}
  - {name: stem.conv, cycles: 863, dram_read_bytes: 1488, dram_write_bytes: 0, energy_uj: 0.732734397}
  - {name: pool, cycles: 240, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.332233525}
  - {name: block1.first.conv, cycles: 718, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.937749288}
  - {name: block1.second.conv, cycles: 705, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.895894865}
  - {name: block1.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.150394905}
  - {name: down.conv, cycles: 563, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.10638502}
  - {name: block2.first.conv, cycles: 585, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.04513873}
  - {name: block2.second.conv, cycles: 589, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.02475305}
  - {name: block2.add, cycles: 38, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.07540375}
  - {name: flatten, cycles: 60, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0442784197}
  - {name: fc, cycles: 1321, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.90154792}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0235274729}
