schema: 1
totals:
  cycles: 234097
  dram_read_bytes: 12499632
  dram_write_bytes: 154528
  energy_uj: 1004.35553
  load_cycles: 3975919
  weight_bytes: 11678912
  area_mm2: 4.3874556
layers:
  - {name: input.quantize, cycles: 2303, dram_read_bytes: 602112, dram_write_bytes: 150528, energy_uj: 37.5899227}
  - {name: conv1, cycles: 27582, dram_read_bytes: 170656, dram_write_bytes: 0, energy_uj: 42.39475}
  - {name: maxpool, cycles: 345, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 10.3959012}
  - {name: layer1.0.conv1, cycles: 16844, dram_read_bytes: 37504, dram_write_bytes: 0, energy_uj: 27.883341}
  - {name: layer1.0.conv2, cycles: 16950, dram_read_bytes: 37504, dram_write_bytes: 0, energy_uj: 27.9019438}
  - {name: layer1.0.add, cycles: 398, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.57161004}
  - {name: layer1.1.conv1, cycles: 16950, dram_read_bytes: 37504, dram_write_bytes: 0, energy_uj: 27.9019438}
  - {name: layer1.1.conv2, cycles: 16950, dram_read_bytes: 37504, dram_write_bytes: 0, energy_uj: 27.9019438}
  - {name: layer1.1.add, cycles: 398, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.57161004}
  - {name: layer2.0.conv1, cycles: 4902, dram_read_bytes: 75008, dram_write_bytes: 0, energy_uj: 15.4249365}
  - {name: layer2.0.conv2, cycles: 7544, dram_read_bytes: 148736, dram_write_bytes: 0, energy_uj: 27.7652456}
  - {name: layer2.0.downsample, cycles: 1752, dram_read_bytes: 9472, dram_write_bytes: 0, energy_uj: 2.84834288}
  - {name: layer2.0.add, cycles: 202, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.786331513}
  - {name: layer2.1.conv1, cycles: 7944, dram_read_bytes: 148736, dram_write_bytes: 0, energy_uj: 27.8354449}
  - {name: layer2.1.conv2, cycles: 7944, dram_read_bytes: 148736, dram_write_bytes: 0, energy_uj: 27.8354449}
  - {name: layer2.1.add, cycles: 398, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.820729165}
  - {name: layer3.0.conv1, cycles: 4216, dram_read_bytes: 297472, dram_write_bytes: 0, energy_uj: 25.1229255}
  - {name: layer3.0.conv2, cycles: 7877, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 49.3493196}
  - {name: layer3.0.downsample, cycles: 978, dram_read_bytes: 35328, dram_write_bytes: 0, energy_uj: 3.23552769}
  - {name: layer3.0.add, cycles: 202, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.410891077}
  - {name: layer3.1.conv1, cycles: 8034, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 49.3768729}
  - {name: layer3.1.conv2, cycles: 7988, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 49.1318866}
  - {name: layer3.1.add, cycles: 150, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.875591884}
  - {name: layer4.0.conv1, cycles: 9965, dram_read_bytes: 1184768, dram_write_bytes: 0, energy_uj: 69.3651823}
  - {name: layer4.0.conv2, cycles: 19685, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 137.865558}
  - {name: layer4.0.downsample, cycles: 1433, dram_read_bytes: 136192, dram_write_bytes: 0, energy_uj: 8.09475282}
  - {name: layer4.0.add, cycles: 104, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.205972033}
  - {name: layer4.1.conv1, cycles: 19734, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 137.874157}
  - {name: layer4.1.conv2, cycles: 19710, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 137.751489}
  - {name: layer4.1.add, cycles: 47, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.432881992}
  - {name: avgpool, cycles: 129, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.21156823}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 4439, dram_read_bytes: 522000, dram_write_bytes: 4000, energy_uj: 26.6215143}
