#pragma once

// Debian 12 ships Catch2 2 and Debian 13 ships Catch2 3.
#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
using Catch::Approx;
inline auto Mentions(const std::string& text) { return Catch::Matchers::ContainsSubstring(text); }
#else
#include <catch2/catch.hpp>
inline auto Mentions(const std::string& text) { return Catch::Matchers::Contains(text); }
#endif
