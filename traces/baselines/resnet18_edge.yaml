schema: 1
totals:
  cycles: 1995193
  dram_read_bytes: 15012153
  dram_write_bytes: 908168
  energy_uj: 4138.11995
  load_cycles: 12084267
  weight_bytes: 11678912
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 34195, dram_read_bytes: 602112, dram_write_bytes: 150528, energy_uj: 135.029219}
  - {name: conv1, cycles: 169141, dram_read_bytes: 235201, dram_write_bytes: 0, energy_uj: 158.654153}
  - {name: maxpool, cycles: 5641, dram_read_bytes: 0, dram_write_bytes: 200704, energy_uj: 61.3999436}
  - {name: layer1.0.conv1, cycles: 118891, dram_read_bytes: 321024, dram_write_bytes: 0, energy_uj: 136.252004}
  - {name: layer1.0.conv2, cycles: 116102, dram_read_bytes: 37504, dram_write_bytes: 0, energy_uj: 92.8989591}
  - {name: layer1.0.add, cycles: 314, dram_read_bytes: 200704, dram_write_bytes: 200704, energy_uj: 72.4072466}
  - {name: layer1.1.conv1, cycles: 117763, dram_read_bytes: 321024, dram_write_bytes: 0, energy_uj: 136.208933}
  - {name: layer1.1.conv2, cycles: 116060, dram_read_bytes: 37504, dram_write_bytes: 0, energy_uj: 92.8973554}
  - {name: layer1.1.add, cycles: 359, dram_read_bytes: 200704, dram_write_bytes: 200704, energy_uj: 72.4089648}
  - {name: layer2.0.conv1, cycles: 63022, dram_read_bytes: 580480, dram_write_bytes: 0, energy_uj: 141.70047}
  - {name: layer2.0.conv2, cycles: 120288, dram_read_bytes: 446208, dram_write_bytes: 0, energy_uj: 163.776078}
  - {name: layer2.0.downsample, cycles: 7820, dram_read_bytes: 59648, dram_write_bytes: 0, energy_uj: 16.1422908}
  - {name: layer2.0.add, cycles: 230, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 2.07342009}
  - {name: layer2.1.conv1, cycles: 118939, dram_read_bytes: 297472, dram_write_bytes: 0, energy_uj: 136.229184}
  - {name: layer2.1.conv2, cycles: 123754, dram_read_bytes: 446208, dram_write_bytes: 0, energy_uj: 162.590535}
  - {name: layer2.1.add, cycles: 212, dram_read_bytes: 0, dram_write_bytes: 100352, energy_uj: 20.4571147}
  - {name: layer3.0.conv1, cycles: 61016, dram_read_bytes: 401408, dram_write_bytes: 50176, energy_uj: 117.786788}
  - {name: layer3.0.conv2, cycles: 117943, dram_read_bytes: 642560, dram_write_bytes: 0, energy_uj: 187.32058}
  - {name: layer3.0.downsample, cycles: 8330, dram_read_bytes: 60416, dram_write_bytes: 0, energy_uj: 15.8344057}
  - {name: layer3.0.add, cycles: 160, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 2.35631489}
  - {name: layer3.1.conv1, cycles: 116477, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 179.390299}
  - {name: layer3.1.conv2, cycles: 116562, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 184.053215}
  - {name: layer3.1.add, cycles: 423, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 2.36635714}
  - {name: layer4.0.conv1, cycles: 61240, dram_read_bytes: 1184768, dram_write_bytes: 0, energy_uj: 247.089071}
  - {name: layer4.0.conv2, cycles: 120566, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 491.635339}
  - {name: layer4.0.downsample, cycles: 7783, dram_read_bytes: 136192, dram_write_bytes: 0, energy_uj: 28.5740196}
  - {name: layer4.0.add, cycles: 171, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.18163214}
  - {name: layer4.1.conv1, cycles: 118941, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 491.57329}
  - {name: layer4.1.conv2, cycles: 128638, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 491.614084}
  - {name: layer4.1.add, cycles: 116, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.17953205}
  - {name: avgpool, cycles: 863, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.560153766}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 22795, dram_read_bytes: 522000, dram_write_bytes: 1000, energy_uj: 93.5648051}
  - {name: fc.dequantize, cycles: 438, dram_read_bytes: 1000, dram_write_bytes: 4000, energy_uj: 0.914187557}
