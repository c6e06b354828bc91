schema: 1
totals:
  cycles: 2043
  dram_read_bytes: 5337
  dram_write_bytes: 809
  energy_uj: 1.40582556
  load_cycles: 1612
  weight_bytes: 1112
  area_mm2: 2.844015
  outputs: x03a0f2038a8ccd58
layers:
  - {name: input.quantize, cycles: 412, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.722479958, values: x5fae27cd762b8985}
  - {name: stem, cycles: 473, dram_read_bytes: 922, dram_write_bytes: 0, energy_uj: 0.22213763, values: xb4cc663a5388dae1}
  - {name: depthwise, cycles: 347, dram_read_bytes: 140, dram_write_bytes: 0, energy_uj: 0.156194096, values: xf21a61e06b7d4935}
  - {name: sum, cycles: 43, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0260293649, values: xaaf926fa4ee1e98c}
  - {name: pool, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0118333158, values: xdee20d64bb13ccb8}
  - {name: pointwise, cycles: 248, dram_read_bytes: 80, dram_write_bytes: 0, energy_uj: 0.033910339, values: xd8dbba21d1828cb6}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: xd8dbba21d1828cb6}
  - {name: fc, cycles: 356, dram_read_bytes: 1054, dram_write_bytes: 5, energy_uj: 0.216614592, values: x3b02c572f603720d}
  - {name: fc.dequantize, cycles: 137, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.0166262668, values: x03a0f2038a8ccd58}
