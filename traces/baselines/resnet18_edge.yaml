schema: 1
totals:
  cycles: 1994412
  dram_read_bytes: 15011153
  dram_write_bytes: 907168
  energy_uj: 4139.67708
  load_cycles: 9124468
  weight_bytes: 11678912
  area_mm2: 2.600861
layers:
  - {name: input.quantize, cycles: 34195, dram_read_bytes: 602112, dram_write_bytes: 150528, energy_uj: 135.072634}
  - {name: conv1, cycles: 169141, dram_read_bytes: 235201, dram_write_bytes: 0, energy_uj: 158.794446}
  - {name: maxpool, cycles: 5641, dram_read_bytes: 0, dram_write_bytes: 200704, energy_uj: 61.4046225}
  - {name: layer1.0.conv1, cycles: 119061, dram_read_bytes: 321024, dram_write_bytes: 0, energy_uj: 136.35725}
  - {name: layer1.0.conv2, cycles: 119126, dram_read_bytes: 37504, dram_write_bytes: 0, energy_uj: 89.9798912}
  - {name: layer1.0.add, cycles: 137, dram_read_bytes: 200704, dram_write_bytes: 200704, energy_uj: 72.4006017}
  - {name: layer1.1.conv1, cycles: 118489, dram_read_bytes: 321024, dram_write_bytes: 0, energy_uj: 136.334934}
  - {name: layer1.1.conv2, cycles: 119416, dram_read_bytes: 37504, dram_write_bytes: 0, energy_uj: 89.9912049}
  - {name: layer1.1.add, cycles: 132, dram_read_bytes: 200704, dram_write_bytes: 200704, energy_uj: 72.4004067}
  - {name: layer2.0.conv1, cycles: 63314, dram_read_bytes: 580480, dram_write_bytes: 0, energy_uj: 141.764135}
  - {name: layer2.0.conv2, cycles: 120288, dram_read_bytes: 446208, dram_write_bytes: 0, energy_uj: 163.87585}
  - {name: layer2.0.downsample, cycles: 7820, dram_read_bytes: 59648, dram_write_bytes: 0, energy_uj: 16.148777}
  - {name: layer2.0.add, cycles: 230, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 2.07361086}
  - {name: layer2.1.conv1, cycles: 118939, dram_read_bytes: 297472, dram_write_bytes: 0, energy_uj: 136.327837}
  - {name: layer2.1.conv2, cycles: 123754, dram_read_bytes: 446208, dram_write_bytes: 0, energy_uj: 162.693182}
  - {name: layer2.1.add, cycles: 212, dram_read_bytes: 0, dram_write_bytes: 100352, energy_uj: 20.4572905}
  - {name: layer3.0.conv1, cycles: 61016, dram_read_bytes: 401408, dram_write_bytes: 50176, energy_uj: 117.837397}
  - {name: layer3.0.conv2, cycles: 117943, dram_read_bytes: 642560, dram_write_bytes: 0, energy_uj: 187.418406}
  - {name: layer3.0.downsample, cycles: 8330, dram_read_bytes: 60416, dram_write_bytes: 0, energy_uj: 15.841315}
  - {name: layer3.0.add, cycles: 160, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 2.3564476}
  - {name: layer3.1.conv1, cycles: 116477, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 179.486909}
  - {name: layer3.1.conv2, cycles: 116562, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 184.149896}
  - {name: layer3.1.add, cycles: 423, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 2.366708}
  - {name: layer4.0.conv1, cycles: 61240, dram_read_bytes: 1184768, dram_write_bytes: 0, energy_uj: 247.139866}
  - {name: layer4.0.conv2, cycles: 120566, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 491.735341}
  - {name: layer4.0.downsample, cycles: 7783, dram_read_bytes: 136192, dram_write_bytes: 0, energy_uj: 28.5804752}
  - {name: layer4.0.add, cycles: 171, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.18177398}
  - {name: layer4.1.conv1, cycles: 118941, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 491.671945}
  - {name: layer4.1.conv2, cycles: 120489, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 497.958679}
  - {name: layer4.1.add, cycles: 116, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.17962827}
  - {name: avgpool, cycles: 863, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.560869573}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 23437, dram_read_bytes: 522000, dram_write_bytes: 4000, energy_uj: 94.1347564}
