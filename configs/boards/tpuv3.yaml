# One TPUv3 core: two 128x128 arrays at 940 MHz, 16 MiB of scratchpad and HBM2
clock_mhz: 940
mac_array: {rows: 128, cols: 128, count: 2}
scratchpad: {size_kib: 16384, bank_bytes: 32}
accumulator: {size_kib: 4096}
quantizer: {lanes: 1024}
vector: {lanes: 1024}
dma: {request_bytes: 512, outstanding_requests: 256}
dram: {part: hbm2, channels: 30}
mapper: {keep_on_chip: false, prefetch: false}
