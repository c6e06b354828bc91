schema: 1
totals:
  cycles: 2328
  dram_read_bytes: 6280
  dram_write_bytes: 1594
  energy_uj: 1.75342979
  load_cycles: 1951
  weight_bytes: 1259
  area_mm2: 2.961895
  outputs: xefda70d60e4831c1
layers:
  - {name: input.quantize, cycles: 507, dram_read_bytes: 3136, dram_write_bytes: 1568, energy_uj: 0.866056426, values: x6bc3ee2a64c7f5e4}
  - {name: stem, cycles: 548, dram_read_bytes: 1760, dram_write_bytes: 0, energy_uj: 0.37547286, values: x1ae2307e6361c7a4}
  - {name: depthwise, cycles: 350, dram_read_bytes: 196, dram_write_bytes: 0, energy_uj: 0.174594362, values: x722478f1d41380c8}
  - {name: sum, cycles: 50, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0271403332, values: xd5a390d763e98601}
  - {name: pool, cycles: 49, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0131601228, values: x02982bd57ab9d722}
  - {name: pointwise, cycles: 158, dram_read_bytes: 88, dram_write_bytes: 0, energy_uj: 0.0314905955, values: xe4cf4cb38f970ed8}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0, values: xe4cf4cb38f970ed8}
  - {name: flatten.convert, cycles: 51, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0124518588, values: x595e56390589d4a9}
  - {name: fc, cycles: 412, dram_read_bytes: 1094, dram_write_bytes: 6, energy_uj: 0.228070852, values: xb9ad35942b24f349}
  - {name: fc.dequantize, cycles: 203, dram_read_bytes: 6, dram_write_bytes: 20, energy_uj: 0.0249923786, values: xefda70d60e4831c1}
