schema: 1
totals:
  cycles: 8108
  dram_read_bytes: 40644
  dram_write_bytes: 824
  energy_uj: 10.2635896
  load_cycles: 36037
  weight_bytes: 34390
  area_mm2: 2.785075
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.721232699}
  - {name: stem.conv, cycles: 1438, dram_read_bytes: 1432, dram_write_bytes: 0, energy_uj: 0.603413285}
  - {name: pool, cycles: 240, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.32988194}
  - {name: block1.first.conv, cycles: 1189, dram_read_bytes: 2096, dram_write_bytes: 0, energy_uj: 0.889526869}
  - {name: block1.second.conv, cycles: 1168, dram_read_bytes: 2096, dram_write_bytes: 0, energy_uj: 0.88864957}
  - {name: block1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.064519934}
  - {name: down.conv, cycles: 529, dram_read_bytes: 4192, dram_write_bytes: 0, energy_uj: 0.989336204}
  - {name: block2.first.conv, cycles: 609, dram_read_bytes: 7648, dram_write_bytes: 0, energy_uj: 1.68349778}
  - {name: block2.second.conv, cycles: 790, dram_read_bytes: 7648, dram_write_bytes: 0, energy_uj: 1.74800238}
  - {name: block2.add, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0333879224}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1714, dram_read_bytes: 12396, dram_write_bytes: 40, energy_uj: 2.312141}
