schema: 1
totals:
  cycles: 8605
  dram_read_bytes: 17098
  dram_write_bytes: 834
  energy_uj: 6.0730057
  load_cycles: 44659
  weight_bytes: 10868
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 404, dram_read_bytes: 3136, dram_write_bytes: 784, energy_uj: 0.719702869}
  - {name: stem.conv, cycles: 1230, dram_read_bytes: 1164, dram_write_bytes: 0, energy_uj: 0.685248256}
  - {name: pool, cycles: 448, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.336961867}
  - {name: block1.first.conv, cycles: 1235, dram_read_bytes: 736, dram_write_bytes: 0, energy_uj: 0.597879492}
  - {name: block1.second.conv, cycles: 1237, dram_read_bytes: 1312, dram_write_bytes: 0, energy_uj: 0.665866581}
  - {name: block1.add, cycles: 59, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.149140671}
  - {name: down.conv, cycles: 522, dram_read_bytes: 1472, dram_write_bytes: 0, energy_uj: 0.464450624}
  - {name: block2.first.conv, cycles: 622, dram_read_bytes: 2624, dram_write_bytes: 0, energy_uj: 0.750590243}
  - {name: block2.second.conv, cycles: 609, dram_read_bytes: 2624, dram_write_bytes: 0, energy_uj: 0.72950188}
  - {name: block2.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0760403993}
  - {name: flatten, cycles: 122, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0458423399}
  - {name: fc, cycles: 1910, dram_read_bytes: 4020, dram_write_bytes: 10, energy_uj: 0.830114339}
  - {name: fc.dequantize, cycles: 139, dram_read_bytes: 10, dram_write_bytes: 40, energy_uj: 0.021666135}
