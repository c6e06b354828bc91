# For a data centre: a 128x128 array at 7 nm, 8 MiB of scratchpad and two stacks of HBM2
clock_mhz: 1000
mac_array:
  rows: 128
  cols: 128
  pack_groups: true
  rates: {4x4: 4, 4x8: 2, 8x4: 2}
scratchpad: {size_kib: 8192, bank_bytes: 32}
accumulator: {size_kib: 2048}
quantizer: {lanes: 256}
vector: {lanes: 256}
controller: {lanes: 64}
dma: {request_bytes: 512, outstanding_requests: 256, read_request_cycles: 0.25, write_request_cycles: 0.25}
interconnect: {latency_cycles: 30}
dram: {part: hbm2, channels: 32, size_gib: 16}
technology: {node: 7nm}
