schema: 1
totals:
  cycles: 7209
  dram_read_bytes: 48932
  dram_write_bytes: 824
  energy_uj: 4.67461149
  load_cycles: 7648
  weight_bytes: 43472
  area_mm2: 4.4333308
layers:
  - {name: input.quantize, cycles: 235, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.237419926}
  - {name: stem.conv, cycles: 1300, dram_read_bytes: 1088, dram_write_bytes: 0, energy_uj: 0.459581304}
  - {name: pool, cycles: 62, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0530299724}
  - {name: block1.first.conv, cycles: 799, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.443519922}
  - {name: block1.second.conv, cycles: 799, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.443519922}
  - {name: block1.add, cycles: 19, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0268343586}
  - {name: down.conv, cycles: 578, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 0.425120949}
  - {name: block2.first.conv, cycles: 705, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 0.713785568}
  - {name: block2.second.conv, cycles: 705, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 0.713785568}
  - {name: block2.add, cycles: 13, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0140378456}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1994, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 1.14397616}
