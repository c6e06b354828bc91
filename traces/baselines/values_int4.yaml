schema: 1
totals:
  cycles: 2983
  dram_read_bytes: 4297
  dram_write_bytes: 415
  energy_uj: 1.12929783
  load_cycles: 1561
  weight_bytes: 556
  area_mm2: 2.545565
  outputs: x5f8da907865ed01f
layers:
  - {name: input.quantize, cycles: 386, dram_read_bytes: 3136, dram_write_bytes: 392, energy_uj: 0.651075572, values: x4c12acb913c512a8}
  - {name: stem, cycles: 425, dram_read_bytes: 479, dram_write_bytes: 0, energy_uj: 0.132266338, values: xa8baf0b99ab4b77d}
  - {name: depthwise, cycles: 1322, dram_read_bytes: 87, dram_write_bytes: 0, energy_uj: 0.125899902, values: xc2f9bb647238a71d}
  - {name: sum, cycles: 48, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0294330779, values: xe21a224bc53dcf2c}
  - {name: pool, cycles: 50, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0169612083, values: x5cb6572cbc3ec5bb}
  - {name: pointwise, cycles: 176, dram_read_bytes: 52, dram_write_bytes: 0, energy_uj: 0.0296807137, values: x28b37efdecd239e9}
  - {name: flatten, cycles: 14, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0031085659, values: x28b37efdecd239e9}
  - {name: fc, cycles: 426, dram_read_bytes: 540, dram_write_bytes: 3, energy_uj: 0.124935515, values: x8f27472c15ac7bb8}
  - {name: fc.dequantize, cycles: 136, dram_read_bytes: 3, dram_write_bytes: 20, energy_uj: 0.015936937, values: x5f8da907865ed01f}
