schema: 1
totals:
  cycles: 5344
  dram_read_bytes: 49100
  dram_write_bytes: 824
  energy_uj: 11.580661
  load_cycles: 33832
  weight_bytes: 43472
  area_mm2: 3.567317
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.725973086}
  - {name: stem.conv, cycles: 1046, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.527728114}
  - {name: pool, cycles: 127, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.326651409}
  - {name: block1.first.conv, cycles: 706, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.897312804}
  - {name: block1.second.conv, cycles: 706, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.897312804}
  - {name: block1.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0674629705}
  - {name: down.conv, cycles: 312, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.0734517}
  - {name: block2.first.conv, cycles: 499, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.0702457}
  - {name: block2.second.conv, cycles: 529, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.07185099}
  - {name: block2.add, cycles: 20, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0333301621}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 940, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 2.8893413}
