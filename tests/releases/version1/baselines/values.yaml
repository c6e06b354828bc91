schema: 1
totals:
  cycles: 2061
  dram_read_bytes: 3645
  dram_write_bytes: 153
  energy_uj: 0.932505221
  load_cycles: 1391
  weight_bytes: 422
  area_mm2: 2.545565
  outputs: xb7414145f7c8cdb2
layers:
  - {name: input.quantize, cycles: 174, dram_read_bytes: 512, dram_write_bytes: 128, energy_uj: 0.120354414, values: x7ab795348cca1e3d}
  - {name: stem, cycles: 264, dram_read_bytes: 296, dram_write_bytes: 0, energy_uj: 0.0809124114, values: x954eff8ab03da519}
  - {name: stem.activation, cycles: 21, dram_read_bytes: 1024, dram_write_bytes: 0, energy_uj: 0.192095542, values: xd5d90b9c4f91d9e3}
  - {name: depthwise, cycles: 550, dram_read_bytes: 114, dram_write_bytes: 0, energy_uj: 0.0842665708, values: xe71818140165b1ed}
  - {name: mean, cycles: 22, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.00885863028, values: x3b2010ff53d073b7}
  - {name: gate, cycles: 152, dram_read_bytes: 96, dram_write_bytes: 0, energy_uj: 0.0281786932, values: xd6202e17f14f142e}
  - {name: gate.activation, cycles: 86, dram_read_bytes: 1024, dram_write_bytes: 0, energy_uj: 0.184318443, values: x9c749520d60ef1e8}
  - {name: gated, cycles: 49, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0224181217, values: xbaf88ebd3c0b15db}
  - {name: sum, cycles: 27, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0240601541, values: x38538ea03ec53185}
  - {name: largest, cycles: 22, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0106315365, values: x72a72ce750363882}
  - {name: pointwise, cycles: 166, dram_read_bytes: 64, dram_write_bytes: 0, energy_uj: 0.0266398991, values: xf5cfbe923424dac2}
  - {name: joined, cycles: 20, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.00720733623, values: x639d569f812f8864}
  - {name: average, cycles: 14, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.00461436036, values: x5d1b2e67234e30b2}
  - {name: flatten, cycles: 4, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.00120334502, values: x5d1b2e67234e30b2}
  - {name: fc, cycles: 208, dram_read_bytes: 250, dram_write_bytes: 0, energy_uj: 0.0592762757, values: x07a83cb535cdb446}
  - {name: probabilities, cycles: 146, dram_read_bytes: 260, dram_write_bytes: 5, energy_uj: 0.0614972197, values: xcb5ff694a6d155e8}
  - {name: probabilities.dequantize, cycles: 136, dram_read_bytes: 5, dram_write_bytes: 20, energy_uj: 0.0159722686, values: xb7414145f7c8cdb2}
