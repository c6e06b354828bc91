#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

# shellcheck disable=SC2086
install_packages $build_packages catch2 python3-venv ca-certificates git dpkg-dev file chromium
# Only root may make the namespaces in which the tests start their own Slurm.
((EUID != 0)) || install_packages slurmctld slurmd slurm-client munge iproute2
if ! cmp -s tests/requirements.txt .venv/requirements.txt; then
    echo "Installing the Python packages of tests/requirements.txt into .venv" >&2
    python3 -m venv .venv
    .venv/bin/pip install --quiet --requirement tests/requirements.txt
    cp tests/requirements.txt .venv/requirements.txt
fi

cmake -G Ninja -B build -DQBOARD_BUILD_TESTS=ON "$@"
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --output-on-failure --parallel "$(nproc)"
