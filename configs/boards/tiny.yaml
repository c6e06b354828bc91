# For a microcontroller: an 8x8 array, 64 KiB of scratchpad and one channel of LPDDR4
clock_mhz: 400
mac_array: {rows: 8, cols: 8, pack_groups: true}
scratchpad: {size_kib: 64, bank_bytes: 8}
accumulator: {size_kib: 16}
quantizer: {lanes: 8}
controller: {lanes: 2}
dma: {outstanding_requests: 16}
dram: {part: lpddr4_3200, channels: 1, size_gib: 2}
