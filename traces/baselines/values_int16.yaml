schema: 1
totals:
  cycles: 7461
  dram_read_bytes: 7232
  dram_write_bytes: 1598
  energy_uj: 2.40523021
  load_cycles: 1643
  weight_bytes: 2224
  area_mm2: 2.67818
  outputs: xc451e61559a3f449
layers:
  - {name: input.quantize, cycles: 429, dram_read_bytes: 3136, dram_write_bytes: 1568, energy_uj: 0.857390822, values: x222e919ebeb6d933}
  - {name: stem, cycles: 1083, dram_read_bytes: 1760, dram_write_bytes: 0, energy_uj: 0.441315273, values: xead8bf02cac0fc0e}
  - {name: depthwise, cycles: 4865, dram_read_bytes: 192, dram_write_bytes: 0, energy_uj: 0.446393502, values: xa83ca202e6053fab}
  - {name: sum, cycles: 62, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.112538992, values: x7ea4021ef4194a2e}
  - {name: pool, cycles: 67, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.062546909, values: x247a5464af290a49}
  - {name: pointwise, cycles: 314, dram_read_bytes: 104, dram_write_bytes: 0, energy_uj: 0.0573267166, values: x0b742e6ab30cd19e}
  - {name: flatten, cycles: 18, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0110190976, values: x0b742e6ab30cd19e}
  - {name: fc, cycles: 487, dram_read_bytes: 2030, dram_write_bytes: 10, energy_uj: 0.400385427, values: xc9cbedac0a87545d}
  - {name: fc.dequantize, cycles: 136, dram_read_bytes: 10, dram_write_bytes: 20, energy_uj: 0.0163134664, values: xc451e61559a3f449}
