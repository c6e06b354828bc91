# No DRAM: weights lie in flash or on chip, and all activations on chip
absent: true
