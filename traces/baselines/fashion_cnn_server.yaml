schema: 1
totals:
  cycles: 7209
  dram_read_bytes: 48932
  dram_write_bytes: 824
  energy_uj: 4.66138292
  load_cycles: 7648
  weight_bytes: 43472
  area_mm2: 4.3874556
layers:
  - {name: input.quantize, cycles: 235, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.236988699}
  - {name: stem.conv, cycles: 1300, dram_read_bytes: 1088, dram_write_bytes: 0, energy_uj: 0.457195793}
  - {name: pool, cycles: 62, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.052916202}
  - {name: block1.first.conv, cycles: 799, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.442053751}
  - {name: block1.second.conv, cycles: 799, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.442053751}
  - {name: block1.add, cycles: 19, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0267994935}
  - {name: down.conv, cycles: 578, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 0.424060314}
  - {name: block2.first.conv, cycles: 705, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 0.712491887}
  - {name: block2.second.conv, cycles: 705, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 0.712491887}
  - {name: block2.add, cycles: 13, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0140139905}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1994, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 1.14031715}
