schema: 1
totals:
  cycles: 66173
  dram_read_bytes: 180164
  dram_write_bytes: 40
  energy_uj: 51.5701155
  load_cycles: 29766
  weight_bytes: 173888
  area_mm2: 2.600861
layers:
  - {name: stem.conv, cycles: 13043, dram_read_bytes: 5472, dram_write_bytes: 0, energy_uj: 2.60565753}
  - {name: pool, cycles: 435, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.3101917}
  - {name: block1.first.conv, cycles: 15994, dram_read_bytes: 9376, dram_write_bytes: 0, energy_uj: 5.63456035}
  - {name: block1.second.conv, cycles: 15868, dram_read_bytes: 9376, dram_write_bytes: 0, energy_uj: 5.54286425}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.261529336}
  - {name: down.conv, cycles: 4144, dram_read_bytes: 18752, dram_write_bytes: 0, energy_uj: 5.09628295}
  - {name: block2.first.conv, cycles: 7289, dram_read_bytes: 37184, dram_write_bytes: 0, energy_uj: 9.79808197}
  - {name: block2.second.conv, cycles: 7280, dram_read_bytes: 37184, dram_write_bytes: 0, energy_uj: 9.79773086}
  - {name: block2.add, cycles: 48, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.132637288}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 2072, dram_read_bytes: 62820, dram_write_bytes: 40, energy_uj: 11.3905793}
