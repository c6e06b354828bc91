schema: 1
totals:
  cycles: 1666
  dram_read_bytes: 6040
  dram_write_bytes: 1104
  energy_uj: 1.4199885
  load_cycles: 1035
  weight_bytes: 488
  area_mm2: 2.637725
  outputs: xc902aea222153d03
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.720261358, values: x4a0abd885c30bafa}
  - {name: patches, cycles: 328, dram_read_bytes: 1256, dram_write_bytes: 0, energy_uj: 0.248805339, values: xab78a392d161b0a3}
  - {name: rows, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: xab78a392d161b0a3}
  - {name: tokens, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: x3489343c62a7deac}
  - {name: norm, cycles: 84, dram_read_bytes: 64, dram_write_bytes: 0, energy_uj: 0.0205136002, values: xf3b8d2f5882f7b87}
  - {name: query, cycles: 138, dram_read_bytes: 144, dram_write_bytes: 0, energy_uj: 0.0375705775, values: x036184c243ee2b8d}
  - {name: norm.convert, cycles: 20, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.00397838419, values: xfae88f1f7141e5be}
  - {name: scores, cycles: 127, dram_read_bytes: 10, dram_write_bytes: 0, energy_uj: 0.0218895659, values: xe455e51d5514505a}
  - {name: softmax, cycles: 100, dram_read_bytes: 260, dram_write_bytes: 0, energy_uj: 0.0691723613, values: x4cb625c79ad9e3ed}
  - {name: context, cycles: 122, dram_read_bytes: 10, dram_write_bytes: 0, energy_uj: 0.0161655699, values: x3c0f6fd5b204471d}
  - {name: out, cycles: 120, dram_read_bytes: 72, dram_write_bytes: 0, energy_uj: 0.0233007484, values: xce8bbd0693706ed7}
  - {name: out.activation, cycles: 72, dram_read_bytes: 1024, dram_write_bytes: 64, energy_uj: 0.195501299, values: x2661cf2491de6dfe}
  - {name: out.activation.dequantize, cycles: 151, dram_read_bytes: 64, dram_write_bytes: 256, energy_uj: 0.0628296916, values: xc902aea222153d03}
