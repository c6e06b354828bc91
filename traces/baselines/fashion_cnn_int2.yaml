schema: 1
totals:
  cycles: 8097
  dram_read_bytes: 16500
  dram_write_bytes: 824
  energy_uj: 5.56809573
  load_cycles: 32359
  weight_bytes: 10868
  area_mm2: 2.600861
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720116363}
  - {name: stem.conv, cycles: 1427, dram_read_bytes: 1152, dram_write_bytes: 0, energy_uj: 0.509640656}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329296795}
  - {name: block1.first.conv, cycles: 1187, dram_read_bytes: 736, dram_write_bytes: 0, energy_uj: 0.566983753}
  - {name: block1.second.conv, cycles: 1168, dram_read_bytes: 736, dram_write_bytes: 0, energy_uj: 0.566242507}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 529, dram_read_bytes: 1472, dram_write_bytes: 0, energy_uj: 0.457277099}
  - {name: block2.first.conv, cycles: 609, dram_read_bytes: 2624, dram_write_bytes: 0, energy_uj: 0.730007009}
  - {name: block2.second.conv, cycles: 790, dram_read_bytes: 2624, dram_write_bytes: 0, energy_uj: 0.76102228}
  - {name: block2.add, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0333133157}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1714, dram_read_bytes: 4020, dram_write_bytes: 40, energy_uj: 0.829676018}
