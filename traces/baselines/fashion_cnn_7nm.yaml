schema: 1
totals:
  cycles: 8144
  dram_read_bytes: 49100
  dram_write_bytes: 824
  energy_uj: 9.44653439
  load_cycles: 33832
  weight_bytes: 43472
  area_mm2: 0.2057268
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.662999825}
  - {name: stem.conv, cycles: 1438, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.36480973}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0744341538}
  - {name: block1.first.conv, cycles: 1212, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.617727771}
  - {name: block1.second.conv, cycles: 1237, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.622841312}
  - {name: block1.add, cycles: 48, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0151344191}
  - {name: down.conv, cycles: 423, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 0.914759647}
  - {name: block2.first.conv, cycles: 609, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 1.74591738}
  - {name: block2.second.conv, cycles: 790, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 1.76254309}
  - {name: block2.add, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.00759189678}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1714, dram_read_bytes: 15780, dram_write_bytes: 40, energy_uj: 2.65777517}
