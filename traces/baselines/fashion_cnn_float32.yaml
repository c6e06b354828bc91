schema: 1
totals:
  cycles: 69569
  dram_read_bytes: 180164
  dram_write_bytes: 40
  energy_uj: 53.3721048
  load_cycles: 40438
  weight_bytes: 173888
  area_mm2: 2.545565
layers:
  - {name: stem.conv, cycles: 13099, dram_read_bytes: 5472, dram_write_bytes: 0, energy_uj: 3.25592071}
  - {name: pool, cycles: 810, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.32414969}
  - {name: block1.first.conv, cycles: 16183, dram_read_bytes: 9376, dram_write_bytes: 0, energy_uj: 5.78358117}
  - {name: block1.second.conv, cycles: 16120, dram_read_bytes: 9376, dram_write_bytes: 0, energy_uj: 5.71288589}
  - {name: block1.add, cycles: 41, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.592566506}
  - {name: down.conv, cycles: 4272, dram_read_bytes: 18752, dram_write_bytes: 0, energy_uj: 5.31541986}
  - {name: block2.first.conv, cycles: 8030, dram_read_bytes: 37184, dram_write_bytes: 0, energy_uj: 9.79301425}
  - {name: block2.second.conv, cycles: 7448, dram_read_bytes: 37184, dram_write_bytes: 0, energy_uj: 9.68842356}
  - {name: block2.add, cycles: 129, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.30042616}
  - {name: flatten, cycles: 187, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.171876134}
  - {name: fc, cycles: 3250, dram_read_bytes: 62820, dram_write_bytes: 40, energy_uj: 11.4338409}
