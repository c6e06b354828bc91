schema: 1
totals:
  cycles: 2888370
  dram_read_bytes: 9267420
  dram_write_bytes: 4495752
  energy_uj: 2969.61091
  load_cycles: 1908358
  weight_bytes: 3469760
  area_mm2: 2.545565
layers:
  - {name: input.quantize, cycles: 34195, dram_read_bytes: 602112, dram_write_bytes: 150528, energy_uj: 135.029219}
  - {name: stem, cycles: 28580, dram_read_bytes: 160484, dram_write_bytes: 401408, energy_uj: 109.508577}
  - {name: stage1.0.depthwise, cycles: 407162, dram_read_bytes: 492640, dram_write_bytes: 401408, energy_uj: 198.575894}
  - {name: stage1.0.project, cycles: 21968, dram_read_bytes: 402080, dram_write_bytes: 0, energy_uj: 79.128896}
  - {name: stage2.0.expand, cycles: 64512, dram_read_bytes: 2496, dram_write_bytes: 1204224, energy_uj: 239.581976}
  - {name: stage2.0.depthwise, cycles: 306942, dram_read_bytes: 1281888, dram_write_bytes: 301056, energy_uj: 304.250167}
  - {name: stage2.0.project, cycles: 14659, dram_read_bytes: 303600, dram_write_bytes: 0, energy_uj: 58.923641}
  - {name: stage2.1.expand, cycles: 24659, dram_read_bytes: 4896, dram_write_bytes: 451584, energy_uj: 93.2199887}
  - {name: stage2.1.depthwise, cycles: 458039, dram_read_bytes: 688176, dram_write_bytes: 451584, energy_uj: 249.339336}
  - {name: stage2.1.project, cycles: 22472, dram_read_bytes: 455280, dram_write_bytes: 0, energy_uj: 86.8861081}
  - {name: stage2.1.add, cycles: 59, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 3.52756113}
  - {name: stage3.0.expand, cycles: 24542, dram_read_bytes: 4896, dram_write_bytes: 451584, energy_uj: 93.2155212}
  - {name: stage3.0.depthwise, cycles: 116281, dram_read_bytes: 511632, dram_write_bytes: 0, energy_uj: 102.091791}
  - {name: stage3.0.project, cycles: 5017, dram_read_bytes: 4928, dram_write_bytes: 0, energy_uj: 5.6223228}
  - {name: stage3.1.expand, cycles: 8815, dram_read_bytes: 8064, dram_write_bytes: 150528, energy_uj: 32.5610343}
  - {name: stage3.1.depthwise, cycles: 153374, dram_read_bytes: 211008, dram_write_bytes: 150528, energy_uj: 79.2577842}
  - {name: stage3.1.project, cycles: 8178, dram_read_bytes: 156992, dram_write_bytes: 0, energy_uj: 30.3724867}
  - {name: stage3.1.add, cycles: 111, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.17934113}
  - {name: stage3.2.expand, cycles: 6808, dram_read_bytes: 8064, dram_write_bytes: 0, energy_uj: 8.861487}
  - {name: stage3.2.depthwise, cycles: 152973, dram_read_bytes: 3648, dram_write_bytes: 150528, energy_uj: 46.7007047}
  - {name: stage3.2.project, cycles: 7838, dram_read_bytes: 156992, dram_write_bytes: 0, energy_uj: 30.3595043}
  - {name: stage3.2.add, cycles: 113, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.1794175}
  - {name: stage4.0.expand, cycles: 6808, dram_read_bytes: 8064, dram_write_bytes: 0, energy_uj: 8.861487}
  - {name: stage4.0.depthwise, cycles: 38734, dram_read_bytes: 3648, dram_write_bytes: 0, energy_uj: 7.76069461}
  - {name: stage4.0.project, cycles: 3441, dram_read_bytes: 12928, dram_write_bytes: 0, energy_uj: 4.88175875}
  - {name: stage4.1.expand, cycles: 6159, dram_read_bytes: 28416, dram_write_bytes: 0, energy_uj: 10.2157297}
  - {name: stage4.1.depthwise, cycles: 76849, dram_read_bytes: 7296, dram_write_bytes: 0, energy_uj: 12.1038595}
  - {name: stage4.1.project, cycles: 6036, dram_read_bytes: 25216, dram_write_bytes: 0, energy_uj: 9.80457202}
  - {name: stage4.1.add, cycles: 141, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.592935254}
  - {name: stage4.2.expand, cycles: 6350, dram_read_bytes: 28416, dram_write_bytes: 0, energy_uj: 10.2230227}
  - {name: stage4.2.depthwise, cycles: 76849, dram_read_bytes: 7296, dram_write_bytes: 0, energy_uj: 12.1038595}
  - {name: stage4.2.project, cycles: 5694, dram_read_bytes: 25216, dram_write_bytes: 0, energy_uj: 9.13425095}
  - {name: stage4.2.add, cycles: 76, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.590453328}
  - {name: stage4.3.expand, cycles: 6159, dram_read_bytes: 28416, dram_write_bytes: 0, energy_uj: 10.2157297}
  - {name: stage4.3.depthwise, cycles: 76849, dram_read_bytes: 7296, dram_write_bytes: 0, energy_uj: 12.1038595}
  - {name: stage4.3.project, cycles: 5692, dram_read_bytes: 25216, dram_write_bytes: 0, energy_uj: 9.13417458}
  - {name: stage4.3.add, cycles: 76, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.590453328}
  - {name: stage5.0.expand, cycles: 6350, dram_read_bytes: 28416, dram_write_bytes: 0, energy_uj: 10.2230227}
  - {name: stage5.0.depthwise, cycles: 76849, dram_read_bytes: 7296, dram_write_bytes: 0, energy_uj: 12.1038595}
  - {name: stage5.0.project, cycles: 8195, dram_read_bytes: 37824, dram_write_bytes: 0, energy_uj: 13.1926967}
  - {name: stage5.1.expand, cycles: 12610, dram_read_bytes: 61056, dram_write_bytes: 0, energy_uj: 20.9657591}
  - {name: stage5.1.depthwise, cycles: 115215, dram_read_bytes: 10944, dram_write_bytes: 112896, energy_uj: 35.8707403}
  - {name: stage5.1.project, cycles: 12236, dram_read_bytes: 169152, dram_write_bytes: 0, energy_uj: 36.9457441}
  - {name: stage5.1.add, cycles: 216, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.889574706}
  - {name: stage5.2.expand, cycles: 12822, dram_read_bytes: 61056, dram_write_bytes: 0, energy_uj: 20.973854}
  - {name: stage5.2.depthwise, cycles: 115215, dram_read_bytes: 10944, dram_write_bytes: 112896, energy_uj: 35.8707403}
  - {name: stage5.2.project, cycles: 13158, dram_read_bytes: 169152, dram_write_bytes: 0, energy_uj: 36.9809492}
  - {name: stage5.2.add, cycles: 216, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.889574706}
  - {name: stage6.0.expand, cycles: 12603, dram_read_bytes: 61056, dram_write_bytes: 0, energy_uj: 20.9654918}
  - {name: stage6.0.depthwise, cycles: 29307, dram_read_bytes: 10944, dram_write_bytes: 0, energy_uj: 7.17232302}
  - {name: stage6.0.project, cycles: 5400, dram_read_bytes: 93760, dram_write_bytes: 0, energy_uj: 19.9922526}
  - {name: stage6.1.expand, cycles: 9484, dram_read_bytes: 163200, dram_write_bytes: 0, energy_uj: 34.843696}
  - {name: stage6.1.depthwise, cycles: 47988, dram_read_bytes: 18240, dram_write_bytes: 0, energy_uj: 10.0867814}
  - {name: stage6.1.project, cycles: 8531, dram_read_bytes: 155200, dram_write_bytes: 0, energy_uj: 32.8888464}
  - {name: stage6.1.add, cycles: 69, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.369854275}
  - {name: stage6.2.expand, cycles: 8417, dram_read_bytes: 163200, dram_write_bytes: 0, energy_uj: 34.8029542}
  - {name: stage6.2.depthwise, cycles: 47988, dram_read_bytes: 18240, dram_write_bytes: 0, energy_uj: 10.0867814}
  - {name: stage6.2.project, cycles: 8531, dram_read_bytes: 155200, dram_write_bytes: 0, energy_uj: 32.8888464}
  - {name: stage6.2.add, cycles: 68, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.369816091}
  - {name: stage7.0.expand, cycles: 9484, dram_read_bytes: 163200, dram_write_bytes: 0, energy_uj: 34.843696}
  - {name: stage7.0.depthwise, cycles: 47988, dram_read_bytes: 18240, dram_write_bytes: 0, energy_uj: 10.0867814}
  - {name: stage7.0.project, cycles: 16210, dram_read_bytes: 310400, dram_write_bytes: 0, energy_uj: 65.333321}
  - {name: head, cycles: 21163, dram_read_bytes: 422400, dram_write_bytes: 0, energy_uj: 88.9617937}
  - {name: avgpool, cycles: 2084, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 1.43358771}
  - {name: flatten, cycles: 0, dram_read_bytes: 0, dram_write_bytes: 0, energy_uj: 0.0}
  - {name: fc, cycles: 56325, dram_read_bytes: 1290000, dram_write_bytes: 1000, energy_uj: 230.973787}
  - {name: fc.dequantize, cycles: 438, dram_read_bytes: 1000, dram_write_bytes: 4000, energy_uj: 0.914187557}
