schema: 1
totals:
  cycles: 7381
  dram_read_bytes: 48942
  dram_write_bytes: 834
  energy_uj: 4.68939156
  load_cycles: 28813
  weight_bytes: 43472
  area_mm2: 4.3702524
layers:
  - {name: input.quantize, cycles: 235, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.236803469}
  - {name: stem.conv, cycles: 1300, dram_read_bytes: 1088, dram_write_bytes: 0, energy_uj: 0.456301227}
  - {name: pool, cycles: 62, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.052873538}
  - {name: block1.first.conv, cycles: 799, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.441503936}
  - {name: block1.second.conv, cycles: 799, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.441503936}
  - {name: block1.add, cycles: 19, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0267864191}
  - {name: down.conv, cycles: 578, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 0.423662576}
  - {name: block2.first.conv, cycles: 705, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 0.712006757}
  - {name: block2.second.conv, cycles: 705, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 0.712006757}
  - {name: block2.add, cycles: 13, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0140050449}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 2018, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 1.14158382}
  - {name: fc.dequantize, cycles: 148, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0303540766}
