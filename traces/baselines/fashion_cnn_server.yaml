schema: 1
totals:
  cycles: 7537
  dram_read_bytes: 48942
  dram_write_bytes: 834
  energy_uj: 4.9373682
  load_cycles: 28813
  weight_bytes: 43472
  area_mm2: 4.3702524
layers:
  - {name: input.quantize, cycles: 168, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.223691192}
  - {name: stem.conv, cycles: 1313, dram_read_bytes: 1088, dram_write_bytes: 0, energy_uj: 0.517802097}
  - {name: pool, cycles: 72, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.128657063}
  - {name: block1.first.conv, cycles: 805, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.457359882}
  - {name: block1.second.conv, cycles: 799, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.441503936}
  - {name: block1.add, cycles: 23, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0570998291}
  - {name: down.conv, cycles: 658, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 0.445050926}
  - {name: block2.first.conv, cycles: 707, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 0.719759919}
  - {name: block2.second.conv, cycles: 705, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 0.712006757}
  - {name: block2.add, cycles: 15, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0291617499}
  - {name: flatten, cycles: 28, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0197017675}
  - {name: fc, cycles: 2096, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 1.15521901}
  - {name: fc.dequantize, cycles: 148, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0303540766}
