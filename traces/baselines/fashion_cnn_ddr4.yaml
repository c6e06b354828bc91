schema: 1
totals:
  cycles: 7674
  dram_read_bytes: 49100
  dram_write_bytes: 824
  energy_uj: 15.7710986
  load_cycles: 19884
  weight_bytes: 43472
  area_mm2: 2.674661
layers:
  - {name: input.quantize, cycles: 241, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 1.06762404}
  - {name: stem.conv, cycles: 1386, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.680933375}
  - {name: pool, cycles: 225, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.328882651}
  - {name: block1.first.conv, cycles: 1178, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.16024208}
  - {name: block1.second.conv, cycles: 1225, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.16212772}
  - {name: block1.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0667265293}
  - {name: down.conv, cycles: 410, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.48508724}
  - {name: block2.first.conv, cycles: 601, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.79378261}
  - {name: block2.second.conv, cycles: 601, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.79378261}
  - {name: block2.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0344665623}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1697, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 4.19744321}
