schema: 1
totals:
  cycles: 8144
  dram_read_bytes: 49100
  dram_write_bytes: 824
  energy_uj: 11.6879002
  load_cycles: 33832
  weight_bytes: 43472
  area_mm2: 2.637725
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720339758}
  - {name: stem.conv, cycles: 1438, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.547022901}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329430612}
  - {name: block1.first.conv, cycles: 1212, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.930451586}
  - {name: block1.second.conv, cycles: 1237, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.95392381}
  - {name: block1.add, cycles: 48, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.066419096}
  - {name: down.conv, cycles: 423, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.08497444}
  - {name: block2.first.conv, cycles: 609, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.01896616}
  - {name: block2.second.conv, cycles: 790, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.09546792}
  - {name: block2.add, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0333282456}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1714, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 2.90757563}
