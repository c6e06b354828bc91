schema: 1
totals:
  cycles: 7950
  dram_read_bytes: 16500
  dram_write_bytes: 824
  energy_uj: 5.53009053
  load_cycles: 32359
  weight_bytes: 10868
  area_mm2: 2.637725
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720339758}
  - {name: stem.conv, cycles: 1427, dram_read_bytes: 1152, dram_write_bytes: 0, energy_uj: 0.51042973}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329430612}
  - {name: block1.first.conv, cycles: 1187, dram_read_bytes: 736, dram_write_bytes: 0, energy_uj: 0.567640116}
  - {name: block1.second.conv, cycles: 1225, dram_read_bytes: 736, dram_write_bytes: 0, energy_uj: 0.56914362}
  - {name: block1.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0666960571}
  - {name: down.conv, cycles: 423, dram_read_bytes: 1472, dram_write_bytes: 0, energy_uj: 0.440663237}
  - {name: block2.first.conv, cycles: 609, dram_read_bytes: 2624, dram_write_bytes: 0, energy_uj: 0.730343762}
  - {name: block2.second.conv, cycles: 609, dram_read_bytes: 2624, dram_write_bytes: 0, energy_uj: 0.730343762}
  - {name: block2.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0344360901}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1714, dram_read_bytes: 4020, dram_write_bytes: 40, energy_uj: 0.830623791}
