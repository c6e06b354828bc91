schema: 1
totals:
  cycles: 2037
  dram_read_bytes: 5253
  dram_write_bytes: 809
  energy_uj: 1.36987745
  load_cycles: 1612
  weight_bytes: 1112
  area_mm2: 2.637725
  outputs: x4e7ddb54c6b45acf
layers:
  - {name: input.quantize, cycles: 412, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720969885, values: xa9e607df751e1053}
  - {name: stem, cycles: 467, dram_read_bytes: 898, dram_write_bytes: 0, energy_uj: 0.209301134, values: x8afabbb41abb30b1}
  - {name: depthwise, cycles: 347, dram_read_bytes: 116, dram_write_bytes: 0, energy_uj: 0.143984883, values: x02f7e3b1f57dfbc6}
  - {name: sum, cycles: 43, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0258963079, values: x523400cd490b4da2}
  - {name: pool, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0117497683, values: x968b4ce91d267004}
  - {name: pointwise, cycles: 248, dram_read_bytes: 64, dram_write_bytes: 0, energy_uj: 0.0319584219, values: xc7dad91adcf02fab}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: xc7dad91adcf02fab}
  - {name: fc, cycles: 356, dram_read_bytes: 1034, dram_write_bytes: 5, energy_uj: 0.209814707, values: x5753c51b338b50a0}
  - {name: fc.dequantize, cycles: 137, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.0162023409, values: x4e7ddb54c6b45acf}
