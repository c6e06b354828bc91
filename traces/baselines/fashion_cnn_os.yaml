schema: 1
totals:
  cycles: 7996
  dram_read_bytes: 49212
  dram_write_bytes: 824
  energy_uj: 11.7432158
  load_cycles: 33832
  weight_bytes: 43472
  area_mm2: 2.637725
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720339758}
  - {name: stem.conv, cycles: 1366, dram_read_bytes: 1368, dram_write_bytes: 0, energy_uj: 0.611468539}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329430612}
  - {name: block1.first.conv, cycles: 1202, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.965463006}
  - {name: block1.second.conv, cycles: 1153, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.963524278}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 412, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.08858481}
  - {name: block2.first.conv, cycles: 736, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.03061136}
  - {name: block2.second.conv, cycles: 741, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.03080919}
  - {name: block2.add, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0333282456}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1713, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 2.90513606}
