schema: 1
totals:
  cycles: 11180543
  dram_read_bytes: 28403944
  dram_write_bytes: 3592096
  energy_uj: 10774.9647
  load_cycles: 52703259
  weight_bytes: 11678912
  area_mm2: 1.917869
layers:
  - {name: input.quantize, cycles: 80649, dram_read_bytes: 602112, dram_write_bytes: 150528, energy_uj: 197.766391}
  - {name: conv1, cycles: 2537939, dram_read_bytes: 992536, dram_write_bytes: 802816, energy_uj: 892.032341}
  - {name: maxpool, cycles: 119028, dram_read_bytes: 875840, dram_write_bytes: 200704, energy_uj: 289.875024}
  - {name: layer1.0.conv1, cycles: 504482, dram_read_bytes: 1216128, dram_write_bytes: 200704, energy_uj: 503.549055}
  - {name: layer1.0.conv2, cycles: 504482, dram_read_bytes: 1216128, dram_write_bytes: 200704, energy_uj: 503.549055}
  - {name: layer1.0.add, cycles: 64549, dram_read_bytes: 401408, dram_write_bytes: 200704, energy_uj: 157.751347}
  - {name: layer1.1.conv1, cycles: 504482, dram_read_bytes: 1216128, dram_write_bytes: 200704, energy_uj: 503.549055}
  - {name: layer1.1.conv2, cycles: 504482, dram_read_bytes: 1216128, dram_write_bytes: 200704, energy_uj: 503.549055}
  - {name: layer1.1.add, cycles: 64549, dram_read_bytes: 401408, dram_write_bytes: 200704, energy_uj: 157.751347}
  - {name: layer2.0.conv1, cycles: 255737, dram_read_bytes: 1783040, dram_write_bytes: 100352, energy_uj: 547.7877}
  - {name: layer2.0.conv2, cycles: 504530, dram_read_bytes: 1156352, dram_write_bytes: 100352, energy_uj: 462.58251}
  - {name: layer2.0.downsample, cycles: 39965, dram_read_bytes: 245120, dram_write_bytes: 100352, energy_uj: 96.9237426}
  - {name: layer2.0.add, cycles: 32977, dram_read_bytes: 200704, dram_write_bytes: 100352, energy_uj: 78.8958831}
  - {name: layer2.1.conv1, cycles: 504530, dram_read_bytes: 1156352, dram_write_bytes: 100352, energy_uj: 462.58251}
  - {name: layer2.1.conv2, cycles: 504530, dram_read_bytes: 1156352, dram_write_bytes: 100352, energy_uj: 462.58251}
  - {name: layer2.1.add, cycles: 32977, dram_read_bytes: 200704, dram_write_bytes: 100352, energy_uj: 78.8958831}
  - {name: layer3.0.conv1, cycles: 248682, dram_read_bytes: 1100288, dram_write_bytes: 50176, energy_uj: 363.606438}
  - {name: layer3.0.conv2, cycles: 505628, dram_read_bytes: 993792, dram_write_bytes: 50176, energy_uj: 410.583246}
  - {name: layer3.0.downsample, cycles: 40600, dram_read_bytes: 247808, dram_write_bytes: 50176, energy_uj: 84.289429}
  - {name: layer3.0.add, cycles: 17238, dram_read_bytes: 100352, dram_write_bytes: 50176, energy_uj: 39.4695032}
  - {name: layer3.1.conv1, cycles: 505628, dram_read_bytes: 993792, dram_write_bytes: 50176, energy_uj: 410.583246}
  - {name: layer3.1.conv2, cycles: 505628, dram_read_bytes: 993792, dram_write_bytes: 50176, energy_uj: 410.583246}
  - {name: layer3.1.add, cycles: 17238, dram_read_bytes: 100352, dram_write_bytes: 50176, energy_uj: 39.4695032}
  - {name: layer4.0.conv1, cycles: 352955, dram_read_bytes: 1485824, dram_write_bytes: 25088, energy_uj: 463.11682}
  - {name: layer4.0.conv2, cycles: 700623, dram_read_bytes: 2464768, dram_write_bytes: 25088, energy_uj: 791.727245}
  - {name: layer4.0.downsample, cycles: 44336, dram_read_bytes: 309248, dram_write_bytes: 25088, energy_uj: 93.7338776}
  - {name: layer4.0.add, cycles: 9157, dram_read_bytes: 50176, dram_write_bytes: 25088, energy_uj: 19.7502288}
  - {name: layer4.1.conv1, cycles: 700623, dram_read_bytes: 2464768, dram_write_bytes: 25088, energy_uj: 791.727245}
  - {name: layer4.1.conv2, cycles: 700623, dram_read_bytes: 2464768, dram_write_bytes: 25088, energy_uj: 791.727245}
  - {name: layer4.1.add, cycles: 9157, dram_read_bytes: 50176, dram_write_bytes: 25088, energy_uj: 19.7502288}
  - {name: avgpool, cycles: 3728, dram_read_bytes: 25088, dram_write_bytes: 512, energy_uj: 6.79696082}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 58811, dram_read_bytes: 522512, dram_write_bytes: 4000, energy_uj: 138.42681}
