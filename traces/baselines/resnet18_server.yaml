schema: 1
totals:
  cycles: 244055
  dram_read_bytes: 12500632
  dram_write_bytes: 155528
  energy_uj: 1021.37736
  load_cycles: 9195848
  weight_bytes: 11678912
  area_mm2: 4.3702524
layers:
  - {name: input.quantize, cycles: 2303, dram_read_bytes: 602112, dram_write_bytes: 150528, energy_uj: 37.5838221}
  - {name: conv1, cycles: 27775, dram_read_bytes: 170656, dram_write_bytes: 0, energy_uj: 46.2001221}
  - {name: maxpool, cycles: 7234, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 11.5999305}
  - {name: layer1.0.conv1, cycles: 17056, dram_read_bytes: 37504, dram_write_bytes: 0, energy_uj: 28.8564633}
  - {name: layer1.0.conv2, cycles: 17160, dram_read_bytes: 37504, dram_write_bytes: 0, energy_uj: 28.0499796}
  - {name: layer1.0.add, cycles: 321, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 3.45318264}
  - {name: layer1.1.conv1, cycles: 17108, dram_read_bytes: 37504, dram_write_bytes: 0, energy_uj: 28.8655535}
  - {name: layer1.1.conv2, cycles: 17160, dram_read_bytes: 37504, dram_write_bytes: 0, energy_uj: 28.0499796}
  - {name: layer1.1.add, cycles: 321, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 3.45318264}
  - {name: layer2.0.conv1, cycles: 5045, dram_read_bytes: 75008, dram_write_bytes: 0, energy_uj: 16.114542}
  - {name: layer2.0.conv2, cycles: 8130, dram_read_bytes: 148736, dram_write_bytes: 0, energy_uj: 28.7225127}
  - {name: layer2.0.downsample, cycles: 1789, dram_read_bytes: 9472, dram_write_bytes: 0, energy_uj: 2.85360526}
  - {name: layer2.0.add, cycles: 251, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.74241163}
  - {name: layer2.1.conv1, cycles: 8130, dram_read_bytes: 148736, dram_write_bytes: 0, energy_uj: 28.7225127}
  - {name: layer2.1.conv2, cycles: 8081, dram_read_bytes: 148736, dram_write_bytes: 0, energy_uj: 28.2401203}
  - {name: layer2.1.add, cycles: 251, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.74241163}
  - {name: layer3.0.conv1, cycles: 4272, dram_read_bytes: 297472, dram_write_bytes: 0, energy_uj: 25.3667271}
  - {name: layer3.0.conv2, cycles: 8020, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 49.3688971}
  - {name: layer3.0.downsample, cycles: 1015, dram_read_bytes: 35328, dram_write_bytes: 0, energy_uj: 3.24132268}
  - {name: layer3.0.add, cycles: 251, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.893144484}
  - {name: layer3.1.conv1, cycles: 8020, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 49.3688971}
  - {name: layer3.1.conv2, cycles: 7983, dram_read_bytes: 592384, dram_write_bytes: 0, energy_uj: 49.1255158}
  - {name: layer3.1.add, cycles: 141, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.873915374}
  - {name: layer4.0.conv1, cycles: 9951, dram_read_bytes: 1184768, dram_write_bytes: 0, energy_uj: 69.3558778}
  - {name: layer4.0.conv2, cycles: 19743, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 137.862151}
  - {name: layer4.0.downsample, cycles: 1452, dram_read_bytes: 136192, dram_write_bytes: 0, energy_uj: 8.09708813}
  - {name: layer4.0.add, cycles: 135, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.448232938}
  - {name: layer4.1.conv1, cycles: 19748, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 137.863025}
  - {name: layer4.1.conv2, cycles: 19710, dram_read_bytes: 2364416, dram_write_bytes: 0, energy_uj: 137.737926}
  - {name: layer4.1.add, cycles: 47, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.43284965}
  - {name: avgpool, cycles: 130, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.214071755}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 5152, dram_read_bytes: 522000, dram_write_bytes: 1000, energy_uj: 26.5996518}
  - {name: fc.dequantize, cycles: 170, dram_read_bytes: 1000, dram_write_bytes: 4000, energy_uj: 0.277735951}
