schema: 1
totals:
  cycles: 3918
  dram_read_bytes: 14008
  dram_write_bytes: 3312
  energy_uj: 3.29403951
  load_cycles: 1118
  weight_bytes: 488
  area_mm2: 0.581681
  outputs: xc902aea222153d03
layers:
  - {name: input.quantize, cycles: 1163, dram_read_bytes: 9408, dram_write_bytes: 2352, energy_uj: 2.05448707, values: x4a0abd885c30bafa}
  - {name: patches, cycles: 549, dram_read_bytes: 2824, dram_write_bytes: 0, energy_uj: 0.537873025, values: xab78a392d161b0a3}
  - {name: rows, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: xab78a392d161b0a3}
  - {name: tokens, cycles: 50, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0116869757, values: x3489343c62a7deac}
  - {name: norm, cycles: 324, dram_read_bytes: 64, dram_write_bytes: 0, energy_uj: 0.038004461, values: xf3b8d2f5882f7b87}
  - {name: query, cycles: 190, dram_read_bytes: 144, dram_write_bytes: 0, energy_uj: 0.0483612094, values: x036184c243ee2b8d}
  - {name: norm.convert, cycles: 178, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.017800385, values: xfae88f1f7141e5be}
  - {name: scores, cycles: 295, dram_read_bytes: 10, dram_write_bytes: 0, energy_uj: 0.0471134025, values: xe455e51d5514505a}
  - {name: softmax, cycles: 522, dram_read_bytes: 260, dram_write_bytes: 0, energy_uj: 0.100273355, values: x4cb625c79ad9e3ed}
  - {name: context, cycles: 202, dram_read_bytes: 10, dram_write_bytes: 0, energy_uj: 0.033288423, values: x3c0f6fd5b204471d}
  - {name: out, cycles: 139, dram_read_bytes: 72, dram_write_bytes: 0, energy_uj: 0.0258602866, values: xce8bbd0693706ed7}
  - {name: out.activation, cycles: 109, dram_read_bytes: 1024, dram_write_bytes: 192, energy_uj: 0.210412648, values: x2661cf2491de6dfe}
  - {name: out.activation.dequantize, cycles: 197, dram_read_bytes: 192, dram_write_bytes: 768, energy_uj: 0.168878271, values: xc902aea222153d03}
