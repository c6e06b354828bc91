# DDR4-3200AA, 8 Gb x8 devices on a 64-bit channel (25.6 GB/s)
# Timings: Ramulator 2 (python/ramulator/dram/ddr4.py).
# Energy: the middle of 1.3 to 2.6 nJ for 64 bits (Horowitz, ISSCC 2014).
tck_ps: 625
bus_bits: 64
burst_length: 8
banks: 16
row_bytes: 8192
cl: 22
cwl: 16
rcd: 22
rp: 22
rc: 74
ccd: 4
rrd: 4
faw: 34
wr: 24
wtr: 12
rfc: 576
refi: 12480
pj_per_byte: 243.75
