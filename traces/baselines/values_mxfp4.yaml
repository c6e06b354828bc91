schema: 1
totals:
  cycles: 3579
  dram_read_bytes: 5313
  dram_write_bytes: 1200
  energy_uj: 1.56673103
  load_cycles: 1925
  weight_bytes: 703
  area_mm2: 2.76659
  outputs: x77253423ee71335c
layers:
  - {name: input.quantize, cycles: 485, dram_read_bytes: 3136, dram_write_bytes: 1176, energy_uj: 0.796110162, values: x33f963dc114bc177}
  - {name: stem, cycles: 525, dram_read_bytes: 1341, dram_write_bytes: 0, energy_uj: 0.298662555, values: x185cd91a4b55136d}
  - {name: depthwise, cycles: 1332, dram_read_bytes: 165, dram_write_bytes: 0, energy_uj: 0.167728648, values: xcca8d3b942e2a859}
  - {name: sum, cycles: 62, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.04634112, values: xed9bb26cf85f85e1}
  - {name: pool, cycles: 53, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0207706104, values: x81ba4a75be0e990b}
  - {name: pointwise, cycles: 294, dram_read_bytes: 72, dram_write_bytes: 0, energy_uj: 0.0440336395, values: xa9b7402e96dc7c33}
  - {name: flatten, cycles: 16, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0058119761, values: xa9b7402e96dc7c33}
  - {name: flatten.convert, cycles: 40, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.00881839499, values: x92e02349ef5f5be8}
  - {name: fc, cycles: 568, dram_read_bytes: 595, dram_write_bytes: 4, energy_uj: 0.154047581, values: x9a7ef514d3d7d6b5}
  - {name: fc.dequantize, cycles: 204, dram_read_bytes: 4, dram_write_bytes: 20, energy_uj: 0.0244063421, values: x77253423ee71335c}
