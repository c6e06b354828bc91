schema: 1
totals:
  cycles: 41694
  dram_read_bytes: 77716
  dram_write_bytes: 6592
  energy_uj: 36.8576714
  load_cycles: 34335
  weight_bytes: 43472
  area_mm2: 2.600861
layers:
  - {name: input.quantize, cycles: 1856, dram_read_bytes: 25088, dram_write_bytes: 6272, energy_uj: 5.67084913}
  - {name: stem.conv, cycles: 11218, dram_read_bytes: 7920, dram_write_bytes: 0, energy_uj: 3.97856314}
  - {name: pool, cycles: 164, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 2.56524348}
  - {name: block1.first.conv, cycles: 8364, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 4.86902411}
  - {name: block1.second.conv, cycles: 8276, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 4.38483132}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.516159472}
  - {name: down.conv, cycles: 2148, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 2.56894363}
  - {name: block2.first.conv, cycles: 3716, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 4.37597085}
  - {name: block2.second.conv, cycles: 3916, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 4.44638986}
  - {name: block2.add, cycles: 104, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.262137079}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1932, dram_read_bytes: 15780, dram_write_bytes: 320, energy_uj: 3.21955938}
