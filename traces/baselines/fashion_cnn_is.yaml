schema: 1
totals:
  cycles: 8470
  dram_read_bytes: 48988
  dram_write_bytes: 824
  energy_uj: 11.9962771
  load_cycles: 33832
  weight_bytes: 43472
  area_mm2: 2.637725
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720339758}
  - {name: stem.conv, cycles: 1356, dram_read_bytes: 1144, dram_write_bytes: 0, energy_uj: 0.551179419}
  - {name: pool, cycles: 73, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.322743979}
  - {name: block1.first.conv, cycles: 1432, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.05199171}
  - {name: block1.second.conv, cycles: 1326, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.03308917}
  - {name: block1.add, cycles: 48, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.066419096}
  - {name: down.conv, cycles: 498, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.11819948}
  - {name: block2.first.conv, cycles: 776, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.094914}
  - {name: block2.second.conv, cycles: 800, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.09586358}
  - {name: block2.add, cycles: 34, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0336052067}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1723, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 2.90793172}
