schema: 1
totals:
  cycles: 1997574
  dram_read_bytes: 16143780
  dram_write_bytes: 2313096
  energy_uj: 4499.69202
  load_cycles: 13221891
  weight_bytes: 11678912
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 34195, dram_read_bytes: 602112, dram_write_bytes: 150528, energy_uj: 135.029219}
  - {name: conv1, cycles: 135989, dram_read_bytes: 213676, dram_write_bytes: 802816, energy_uj: 266.894657}
  - {name: maxpool, cycles: 59326, dram_read_bytes: 875840, dram_write_bytes: 200704, energy_uj: 200.108559}
  - {name: layer1.0.conv1, cycles: 116910, dram_read_bytes: 289920, dram_write_bytes: 200704, energy_uj: 161.892992}
  - {name: layer1.0.conv2, cycles: 116527, dram_read_bytes: 289920, dram_write_bytes: 0, energy_uj: 127.745377}
  - {name: layer1.0.add, cycles: 613, dram_read_bytes: 200704, dram_write_bytes: 200704, energy_uj: 72.4186634}
  - {name: layer1.1.conv1, cycles: 116910, dram_read_bytes: 289920, dram_write_bytes: 200704, energy_uj: 161.892992}
  - {name: layer1.1.conv2, cycles: 116527, dram_read_bytes: 289920, dram_write_bytes: 0, energy_uj: 127.745377}
  - {name: layer1.1.add, cycles: 941, dram_read_bytes: 200704, dram_write_bytes: 200704, energy_uj: 72.4311876}
  - {name: layer2.0.conv1, cycles: 60285, dram_read_bytes: 290240, dram_write_bytes: 0, energy_uj: 92.1867445}
  - {name: layer2.0.conv2, cycles: 115375, dram_read_bytes: 148736, dram_write_bytes: 100352, energy_uj: 126.909814}
  - {name: layer2.0.downsample, cycles: 11832, dram_read_bytes: 59648, dram_write_bytes: 0, energy_uj: 15.7357173}
  - {name: layer2.0.add, cycles: 188, dram_read_bytes: 100352, dram_write_bytes: 0, energy_uj: 20.4561983}
  - {name: layer2.1.conv1, cycles: 115480, dram_read_bytes: 148736, dram_write_bytes: 100352, energy_uj: 126.913823}
  - {name: layer2.1.conv2, cycles: 117320, dram_read_bytes: 609536, dram_write_bytes: 0, energy_uj: 181.869535}
  - {name: layer2.1.add, cycles: 831, dram_read_bytes: 0, dram_write_bytes: 100352, energy_uj: 20.4807502}
  - {name: layer3.0.conv1, cycles: 60311, dram_read_bytes: 696320, dram_write_bytes: 0, energy_uj: 160.040162}
  - {name: layer3.0.conv2, cycles: 116495, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 179.390986}
  - {name: layer3.0.downsample, cycles: 7630, dram_read_bytes: 60416, dram_write_bytes: 0, energy_uj: 15.8076773}
  - {name: layer3.0.add, cycles: 164, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 2.35646762}
  - {name: layer3.1.conv1, cycles: 116241, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 179.381287}
  - {name: layer3.1.conv2, cycles: 115676, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 184.019384}
  - {name: layer3.1.add, cycles: 544, dram_read_bytes: 0, dram_write_bytes: 50176, energy_uj: 10.2452817}
  - {name: layer4.0.conv1, cycles: 63202, dram_read_bytes: 1234944, dram_write_bytes: 0, energy_uj: 255.038292}
  - {name: layer4.0.conv2, cycles: 116899, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 491.49532}
  - {name: layer4.0.downsample, cycles: 8421, dram_read_bytes: 148736, dram_write_bytes: 0, energy_uj: 30.5669568}
  - {name: layer4.0.add, cycles: 171, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.18163214}
  - {name: layer4.1.conv1, cycles: 118121, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 491.54198}
  - {name: layer4.1.conv2, cycles: 128583, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 491.611984}
  - {name: layer4.1.add, cycles: 111, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.17934113}
  - {name: avgpool, cycles: 858, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.57436676}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 24460, dram_read_bytes: 522000, dram_write_bytes: 1000, energy_uj: 93.6351045}
  - {name: fc.dequantize, cycles: 438, dram_read_bytes: 1000, dram_write_bytes: 4000, energy_uj: 0.914187557}
