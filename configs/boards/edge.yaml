# The default: a 32x32 array, 256 KiB of scratchpad and four channels of LPDDR4
clock_mhz: 1000
mac_array: {rows: 32, cols: 32, count: 1, dataflow: ws, pack_groups: true}
scratchpad: {size_kib: 256}
accumulator: {size_kib: 64, bits: auto}
quantizer: {lanes: 32}
dram: {part: lpddr4_3200, channels: 4, size_gib: 8}
technology: {node: 45nm}
