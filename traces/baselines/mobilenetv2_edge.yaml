schema: 1
totals:
  cycles: 2864430
  dram_read_bytes: 5086465
  dram_write_bytes: 706464
  energy_uj: 1689.46085
  load_cycles: 1625177
  weight_bytes: 3469760
  area_mm2: 2.600861
layers:
  - {name: input.quantize, cycles: 34195, dram_read_bytes: 602112, dram_write_bytes: 150528, energy_uj: 135.072634}
  - {name: stem, cycles: 18266, dram_read_bytes: 170609, dram_write_bytes: 0, energy_uj: 48.2054832}
  - {name: stage1.0.depthwise, cycles: 407544, dram_read_bytes: 608, dram_write_bytes: 401408, energy_uj: 122.314121}
  - {name: stage1.0.project, cycles: 20937, dram_read_bytes: 402080, dram_write_bytes: 0, energy_uj: 76.5505478}
  - {name: stage2.0.expand, cycles: 55728, dram_read_bytes: 2496, dram_write_bytes: 0, energy_uj: 46.1003227}
  - {name: stage2.0.depthwise, cycles: 313091, dram_read_bytes: 1840, dram_write_bytes: 0, energy_uj: 58.7092833}
  - {name: stage2.0.project, cycles: 11664, dram_read_bytes: 20352, dram_write_bytes: 75264, energy_uj: 22.6781243}
  - {name: stage2.1.expand, cycles: 22242, dram_read_bytes: 99744, dram_write_bytes: 0, energy_uj: 31.4889541}
  - {name: stage2.1.depthwise, cycles: 468192, dram_read_bytes: 2736, dram_write_bytes: 0, energy_uj: 70.5076229}
  - {name: stage2.1.project, cycles: 18525, dram_read_bytes: 3696, dram_write_bytes: 0, energy_uj: 11.0171693}
  - {name: stage2.1.add, cycles: 57, dram_read_bytes: 75264, dram_write_bytes: 75264, energy_uj: 27.1504451}
  - {name: stage3.0.expand, cycles: 20944, dram_read_bytes: 80160, dram_write_bytes: 0, energy_uj: 28.1077366}
  - {name: stage3.0.depthwise, cycles: 116844, dram_read_bytes: 2736, dram_write_bytes: 0, energy_uj: 23.610079}
  - {name: stage3.0.project, cycles: 5236, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 3.95236915}
  - {name: stage3.1.expand, cycles: 6678, dram_read_bytes: 8064, dram_write_bytes: 0, energy_uj: 9.44452096}
  - {name: stage3.1.depthwise, cycles: 153540, dram_read_bytes: 3648, dram_write_bytes: 0, energy_uj: 23.6428359}
  - {name: stage3.1.project, cycles: 6154, dram_read_bytes: 6464, dram_write_bytes: 0, energy_uj: 5.50617336}
  - {name: stage3.1.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.516159472}
  - {name: stage3.2.expand, cycles: 6678, dram_read_bytes: 8064, dram_write_bytes: 0, energy_uj: 9.44452096}
  - {name: stage3.2.depthwise, cycles: 153540, dram_read_bytes: 3648, dram_write_bytes: 0, energy_uj: 23.6428359}
  - {name: stage3.2.project, cycles: 6154, dram_read_bytes: 6464, dram_write_bytes: 0, energy_uj: 5.50617336}
  - {name: stage3.2.add, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.516159472}
  - {name: stage4.0.expand, cycles: 6674, dram_read_bytes: 8064, dram_write_bytes: 0, energy_uj: 8.53243445}
  - {name: stage4.0.depthwise, cycles: 38449, dram_read_bytes: 3648, dram_write_bytes: 0, energy_uj: 7.65941233}
  - {name: stage4.0.project, cycles: 2818, dram_read_bytes: 12928, dram_write_bytes: 0, energy_uj: 4.1114322}
  - {name: stage4.1.expand, cycles: 6159, dram_read_bytes: 28416, dram_write_bytes: 0, energy_uj: 9.86951385}
  - {name: stage4.1.depthwise, cycles: 76769, dram_read_bytes: 7296, dram_write_bytes: 0, energy_uj: 12.363676}
  - {name: stage4.1.project, cycles: 5600, dram_read_bytes: 25216, dram_write_bytes: 0, energy_uj: 8.63857763}
  - {name: stage4.1.add, cycles: 277, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.598357961}
  - {name: stage4.2.expand, cycles: 6159, dram_read_bytes: 28416, dram_write_bytes: 0, energy_uj: 9.86951385}
  - {name: stage4.2.depthwise, cycles: 76762, dram_read_bytes: 7296, dram_write_bytes: 0, energy_uj: 12.3634029}
  - {name: stage4.2.project, cycles: 5600, dram_read_bytes: 25216, dram_write_bytes: 0, energy_uj: 8.63857763}
  - {name: stage4.2.add, cycles: 276, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.598318948}
  - {name: stage4.3.expand, cycles: 6159, dram_read_bytes: 28416, dram_write_bytes: 0, energy_uj: 9.86951385}
  - {name: stage4.3.depthwise, cycles: 76769, dram_read_bytes: 7296, dram_write_bytes: 0, energy_uj: 12.363676}
  - {name: stage4.3.project, cycles: 5600, dram_read_bytes: 25216, dram_write_bytes: 0, energy_uj: 8.63857763}
  - {name: stage4.3.add, cycles: 277, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.598357961}
  - {name: stage5.0.expand, cycles: 6159, dram_read_bytes: 28416, dram_write_bytes: 0, energy_uj: 9.86951385}
  - {name: stage5.0.depthwise, cycles: 76762, dram_read_bytes: 7296, dram_write_bytes: 0, energy_uj: 12.3634029}
  - {name: stage5.0.project, cycles: 7591, dram_read_bytes: 37824, dram_write_bytes: 0, energy_uj: 11.6907863}
  - {name: stage5.1.expand, cycles: 12554, dram_read_bytes: 61056, dram_write_bytes: 0, energy_uj: 20.3260167}
  - {name: stage5.1.depthwise, cycles: 116044, dram_read_bytes: 10944, dram_write_bytes: 0, energy_uj: 18.5802549}
  - {name: stage5.1.project, cycles: 11818, dram_read_bytes: 56256, dram_write_bytes: 0, energy_uj: 21.8182509}
  - {name: stage5.1.add, cycles: 131, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.886437767}
  - {name: stage5.2.expand, cycles: 12554, dram_read_bytes: 61056, dram_write_bytes: 0, energy_uj: 20.3260167}
  - {name: stage5.2.depthwise, cycles: 116310, dram_read_bytes: 10944, dram_write_bytes: 0, energy_uj: 18.5906324}
  - {name: stage5.2.project, cycles: 11818, dram_read_bytes: 56256, dram_write_bytes: 0, energy_uj: 21.8182509}
  - {name: stage5.2.add, cycles: 131, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.886437767}
  - {name: stage6.0.expand, cycles: 12843, dram_read_bytes: 61056, dram_write_bytes: 0, energy_uj: 20.3372914}
  - {name: stage6.0.depthwise, cycles: 29078, dram_read_bytes: 10944, dram_write_bytes: 0, energy_uj: 7.18769746}
  - {name: stage6.0.project, cycles: 4950, dram_read_bytes: 93760, dram_write_bytes: 0, energy_uj: 19.6085202}
  - {name: stage6.1.expand, cycles: 9092, dram_read_bytes: 163200, dram_write_bytes: 0, energy_uj: 34.7333095}
  - {name: stage6.1.depthwise, cycles: 48068, dram_read_bytes: 18240, dram_write_bytes: 0, energy_uj: 10.1297056}
  - {name: stage6.1.project, cycles: 8542, dram_read_bytes: 155200, dram_write_bytes: 0, energy_uj: 32.8963515}
  - {name: stage6.1.add, cycles: 69, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.369911506}
  - {name: stage6.2.expand, cycles: 8233, dram_read_bytes: 163200, dram_write_bytes: 0, energy_uj: 34.6997974}
  - {name: stage6.2.depthwise, cycles: 48007, dram_read_bytes: 18240, dram_write_bytes: 0, energy_uj: 10.1273259}
  - {name: stage6.2.project, cycles: 8548, dram_read_bytes: 155200, dram_write_bytes: 0, energy_uj: 32.8965856}
  - {name: stage6.2.add, cycles: 69, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.369911506}
  - {name: stage7.0.expand, cycles: 8233, dram_read_bytes: 163200, dram_write_bytes: 0, energy_uj: 34.6997974}
  - {name: stage7.0.depthwise, cycles: 47988, dram_read_bytes: 18240, dram_write_bytes: 0, energy_uj: 10.1265846}
  - {name: stage7.0.project, cycles: 15717, dram_read_bytes: 310400, dram_write_bytes: 0, energy_uj: 64.7097735}
  - {name: head, cycles: 22654, dram_read_bytes: 422400, dram_write_bytes: 0, energy_uj: 88.8315956}
  - {name: avgpool, cycles: 2002, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.591628305}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 57908, dram_read_bytes: 1290000, dram_write_bytes: 4000, energy_uj: 231.591451}
