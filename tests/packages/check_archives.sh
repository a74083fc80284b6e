#!/usr/bin/env bash
# usage: check_archives.sh FOLDER [EMULATOR...]
# Unpacks the .deb and the tarball in a folder, and runs a kernel with each.
set -euo pipefail
packages=$(realpath "$1")
emulator=("${@:2}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export INGOT_DEVICE=cpu INGOT_CACHE_SIZE=0

[[ $(dpkg-deb --field "$packages"/ingot_*.deb Depends) == *libfmt* ]]
dpkg-deb --extract "$packages"/ingot_*.deb .
tar --extract --file "$packages"/ingot-*.tar.gz
for prefix in usr ingot-*; do
  test -s "$prefix/share/doc/ingot/licenses/llvm-22-dev.txt"
  "${emulator[@]}" "$prefix/bin/ingot" run "$prefix/share/doc/ingot/examples/saxpy.metal" saxpy \
    x=iota:4 y=ones:4 a=2 --expect y=1,3,5,7
done
echo "The .deb and the tarball work"
