schema: 1
totals:
  cycles: 52798
  dram_read_bytes: 90488
  dram_write_bytes: 33752
  energy_uj: 25.6456865
  load_cycles: 21920
  weight_bytes: 43472
  area_mm2: 0.771005
layers:
  - {name: input.quantize, cycles: 302, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.681213428}
  - {name: stem.conv, cycles: 14492, dram_read_bytes: 1204, dram_write_bytes: 12544, energy_uj: 3.22607898}
  - {name: pool, cycles: 1574, dram_read_bytes: 12544, dram_write_bytes: 3136, energy_uj: 2.72344173}
  - {name: block1.first.conv, cycles: 7208, dram_read_bytes: 6944, dram_write_bytes: 3136, energy_uj: 2.46506488}
  - {name: block1.second.conv, cycles: 7208, dram_read_bytes: 6944, dram_write_bytes: 3136, energy_uj: 2.46506488}
  - {name: block1.add, cycles: 398, dram_read_bytes: 6272, dram_write_bytes: 3136, energy_uj: 1.62390428}
  - {name: down.conv, cycles: 3664, dram_read_bytes: 8288, dram_write_bytes: 1568, energy_uj: 2.06081639}
  - {name: block2.first.conv, cycles: 7192, dram_read_bytes: 11552, dram_write_bytes: 1568, energy_uj: 3.00062282}
  - {name: block2.second.conv, cycles: 7192, dram_read_bytes: 11552, dram_write_bytes: 1568, energy_uj: 3.00062282}
  - {name: block2.add, cycles: 202, dram_read_bytes: 3136, dram_write_bytes: 1568, energy_uj: 0.811986835}
  - {name: flatten, cycles: 202, dram_read_bytes: 1568, dram_write_bytes: 1568, energy_uj: 0.542560605}
  - {name: fc, cycles: 3164, dram_read_bytes: 17348, dram_write_bytes: 40, energy_uj: 3.04430886}
