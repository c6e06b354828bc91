schema: 1
totals:
  cycles: 8839
  dram_read_bytes: 48998
  dram_write_bytes: 834
  energy_uj: 12.0148824
  load_cycles: 45718
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869}
  - {name: stem.conv, cycles: 1356, dram_read_bytes: 1144, dram_write_bytes: 0, energy_uj: 0.549304885}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329096071}
  - {name: block1.first.conv, cycles: 1296, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.03011061}
  - {name: block1.second.conv, cycles: 1436, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.05058509}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 544, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.12441548}
  - {name: block2.first.conv, cycles: 776, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.09384126}
  - {name: block2.second.conv, cycles: 800, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.09475766}
  - {name: block2.add, cycles: 34, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0335582051}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1812, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.90332419}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135}
