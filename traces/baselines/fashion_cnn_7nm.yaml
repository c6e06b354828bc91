schema: 1
totals:
  cycles: 9131
  dram_read_bytes: 51646
  dram_write_bytes: 834
  energy_uj: 9.98888173
  load_cycles: 46713
  weight_bytes: 43472
  area_mm2: 0.1985588
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.66286047}
  - {name: stem.conv, cycles: 1236, dram_read_bytes: 1488, dram_write_bytes: 0, energy_uj: 0.4507602}
  - {name: pool, cycles: 448, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0760008921}
  - {name: block1.first.conv, cycles: 1235, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.626552956}
  - {name: block1.second.conv, cycles: 1237, dram_read_bytes: 4768, dram_write_bytes: 0, energy_uj: 1.00134109}
  - {name: block1.add, cycles: 59, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.033188054}
  - {name: down.conv, cycles: 668, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 0.921079249}
  - {name: block2.first.conv, cycles: 762, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 1.76182943}
  - {name: block2.second.conv, cycles: 748, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 1.75722322}
  - {name: block2.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0168998076}
  - {name: flatten, cycles: 127, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.00999869449}
  - {name: fc, cycles: 2000, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.65425424}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0168934226}
