schema: 1
totals:
  cycles: 8144
  dram_read_bytes: 49100
  dram_write_bytes: 824
  energy_uj: 11.6833968
  load_cycles: 33832
  weight_bytes: 43472
  area_mm2: 2.600861
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720116363}
  - {name: stem.conv, cycles: 1438, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.546227745}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329296795}
  - {name: block1.first.conv, cycles: 1212, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.929781398}
  - {name: block1.second.conv, cycles: 1237, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.953239799}
  - {name: block1.add, cycles: 48, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0663925539}
  - {name: down.conv, cycles: 423, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.08474054}
  - {name: block2.first.conv, cycles: 609, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.01862941}
  - {name: block2.second.conv, cycles: 790, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.09503108}
  - {name: block2.add, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0333133157}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1714, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 2.90662785}
