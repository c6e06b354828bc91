schema: 1
totals:
  cycles: 7674
  dram_read_bytes: 49100
  dram_write_bytes: 824
  energy_uj: 15.7668552
  load_cycles: 19884
  weight_bytes: 43472
  area_mm2: 2.637797
layers:
  - {name: input.quantize, cycles: 241, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 1.06749078}
  - {name: stem.conv, cycles: 1386, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.680166973}
  - {name: pool, cycles: 225, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.328758235}
  - {name: block1.first.conv, cycles: 1178, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.1595907}
  - {name: block1.second.conv, cycles: 1225, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.16145034}
  - {name: block1.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0666961165}
  - {name: down.conv, cycles: 410, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.48486052}
  - {name: block2.first.conv, cycles: 601, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.79345028}
  - {name: block2.second.conv, cycles: 601, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.79345028}
  - {name: block2.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0344361495}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1697, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 4.19650484}
