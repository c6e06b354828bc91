schema: 1
totals:
  cycles: 3065
  dram_read_bytes: 5331
  dram_write_bytes: 809
  energy_uj: 1.52183647
  load_cycles: 1612
  weight_bytes: 1112
  area_mm2: 2.751855
  outputs: x03a0f2038a8ccd58
layers:
  - {name: input.quantize, cycles: 412, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.721910409, values: x5fae27cd762b8985}
  - {name: stem, cycles: 449, dram_read_bytes: 922, dram_write_bytes: 0, energy_uj: 0.23593707, values: xb4cc663a5388dae1}
  - {name: depthwise, cycles: 1327, dram_read_bytes: 138, dram_write_bytes: 0, energy_uj: 0.196151539, values: xf21a61e06b7d4935}
  - {name: sum, cycles: 53, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0572706669, values: xaaf926fa4ee1e98c}
  - {name: pool, cycles: 56, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0322980272, values: xdee20d64bb13ccb8}
  - {name: pointwise, cycles: 171, dram_read_bytes: 80, dram_write_bytes: 0, energy_uj: 0.0362987989, values: xd8dbba21d1828cb6}
  - {name: flatten, cycles: 16, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0058084397, values: xd8dbba21d1828cb6}
  - {name: fc, cycles: 444, dram_read_bytes: 1050, dram_write_bytes: 5, energy_uj: 0.219724641, values: x3b02c572f603720d}
  - {name: fc.dequantize, cycles: 137, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.016436878, values: x03a0f2038a8ccd58}
