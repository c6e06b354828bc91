# Gemmini's 16x16 array behind a Rocket core, as measured on FireSim
mac_array: {rows: 16, cols: 16, pack_taps: false, pass_length: 16, min_pass_cycles: 4}
scratchpad: {size_kib: 512}
accumulator: {size_kib: 128}
quantizer: {lanes: 16}
dma: {channels: 2, request_bytes: 64, outstanding_requests: 16}
interconnect: {bytes_per_cycle: 16}
dram: {part: ddr4_3200, channels: 1}
mapper: {keep_on_chip: false, fuse: false, prefetch: false, tiled_weights: false}
