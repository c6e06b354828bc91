# Memory whose transfers take no time; its bytes still cost LPDDR4's energy
ideal: true
