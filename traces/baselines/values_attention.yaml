schema: 1
totals:
  cycles: 1832
  dram_read_bytes: 6040
  dram_write_bytes: 1104
  energy_uj: 1.47542502
  load_cycles: 1035
  weight_bytes: 488
  area_mm2: 2.545565
  outputs: xc902aea222153d03
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869, values: x4a0abd885c30bafa}
  - {name: patches, cycles: 272, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.249575593, values: xab78a392d161b0a3}
  - {name: rows, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: xab78a392d161b0a3}
  - {name: tokens, cycles: 4, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.00687664508, values: x3489343c62a7deac}
  - {name: norm, cycles: 146, dram_read_bytes: 64, dram_write_bytes: 0, energy_uj: 0.0290685208, values: xf3b8d2f5882f7b87}
  - {name: query, cycles: 141, dram_read_bytes: 144, dram_write_bytes: 0, energy_uj: 0.0425372901, values: x036184c243ee2b8d}
  - {name: norm.convert, cycles: 23, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.00910822, values: xfae88f1f7141e5be}
  - {name: scores, cycles: 141, dram_read_bytes: 10, dram_write_bytes: 0, energy_uj: 0.0305221324, values: xe455e51d5514505a}
  - {name: softmax, cycles: 107, dram_read_bytes: 260, dram_write_bytes: 0, energy_uj: 0.0776800293, values: x4cb625c79ad9e3ed}
  - {name: context, cycles: 126, dram_read_bytes: 10, dram_write_bytes: 0, energy_uj: 0.0227422357, values: x3c0f6fd5b204471d}
  - {name: out, cycles: 187, dram_read_bytes: 72, dram_write_bytes: 0, energy_uj: 0.027374131, values: xce8bbd0693706ed7}
  - {name: out.activation, cycles: 130, dram_read_bytes: 1024, dram_write_bytes: 64, energy_uj: 0.197616407, values: x2661cf2491de6dfe}
  - {name: out.activation.dequantize, cycles: 151, dram_read_bytes: 64, dram_write_bytes: 256, energy_uj: 0.0626209492, values: xc902aea222153d03}
