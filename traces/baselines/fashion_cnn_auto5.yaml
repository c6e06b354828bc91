schema: 1
totals:
  cycles: 8109
  dram_read_bytes: 32804
  dram_write_bytes: 824
  energy_uj: 8.58970005
  load_cycles: 41117
  weight_bytes: 27170
  area_mm2: 2.600861
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720116363}
  - {name: stem.conv, cycles: 1433, dram_read_bytes: 1208, dram_write_bytes: 0, energy_uj: 0.523267172}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329296795}
  - {name: block1.first.conv, cycles: 1187, dram_read_bytes: 1600, dram_write_bytes: 0, energy_uj: 0.750669253}
  - {name: block1.second.conv, cycles: 1225, dram_read_bytes: 1600, dram_write_bytes: 0, energy_uj: 0.752151744}
  - {name: block1.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0666656443}
  - {name: down.conv, cycles: 423, dram_read_bytes: 3200, dram_write_bytes: 0, energy_uj: 0.758351336}
  - {name: block2.first.conv, cycles: 609, dram_read_bytes: 6080, dram_write_bytes: 0, energy_uj: 1.36585101}
  - {name: block2.second.conv, cycles: 790, dram_read_bytes: 6080, dram_write_bytes: 0, energy_uj: 1.41955948}
  - {name: block2.add, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0333133157}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1714, dram_read_bytes: 9900, dram_write_bytes: 40, energy_uj: 1.87045794}
