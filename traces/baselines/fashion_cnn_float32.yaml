schema: 1
totals:
  cycles: 66186
  dram_read_bytes: 180164
  dram_write_bytes: 40
  energy_uj: 51.5157254
  load_cycles: 35310
  weight_bytes: 173888
  area_mm2: 2.545565
layers:
  - {name: stem.conv, cycles: 13043, dram_read_bytes: 5472, dram_write_bytes: 0, energy_uj: 2.59483914}
  - {name: pool, cycles: 435, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.30983089}
  - {name: block1.first.conv, cycles: 15994, dram_read_bytes: 9376, dram_write_bytes: 0, energy_uj: 5.62129429}
  - {name: block1.second.conv, cycles: 15868, dram_read_bytes: 9376, dram_write_bytes: 0, energy_uj: 5.52970269}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.261529336}
  - {name: down.conv, cycles: 4144, dram_read_bytes: 18752, dram_write_bytes: 0, energy_uj: 5.09284575}
  - {name: block2.first.conv, cycles: 7289, dram_read_bytes: 37184, dram_write_bytes: 0, energy_uj: 9.79203618}
  - {name: block2.second.conv, cycles: 7280, dram_read_bytes: 37184, dram_write_bytes: 0, energy_uj: 9.79169253}
  - {name: block2.add, cycles: 48, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.132597475}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 2085, dram_read_bytes: 62820, dram_write_bytes: 40, energy_uj: 11.3893571}
