schema: 1
totals:
  cycles: 5344
  dram_read_bytes: 49100
  dram_write_bytes: 824
  energy_uj: 11.574751
  load_cycles: 33832
  weight_bytes: 43472
  area_mm2: 3.493589
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.725526294}
  - {name: stem.conv, cycles: 1046, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.526571322}
  - {name: pool, cycles: 127, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.326510957}
  - {name: block1.first.conv, cycles: 706, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.896532024}
  - {name: block1.second.conv, cycles: 706, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.896532024}
  - {name: block1.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0674021449}
  - {name: down.conv, cycles: 312, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.07310666}
  - {name: block2.first.conv, cycles: 499, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.06969385}
  - {name: block2.second.conv, cycles: 529, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.07126596}
  - {name: block2.add, cycles: 20, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0333080437}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 940, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 2.88830173}
