schema: 1
totals:
  cycles: 42677
  dram_read_bytes: 56358
  dram_write_bytes: 834
  energy_uj: 14.5014881
  load_cycles: 71777
  weight_bytes: 43472
  area_mm2: 0.581681
layers:
  - {name: input.quantize, cycles: 491, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.700949703}
  - {name: stem.conv, cycles: 3528, dram_read_bytes: 1592, dram_write_bytes: 0, energy_uj: 0.762550672}
  - {name: pool, cycles: 1731, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.210990576}
  - {name: block1.first.conv, cycles: 7266, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.26359898}
  - {name: block1.second.conv, cycles: 7310, dram_read_bytes: 9376, dram_write_bytes: 0, energy_uj: 2.43175789}
  - {name: block1.add, cycles: 45, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0794451505}
  - {name: down.conv, cycles: 3832, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.32868379}
  - {name: block2.first.conv, cycles: 7297, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.40127942}
  - {name: block2.second.conv, cycles: 7306, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.42708352}
  - {name: block2.add, cycles: 41, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0401261164}
  - {name: flatten, cycles: 281, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0277636246}
  - {name: fc, cycles: 3465, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.80937939}
  - {name: fc.dequantize, cycles: 84, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0178792276}
