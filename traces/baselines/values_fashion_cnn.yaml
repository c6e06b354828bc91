schema: 1
totals:
  cycles: 9131
  dram_read_bytes: 51646
  dram_write_bytes: 834
  energy_uj: 12.5267302
  load_cycles: 46713
  weight_bytes: 43472
  area_mm2: 2.545565
  correct: 19
  outputs: x8bb3734010cac89a
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869, values: xa40e8ff672370cd3}
  - {name: stem.conv, cycles: 1236, dram_read_bytes: 1488, dram_write_bytes: 0, energy_uj: 0.753790732, values: xc9325d9e418cdb4b}
  - {name: pool, cycles: 448, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.336961867, values: x2e5856810ebd65f0}
  - {name: block1.first.conv, cycles: 1235, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.970838293, values: x2f6f1c7c9a6f6d66}
  - {name: block1.second.conv, cycles: 1237, dram_read_bytes: 4768, dram_write_bytes: 0, energy_uj: 1.34404658, values: xbefe282c2c987068}
  - {name: block1.add, cycles: 59, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.149140671, values: x810c5e2a745ed003}
  - {name: down.conv, cycles: 668, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.11433661, values: x103a37848a2b4c42}
  - {name: block2.first.conv, cycles: 762, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.05239833, values: x771971b344f74f4c}
  - {name: block2.second.conv, cycles: 748, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.03127178, values: xaee2f63d8aedb70b}
  - {name: block2.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0760403993, values: x423e262c2e7d9a5b}
  - {name: flatten, cycles: 127, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0460332573, values: x423e262c2e7d9a5b}
  - {name: fc, cycles: 2000, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.91050269, values: xe464f2673dae44f5}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135, values: x8bb3734010cac89a}
