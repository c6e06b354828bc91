schema: 1
totals:
  cycles: 26697
  dram_read_bytes: 20120
  dram_write_bytes: 10046
  energy_uj: 5.84029021
  load_cycles: 667
  weight_bytes: 1112
  area_mm2: 0.771005
  outputs: x9eeb922e40a106b6
layers:
  - {name: input.quantize, cycles: 596, dram_read_bytes: 6272, dram_write_bytes: 1568, energy_uj: 1.36217753, values: x4a0abd885c30bafa}
  - {name: stem, cycles: 3666, dram_read_bytes: 1850, dram_write_bytes: 2352, energy_uj: 0.893215265, values: x007c075c3a331f82}
  - {name: depthwise, cycles: 21367, dram_read_bytes: 2466, dram_write_bytes: 2352, energy_uj: 1.27573652, values: x67b1316bbba993d1}
  - {name: sum, cycles: 300, dram_read_bytes: 4704, dram_write_bytes: 2352, energy_uj: 1.21794556, values: x7ab35749ca99cab2}
  - {name: pool, cycles: 300, dram_read_bytes: 2352, dram_write_bytes: 588, energy_uj: 0.510701704, values: x9ebf0cb9dfb65ba7}
  - {name: pointwise, cycles: 171, dram_read_bytes: 652, dram_write_bytes: 392, energy_uj: 0.185583865, values: xea137f9da966f173}
  - {name: flatten, cycles: 55, dram_read_bytes: 392, dram_write_bytes: 392, energy_uj: 0.135692194, values: xea137f9da966f173}
  - {name: fc, cycles: 228, dram_read_bytes: 1422, dram_write_bytes: 10, energy_uj: 0.250432265, values: xa0a975361c963784}
  - {name: fc.dequantize, cycles: 14, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.00880530869, values: x9eeb922e40a106b6}
