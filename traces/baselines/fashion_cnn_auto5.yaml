schema: 1
totals:
  cycles: 8109
  dram_read_bytes: 32804
  dram_write_bytes: 824
  energy_uj: 8.594184
  load_cycles: 41117
  weight_bytes: 27170
  area_mm2: 2.637725
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720339758}
  - {name: stem.conv, cycles: 1433, dram_read_bytes: 1208, dram_write_bytes: 0, energy_uj: 0.524059564}
  - {name: pool, cycles: 242, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.329430612}
  - {name: block1.first.conv, cycles: 1187, dram_read_bytes: 1600, dram_write_bytes: 0, energy_uj: 0.751325617}
  - {name: block1.second.conv, cycles: 1225, dram_read_bytes: 1600, dram_write_bytes: 0, energy_uj: 0.75282912}
  - {name: block1.add, cycles: 55, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0666960571}
  - {name: down.conv, cycles: 423, dram_read_bytes: 3200, dram_write_bytes: 0, energy_uj: 0.758585238}
  - {name: block2.first.conv, cycles: 609, dram_read_bytes: 6080, dram_write_bytes: 0, energy_uj: 1.36618776}
  - {name: block2.second.conv, cycles: 790, dram_read_bytes: 6080, dram_write_bytes: 0, energy_uj: 1.41999632}
  - {name: block2.add, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0333282456}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 1714, dram_read_bytes: 9900, dram_write_bytes: 40, energy_uj: 1.87140571}
