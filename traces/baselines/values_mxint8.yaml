schema: 1
totals:
  cycles: 3673
  dram_read_bytes: 6263
  dram_write_bytes: 1594
  energy_uj: 1.95627255
  load_cycles: 1951
  weight_bytes: 1259
  area_mm2: 2.869735
  outputs: xefda70d60e4831c1
layers:
  - {name: input.quantize, cycles: 507, dram_read_bytes: 3136, dram_write_bytes: 1568, energy_uj: 0.865355549, values: x6bc3ee2a64c7f5e4}
  - {name: stem, cycles: 549, dram_read_bytes: 1760, dram_write_bytes: 0, energy_uj: 0.392776331, values: x1ae2307e6361c7a4}
  - {name: depthwise, cycles: 1342, dram_read_bytes: 192, dram_write_bytes: 0, energy_uj: 0.234799894, values: x722478f1d41380c8}
  - {name: sum, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0818999839, values: xd5a390d763e98601}
  - {name: pool, cycles: 59, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0360453214, values: x02982bd57ab9d722}
  - {name: pointwise, cycles: 296, dram_read_bytes: 84, dram_write_bytes: 0, energy_uj: 0.0520347522, values: xe4cf4cb38f970ed8}
  - {name: flatten, cycles: 18, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0110708174, values: xe4cf4cb38f970ed8}
  - {name: flatten.convert, cycles: 43, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0147029139, values: x595e56390589d4a9}
  - {name: fc, cycles: 588, dram_read_bytes: 1085, dram_write_bytes: 6, energy_uj: 0.242875232, values: xb9ad35942b24f349}
  - {name: fc.dequantize, cycles: 203, dram_read_bytes: 6, dram_write_bytes: 20, energy_uj: 0.0247117514, values: xefda70d60e4831c1}
