# For a camera: 4 TOPS from two 32x32 arrays at 7 nm, 2 MiB of scratchpad and two channels of LPDDR4
mac_array: {rows: 32, cols: 32, count: 2, dataflow: auto, pack_groups: true}
scratchpad: {size_kib: 2048}
accumulator: {size_kib: 128}
quantizer: {lanes: 64}
dram: {part: lpddr4_3200, channels: 2, size_gib: 4}
technology: {node: 7nm}
