# Cycles, bytes, energy and values across networks, boards and formats, with baselines in traces/
baselines: ../../traces/baselines
samples: 4  # of each case with values
cases:
  # Networks and boards
  - {name: resnet18_edge, network: resnet18, board: edge}
  - {name: resnet18_server, network: resnet18, board: server}
  - {name: resnet18_gemmini16, network: resnet18, board: gemmini16}
  - {name: resnet50_tpuv3, network: resnet50, board: tpuv3}
  - {name: mobilenetv2_edge, network: mobilenetv2, board: edge}
  - {name: bert_base_server, network: bert_base, board: server}
  - {name: fashion_cnn_tiny, network: fashion_cnn, board: tiny}
  - {name: fashion_cnn_edge, network: fashion_cnn, board: edge}
  - {name: fashion_cnn_server, network: fashion_cnn, board: server}
  - {name: fashion_cnn_gemmini8, network: fashion_cnn, board: gemmini8}
  - {name: fashion_cnn_gemmini16, network: fashion_cnn, board: gemmini16}
  - {name: fashion_cnn_tpuv3, network: fashion_cnn, board: tpuv3}

  # Settings of the board
  - {name: fashion_cnn_os, network: fashion_cnn, set: {board.mac_array.dataflow: os}}
  - {name: fashion_cnn_is, network: fashion_cnn, set: {board.mac_array.dataflow: is}}
  - {name: fashion_cnn_auto, network: fashion_cnn, set: {board.mac_array.dataflow: auto}}
  - {name: fashion_cnn_two_arrays, network: fashion_cnn, set: {board.mac_array.count: 2}}
  - {name: fashion_cnn_4kib, network: fashion_cnn, set: {board.scratchpad.size_kib: 4}}
  - {name: fashion_cnn_one_dma, network: fashion_cnn, set: {board.dma.channels: 1}}
  - {name: fashion_cnn_ddr4, network: fashion_cnn, set: {board.dram.part: ddr4_3200}}
  - {name: fashion_cnn_ideal_dram, network: fashion_cnn, set: {board.dram.part: ideal}}
  - {name: fashion_cnn_7nm, network: fashion_cnn, set: {board.technology.node: 7nm}}
  - {name: fashion_cnn_least_energy, network: fashion_cnn, set: {board.mapper.objective: energy}}
  - {name: fashion_cnn_batch8, network: fashion_cnn, batch: 8}

  # Formats
  - {name: fashion_cnn_float32, network: fashion_cnn, quant: float32}
  - {name: fashion_cnn_int2, network: fashion_cnn, set: {quant.weights.format: int2}}
  - {name: fashion_cnn_auto5, network: fashion_cnn, set: {quant.weights.format: auto5}}
  - {name: fashion_cnn_mxfp6, network: fashion_cnn, set: {quant.weights.format: mxfp6}}

  # Values, from saved plans. scripts/make_suite_plans.sh makes those.
  - name: values_fashion_cnn
    network: fashion_cnn
    quant: plans/fashion_cnn_int8.yaml
    input: &images ../networks/fashion_cnn/images.npy
    labels: ../networks/fashion_cnn/labels.npy
    samples: 20
  - &attention
    name: values_attention
    network: networks/small_attention.yaml
    quant: plans/attention_int8.yaml
    input: *images
  - {<<: *attention, name: values_attention_tiny, board: tiny, batch: 3}
  - &cnn {name: values_int8, network: networks/small_cnn.yaml, quant: plans/cnn_int8.yaml, input: *images}
  - {<<: *cnn, name: values_int8_os, set: {board.mac_array.dataflow: os, board.scratchpad.size_kib: 1}}
  - {<<: *cnn, name: values_int8_gemmini8, board: gemmini8, batch: 2}
  - {<<: *cnn, name: values_power_of_two, quant: plans/cnn_power_of_two.yaml}
  - {<<: *cnn, name: values_easyquant, quant: plans/cnn_easyquant.yaml}
  - {<<: *cnn, name: values_mixture, quant: plans/cnn_mixture.yaml}
  - {<<: *cnn, name: values_int4, quant: plans/cnn_int4.yaml}
  - {<<: *cnn, name: values_int16, quant: plans/cnn_int16.yaml}
  - {<<: *cnn, name: values_e3m4, quant: plans/cnn_e3m4.yaml}
  - {<<: *cnn, name: values_auto6, quant: plans/cnn_auto6.yaml}
  - {<<: *cnn, name: values_fp8_e4m3, quant: plans/cnn_fp8_e4m3.yaml}
  - {<<: *cnn, name: values_mxint8, quant: plans/cnn_mxint8.yaml}
  - {<<: *cnn, name: values_mxfp4, quant: plans/cnn_mxfp4.yaml}
