schema: 1
totals:
  cycles: 8133
  dram_read_bytes: 51646
  dram_write_bytes: 834
  energy_uj: 16.8402491
  load_cycles: 38237
  weight_bytes: 43472
  area_mm2: 2.582501
layers:
  - {name: input.quantize, cycles: 228, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 1.0355089}
  - {name: stem.conv, cycles: 1200, dram_read_bytes: 1488, dram_write_bytes: 0, energy_uj: 0.929880975}
  - {name: pool, cycles: 436, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.336745226}
  - {name: block1.first.conv, cycles: 1208, dram_read_bytes: 2464, dram_write_bytes: 0, energy_uj: 1.17847662}
  - {name: block1.second.conv, cycles: 1228, dram_read_bytes: 4768, dram_write_bytes: 0, energy_uj: 1.73958329}
  - {name: block1.add, cycles: 54, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.148979672}
  - {name: down.conv, cycles: 503, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 1.50871502}
  - {name: block2.first.conv, cycles: 608, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.81381493}
  - {name: block2.second.conv, cycles: 601, dram_read_bytes: 9536, dram_write_bytes: 0, energy_uj: 2.79295179}
  - {name: block2.add, cycles: 62, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0758456489}
  - {name: flatten, cycles: 61, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0435469444}
  - {name: fc, cycles: 1829, dram_read_bytes: 15780, dram_write_bytes: 10, energy_uj: 4.19978665}
  - {name: fc.dequantize, cycles: 115, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.0364134462}
