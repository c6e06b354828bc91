#pragma once

// Comes before any Highway header. Each further target would cost build time and serve few hosts.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
