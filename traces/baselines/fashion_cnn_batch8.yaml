schema: 1
totals:
  cycles: 42100
  dram_read_bytes: 77796
  dram_write_bytes: 6672
  energy_uj: 36.8718413
  load_cycles: 46221
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 1856, dram_read_bytes: 25088, dram_write_bytes: 6272, energy_uj: 5.66868249}
  - {name: stem.conv, cycles: 11218, dram_read_bytes: 7920, dram_write_bytes: 0, energy_uj: 3.96925848}
  - {name: pool, cycles: 164, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 2.56510745}
  - {name: block1.first.conv, cycles: 8364, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 4.86208667}
  - {name: block1.second.conv, cycles: 8276, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 4.37796688}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.516159472}
  - {name: down.conv, cycles: 2148, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 2.56716199}
  - {name: block2.first.conv, cycles: 3716, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 4.37288865}
  - {name: block2.second.conv, cycles: 3916, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 4.44314177}
  - {name: block2.add, cycles: 104, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.262050817}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 2178, dram_read_bytes: 15780, dram_write_bytes: 80, energy_uj: 3.1875582}
  - {name: fc.dequantize, cycles: 160, dram_read_bytes: 80, dram_write_bytes: 320, energy_uj: 0.0797784116}
