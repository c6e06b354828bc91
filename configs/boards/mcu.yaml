# For a microcontroller without DRAM: a 16x16 array, 384 KiB of scratchpad and 8 MiB of flash
clock_mhz: 500
mac_array: {rows: 16, cols: 16, dataflow: auto, pack_groups: true}
scratchpad: {size_kib: 384}
accumulator: {size_kib: 16}
quantizer: {lanes: 8}
dram: {part: none}
flash: {size_kib: 8192, bytes_per_cycle: 1}
