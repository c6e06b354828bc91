# 7 nm, after Jouppi et al. (ISCA 2021)

# Published: Jouppi et al., ISCA 2021, table 2, as quoted in public notes. The MAC is their 8-bit multiply and add.
int8_mac_pj: 0.077
int32_add_pj: 0.03
int32_multiply_pj: 1.48
float32_add_pj: 0.38
float32_multiply_pj: 1.31
sram_8kib_pj: 7.5
sram_32kib_pj: 8.5
sram_1mib_pj: 14

# Scaled by us: the 45 nm areas over 12.8, the ratio of a 0.346 um2 memory cell to one of 0.027 um2.
int8_multiply_um2: 22
int32_add_um2: 10.7
int32_multiply_um2: 273
register_bit_um2: 0.35
sram_kib_um2: 316

# Our estimates.
bus_pj_per_byte: 0.5
leakage_mw_per_mm2: 40
