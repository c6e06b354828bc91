# HBM2 at 2 Gb/s a pin, a 64-bit pseudo-channel (16 GB/s; a stack has 16)
# Timings: Ramulator 2 (python/ramulator/dram/hbm2.py).
# Energy: the middle of 250 to 450 pJ for 64 bits (Jouppi et al., ISCA 2021).
tck_ps: 1000
bus_bits: 64
burst_length: 4
banks: 16
row_bytes: 1024
cl: 14
cwl: 5
rcd: 14
rp: 14
rc: 48
ccd: 2
rrd: 4
faw: 15
wr: 16
wtr: 8
rfc: 160
refi: 3900
pj_per_byte: 43.75
