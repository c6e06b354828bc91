schema: 1
totals:
  cycles: 9763
  dram_read_bytes: 51646
  dram_write_bytes: 834
  energy_uj: 12.8903146
  load_cycles: 46713
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869}
  - {name: stem.conv, cycles: 1236, dram_read_bytes: 1488, dram_write_bytes: 0, energy_uj: 0.775538382}
  - {name: pool, cycles: 448, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.336961867}
  - {name: block1.first.conv, cycles: 1359, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.06634584}
  - {name: block1.second.conv, cycles: 1345, dram_read_bytes: 4768, dram_write_bytes: 0, energy_uj: 1.4238144}
  - {name: block1.add, cycles: 59, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.149140671}
  - {name: down.conv, cycles: 743, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.14745797}
  - {name: block2.first.conv, cycles: 911, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.11860287}
  - {name: block2.second.conv, cycles: 897, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.09747632}
  - {name: block2.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0760403993}
  - {name: flatten, cycles: 127, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0460332573}
  - {name: fc, cycles: 2027, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.91153364}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135}
