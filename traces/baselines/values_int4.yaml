schema: 1
totals:
  cycles: 2023
  dram_read_bytes: 4326
  dram_write_bytes: 415
  energy_uj: 1.05796704
  load_cycles: 1561
  weight_bytes: 556
  area_mm2: 2.637725
  outputs: x5f8da907865ed01f
layers:
  - {name: input.quantize, cycles: 386, dram_read_bytes: 3136, dram_write_bytes: 392, energy_uj: 0.651609178, values: x4c12acb913c512a8}
  - {name: stem, cycles: 486, dram_read_bytes: 493, dram_write_bytes: 0, energy_uj: 0.12822915, values: xa8baf0b99ab4b77d}
  - {name: depthwise, cycles: 342, dram_read_bytes: 92, dram_write_bytes: 0, energy_uj: 0.0889907084, values: xc2f9bb647238a71d}
  - {name: sum, cycles: 43, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0138576202, values: xe21a224bc53dcf2c}
  - {name: pool, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.00646782347, values: x5cb6572cbc3ec5bb}
  - {name: pointwise, cycles: 248, dram_read_bytes: 56, dram_write_bytes: 0, energy_uj: 0.0299269764, values: x28b37efdecd239e9}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: x28b37efdecd239e9}
  - {name: fc, cycles: 355, dram_read_bytes: 546, dram_write_bytes: 3, energy_uj: 0.122760638, values: x8f27472c15ac7bb8}
  - {name: fc.dequantize, cycles: 136, dram_read_bytes: 3, dram_write_bytes: 20, energy_uj: 0.0161249434, values: x5f8da907865ed01f}
