schema: 1
totals:
  cycles: 10663
  dram_read_bytes: 48942
  dram_write_bytes: 834
  energy_uj: 12.0780897
  load_cycles: 54129
  weight_bytes: 43472
  area_mm2: 2.497109
layers:
  - {name: input.quantize, cycles: 506, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.723229802}
  - {name: stem.conv, cycles: 1549, dram_read_bytes: 1088, dram_write_bytes: 0, energy_uj: 0.679544904}
  - {name: pool, cycles: 544, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.340232079}
  - {name: block1.first.conv, cycles: 1396, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.975971164}
  - {name: block1.second.conv, cycles: 1371, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.933850792}
  - {name: block1.add, cycles: 129, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.151719752}
  - {name: down.conv, cycles: 694, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.11482496}
  - {name: block2.first.conv, cycles: 1018, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.06143338}
  - {name: block2.second.conv, cycles: 1005, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.04035446}
  - {name: block2.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0759909741}
  - {name: flatten, cycles: 122, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0457536654}
  - {name: fc, cycles: 2122, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.91361872}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0215651042}
