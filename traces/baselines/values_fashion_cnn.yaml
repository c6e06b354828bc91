schema: 1
totals:
  cycles: 8491
  dram_read_bytes: 49110
  dram_write_bytes: 834
  energy_uj: 11.8277768
  load_cycles: 45718
  weight_bytes: 43472
  area_mm2: 2.545565
  correct: 19
  outputs: x8bb3734010cac89a
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869, values: xa40e8ff672370cd3}
  - {name: stem.conv, cycles: 1438, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.54503501, values: xc9325d9e418cdb4b}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329096071, values: x2e5856810ebd65f0}
  - {name: block1.first.conv, cycles: 1188, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.950342791, values: x2f6f1c7c9a6f6d66}
  - {name: block1.second.conv, cycles: 1168, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.949579122, values: xbefe282c2c987068}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934, values: x810c5e2a745ed003}
  - {name: down.conv, cycles: 529, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.12384273, values: x103a37848a2b4c42}
  - {name: block2.first.conv, cycles: 761, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.0932685, values: x771971b344f74f4c}
  - {name: block2.second.conv, cycles: 785, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.09418491, values: xaee2f63d8aedb70b}
  - {name: block2.add, cycles: 34, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0335582051, values: x423e262c2e7d9a5b}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: x423e262c2e7d9a5b}
  - {name: fc, cycles: 1803, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.90298054, values: xe464f2673dae44f5}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135, values: x8bb3734010cac89a}
