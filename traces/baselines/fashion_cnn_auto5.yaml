schema: 1
totals:
  cycles: 8257
  dram_read_bytes: 32804
  dram_write_bytes: 824
  energy_uj: 8.66618009
  load_cycles: 41117
  weight_bytes: 27170
  area_mm2: 2.600861
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720116363}
  - {name: stem.conv, cycles: 1433, dram_read_bytes: 1208, dram_write_bytes: 0, energy_uj: 0.523267172}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329296795}
  - {name: block1.first.conv, cycles: 1187, dram_read_bytes: 1600, dram_write_bytes: 0, energy_uj: 0.750669253}
  - {name: block1.second.conv, cycles: 1168, dram_read_bytes: 1600, dram_write_bytes: 0, energy_uj: 0.749928008}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 529, dram_read_bytes: 3200, dram_write_bytes: 0, energy_uj: 0.786545699}
  - {name: block2.first.conv, cycles: 761, dram_read_bytes: 6080, dram_write_bytes: 0, energy_uj: 1.41842811}
  - {name: block2.second.conv, cycles: 785, dram_read_bytes: 6080, dram_write_bytes: 0, energy_uj: 1.41936442}
  - {name: block2.add, cycles: 34, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0335864061}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1714, dram_read_bytes: 9900, dram_write_bytes: 40, energy_uj: 1.87045794}
