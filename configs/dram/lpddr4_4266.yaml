# LPDDR4-4266, 16 Gb, a 16-bit channel (8.5 GB/s)
# Timings: DRAMSys (JEDEC_1Gbx16_LPDDR4-4266.json).
# Energy: the low end of 1.3 to 2.6 nJ for 64 bits (Horowitz, ISSCC 2014).
tck_ps: 469
bus_bits: 16
burst_length: 16
banks: 8
row_bytes: 2048
cl: 36
cwl: 18
rcd: 39
rp: 39
rc: 129
ccd: 8
rrd: 22
faw: 86
wr: 39
wtr: 22
rfc: 812
refi: 8341
pj_per_byte: 162.5
