# One TPUv3 core: two 128x128 arrays at 940 MHz, 16 MiB of scratchpad and HBM2
# Values marked "fitted" were chosen on four published GEMMs; see docs/validation.md.
clock_mhz: 940
command_processor: {launch_cycles: 1000}  # fitted
mac_array:
  rows: 128
  cols: 128
  count: 2
  pack_groups: false
  fold_cycles: 160                        # fitted
scratchpad: {size_kib: 16384, bank_bytes: 32}
accumulator: {size_kib: 4096}
quantizer: {lanes: 1024}
vector: {lanes: 1024}
dma: {request_bytes: 512, outstanding_requests: 256, transposes: false}
# The chip computes in 16-bit floats. With half of its 481 GB/s, an 8-bit element takes the time of one of those.
dram: {part: hbm2, channels: 15, size_gib: 16}
mapper: {keep_on_chip: false, cascade: false, prefetch: false}
