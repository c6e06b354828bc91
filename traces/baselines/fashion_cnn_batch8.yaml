schema: 1
totals:
  cycles: 44104
  dram_read_bytes: 130948
  dram_write_bytes: 6672
  energy_uj: 49.5742334
  load_cycles: 46365
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 1856, dram_read_bytes: 25088, dram_write_bytes: 6272, energy_uj: 5.66868249}
  - {name: stem.conv, cycles: 7934, dram_read_bytes: 10384, dram_write_bytes: 0, energy_uj: 5.70826933}
  - {name: pool, cycles: 3294, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 2.68462173}
  - {name: block1.first.conv, cycles: 8452, dram_read_bytes: 9376, dram_write_bytes: 0, energy_uj: 6.04094522}
  - {name: block1.second.conv, cycles: 8424, dram_read_bytes: 9376, dram_write_bytes: 0, energy_uj: 5.71040443}
  - {name: block1.add, cycles: 146, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.18067755}
  - {name: down.conv, cycles: 2729, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 2.81880006}
  - {name: block2.first.conv, cycles: 3961, dram_read_bytes: 27968, dram_write_bytes: 0, energy_uj: 7.85184083}
  - {name: block2.second.conv, cycles: 3947, dram_read_bytes: 27968, dram_write_bytes: 0, energy_uj: 7.68657044}
  - {name: block2.add, cycles: 76, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.590453328}
  - {name: flatten, cycles: 933, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.36509683}
  - {name: fc, cycles: 2192, dram_read_bytes: 15780, dram_write_bytes: 80, energy_uj: 3.18809277}
  - {name: fc.dequantize, cycles: 160, dram_read_bytes: 80, dram_write_bytes: 320, energy_uj: 0.0797784116}
