schema: 1
totals:
  cycles: 7975
  dram_read_bytes: 49212
  dram_write_bytes: 824
  energy_uj: 11.7294609
  load_cycles: 33832
  weight_bytes: 43472
  area_mm2: 2.637725
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720339758}
  - {name: stem.conv, cycles: 1366, dram_read_bytes: 1368, dram_write_bytes: 0, energy_uj: 0.611468539}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329430612}
  - {name: block1.first.conv, cycles: 1152, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.963484712}
  - {name: block1.second.conv, cycles: 1168, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.951193765}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 448, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.09000918}
  - {name: block2.first.conv, cycles: 712, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.02966178}
  - {name: block2.second.conv, cycles: 736, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.03061136}
  - {name: block2.add, cycles: 34, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0336052067}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1713, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 2.90513606}
