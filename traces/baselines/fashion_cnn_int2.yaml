schema: 1
totals:
  cycles: 7950
  dram_read_bytes: 16500
  dram_write_bytes: 824
  energy_uj: 5.5256945
  load_cycles: 32359
  weight_bytes: 10868
  area_mm2: 2.600861
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720116363}
  - {name: stem.conv, cycles: 1427, dram_read_bytes: 1152, dram_write_bytes: 0, energy_uj: 0.509640656}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329296795}
  - {name: block1.first.conv, cycles: 1187, dram_read_bytes: 736, dram_write_bytes: 0, energy_uj: 0.566983753}
  - {name: block1.second.conv, cycles: 1225, dram_read_bytes: 736, dram_write_bytes: 0, energy_uj: 0.568466244}
  - {name: block1.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0666656443}
  - {name: down.conv, cycles: 423, dram_read_bytes: 1472, dram_write_bytes: 0, energy_uj: 0.440429335}
  - {name: block2.first.conv, cycles: 609, dram_read_bytes: 2624, dram_write_bytes: 0, energy_uj: 0.730007009}
  - {name: block2.second.conv, cycles: 609, dram_read_bytes: 2624, dram_write_bytes: 0, energy_uj: 0.730007009}
  - {name: block2.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0344056773}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1714, dram_read_bytes: 4020, dram_write_bytes: 40, energy_uj: 0.829676018}
