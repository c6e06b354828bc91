# Gemmini's 8x8 array under instant memory, as ONNXim's tests configure it
command_processor: {issue_cycles: 0}
mac_array: {rows: 8, cols: 8, pack_taps: false, pack_groups: false, pass_length: 8, min_pass_cycles: 4}
scratchpad: {size_kib: 96}
accumulator: {size_kib: 16}
quantizer: {lanes: 8}
dma: {transposes: false}
dram: {part: ideal}
mapper: {keep_on_chip: false, fuse: false, cascade: false, prefetch: false}
