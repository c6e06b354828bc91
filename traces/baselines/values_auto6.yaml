schema: 1
totals:
  cycles: 2056
  dram_read_bytes: 4892
  dram_write_bytes: 612
  energy_uj: 1.25193033
  load_cycles: 5203
  weight_bytes: 835
  area_mm2: 2.77034
  outputs: x200a0719df844f4d
layers:
  - {name: input.quantize, cycles: 407, dram_read_bytes: 3136, dram_write_bytes: 588, energy_uj: 0.687611673, values: x34de7bd8162cbdb6}
  - {name: stem, cycles: 493, dram_read_bytes: 734, dram_write_bytes: 0, energy_uj: 0.187182223, values: x7db7dee990ce6b4a}
  - {name: depthwise, cycles: 345, dram_read_bytes: 132, dram_write_bytes: 0, energy_uj: 0.1281666, values: xedce05787c33103e}
  - {name: sum, cycles: 43, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0199625007, values: x1ea9009563b30778}
  - {name: pool, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0104035393, values: xe3323a44ab79d56a}
  - {name: pointwise, cycles: 248, dram_read_bytes: 80, dram_write_bytes: 0, energy_uj: 0.0322422731, values: x6cc4d6d9e5d81a77}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: x6cc4d6d9e5d81a77}
  - {name: fc, cycles: 356, dram_read_bytes: 806, dram_write_bytes: 4, energy_uj: 0.169904323, values: x9b5fa65fd14665a7}
  - {name: fc.dequantize, cycles: 137, dram_read_bytes: 4, dram_write_bytes: 20, energy_uj: 0.0164571989, values: x200a0719df844f4d}
