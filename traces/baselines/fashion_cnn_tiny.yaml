schema: 1
totals:
  cycles: 40692
  dram_read_bytes: 49334
  dram_write_bytes: 834
  energy_uj: 13.1628482
  load_cycles: 65211
  weight_bytes: 43472
  area_mm2: 0.581681
layers:
  - {name: input.quantize, cycles: 491, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.700949703}
  - {name: stem.conv, cycles: 3540, dram_read_bytes: 1480, dram_write_bytes: 0, energy_uj: 0.652852676}
  - {name: pool, cycles: 327, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.180365071}
  - {name: block1.first.conv, cycles: 7188, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.25008708}
  - {name: block1.second.conv, cycles: 7268, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.24200845}
  - {name: block1.add, cycles: 45, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0794451505}
  - {name: down.conv, cycles: 3810, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.25849996}
  - {name: block2.first.conv, cycles: 7297, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.40127942}
  - {name: block2.second.conv, cycles: 7219, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.49538643}
  - {name: block2.add, cycles: 51, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0403442468}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 3372, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.84375078}
  - {name: fc.dequantize, cycles: 84, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0178792276}
