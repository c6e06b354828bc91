schema: 1
totals:
  cycles: 8311
  dram_read_bytes: 49222
  dram_write_bytes: 834
  energy_uj: 11.769975
  load_cycles: 45718
  weight_bytes: 43472
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869}
  - {name: stem.conv, cycles: 1366, dram_read_bytes: 1368, dram_write_bytes: 0, energy_uj: 0.609580181}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329096071}
  - {name: block1.first.conv, cycles: 1152, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.961892187}
  - {name: block1.second.conv, cycles: 1276, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 0.981755738}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 448, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.08938986}
  - {name: block2.first.conv, cycles: 712, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.02867751}
  - {name: block2.second.conv, cycles: 736, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.02959392}
  - {name: block2.add, cycles: 34, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0335582051}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1802, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 2.90054236}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135}
