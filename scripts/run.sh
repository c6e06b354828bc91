#!/usr/bin/env bash
# Installs what is missing, builds build/qboard, and runs it with these arguments. Without any, it runs the demo.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
source "$top/scripts/packages.sh"

# shellcheck disable=SC2086
install_packages $build_packages
# Standard output is kept for qboard's results.
[[ -f $top/build/build.ninja ]] || cmake -G Ninja -S "$top" -B "$top/build" -DQBOARD_BUILD_TESTS=OFF >&2
cmake --build "$top/build" --target qboard --parallel "$(nproc)" | sed '/^ninja: no work to do/d; /Re-checking globbed/d' >&2
exec "$top/build/qboard" "${@:-demo}"
