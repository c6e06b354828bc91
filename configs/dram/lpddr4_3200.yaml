# LPDDR4-3200, 8 Gb, a 16-bit channel (6.4 GB/s)
# Timings: DRAMSys (JEDEC_8Gb_LPDDR4-3200_16bit.json).
# Energy: the low end of 1.3 to 2.6 nJ for 64 bits (Horowitz, ISSCC 2014).
tck_ps: 625
bus_bits: 16
burst_length: 16
banks: 8
row_bytes: 2048
cl: 28
cwl: 14
rcd: 29
rp: 29
rc: 97
ccd: 8
rrd: 16
faw: 64
wr: 29
wtr: 16
rfc: 448
refi: 6246
pj_per_byte: 162.5
