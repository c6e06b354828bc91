#!/usr/bin/env bash
# Makes the .deb, and runs the demo from its contents.
# Usage: package.sh CPACK BUILD_FOLDER
set -euxo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$1" --config "$2/CPackConfig.cmake" -B .
dpkg-deb --extract qboard_*.deb root
root/usr/bin/qboard demo >demo.txt
grep 'accuracy .* of 500' demo.txt

# The package that owns each library that the program loads is a dependency.
depends=", $(dpkg-deb --field qboard_*.deb Depends | sed 's/,/ ,/g') "
for library in $(objdump -p root/usr/bin/qboard | awk '$1 == "NEEDED" {print $2}'); do
    owners=$(dpkg-query --search "*/$library" | sed 's/:.*//; s/.*/, & /')
    grep -qF "$owners" <<<"$depends"
done
