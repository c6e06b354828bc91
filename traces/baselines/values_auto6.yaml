schema: 1
totals:
  cycles: 3032
  dram_read_bytes: 4857
  dram_write_bytes: 612
  energy_uj: 1.33819199
  load_cycles: 5203
  weight_bytes: 835
  area_mm2: 2.67818
  outputs: x200a0719df844f4d
layers:
  - {name: input.quantize, cycles: 407, dram_read_bytes: 3136, dram_write_bytes: 588, energy_uj: 0.687049037, values: x34de7bd8162cbdb6}
  - {name: stem, cycles: 438, dram_read_bytes: 713, dram_write_bytes: 0, energy_uj: 0.189691223, values: x7db7dee990ce6b4a}
  - {name: depthwise, cycles: 1324, dram_read_bytes: 125, dram_write_bytes: 0, energy_uj: 0.166961998, values: xedce05787c33103e}
  - {name: sum, cycles: 50, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0433502417, values: x1ea9009563b30778}
  - {name: pool, cycles: 52, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0246082322, values: xe3323a44ab79d56a}
  - {name: pointwise, cycles: 175, dram_read_bytes: 74, dram_write_bytes: 0, energy_uj: 0.03326177, values: x6cc4d6d9e5d81a77}
  - {name: flatten, cycles: 16, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.00450375907, values: x6cc4d6d9e5d81a77}
  - {name: fc, cycles: 433, dram_read_bytes: 805, dram_write_bytes: 4, energy_uj: 0.17249792, values: x9b5fa65fd14665a7}
  - {name: fc.dequantize, cycles: 137, dram_read_bytes: 4, dram_write_bytes: 20, energy_uj: 0.0162678101, values: x200a0719df844f4d}
