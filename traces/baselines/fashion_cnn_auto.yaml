schema: 1
totals:
  cycles: 7975
  dram_read_bytes: 49212
  dram_write_bytes: 824
  energy_uj: 11.7250511
  load_cycles: 33832
  weight_bytes: 43472
  area_mm2: 2.600861
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720116363}
  - {name: stem.conv, cycles: 1366, dram_read_bytes: 1368, dram_write_bytes: 0, energy_uj: 0.610713196}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329296795}
  - {name: block1.first.conv, cycles: 1152, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.962847702}
  - {name: block1.second.conv, cycles: 1168, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.950547908}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 448, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.08976145}
  - {name: block2.first.conv, cycles: 712, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.02926807}
  - {name: block2.second.conv, cycles: 736, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.03020438}
  - {name: block2.add, cycles: 34, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0335864061}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1713, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 2.90418884}
