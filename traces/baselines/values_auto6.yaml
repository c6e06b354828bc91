schema: 1
totals:
  cycles: 3036
  dram_read_bytes: 4892
  dram_write_bytes: 612
  energy_uj: 1.29097554
  load_cycles: 5203
  weight_bytes: 835
  area_mm2: 2.733476
  outputs: x200a0719df844f4d
layers:
  - {name: input.quantize, cycles: 407, dram_read_bytes: 3136, dram_write_bytes: 588, energy_uj: 0.687386619, values: x34de7bd8162cbdb6}
  - {name: stem, cycles: 493, dram_read_bytes: 734, dram_write_bytes: 0, energy_uj: 0.186909614, values: x7db7dee990ce6b4a}
  - {name: depthwise, cycles: 1325, dram_read_bytes: 132, dram_write_bytes: 0, energy_uj: 0.168157926, values: xedce05787c33103e}
  - {name: sum, cycles: 43, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0199387234, values: x1ea9009563b30778}
  - {name: pool, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0103886094, values: xe3323a44ab79d56a}
  - {name: pointwise, cycles: 248, dram_read_bytes: 80, dram_write_bytes: 0, energy_uj: 0.032105139, values: x6cc4d6d9e5d81a77}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: x6cc4d6d9e5d81a77}
  - {name: fc, cycles: 356, dram_read_bytes: 806, dram_write_bytes: 4, energy_uj: 0.169707469, values: x9b5fa65fd14665a7}
  - {name: fc.dequantize, cycles: 137, dram_read_bytes: 4, dram_write_bytes: 20, energy_uj: 0.0163814434, values: x200a0719df844f4d}
