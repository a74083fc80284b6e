#!/usr/bin/env bash
# Installs a wheel in a new environment, and uses each part of it as a user would.
set -euo pipefail
wheel=$(realpath "$1")
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

python3 -m venv "an env"
PATH=$scratch/an\ env/bin:$PATH
export INGOT_DEVICE=cpu INGOT_CACHE_SIZE=0
python -m pip install --quiet --disable-pip-version-check "$wheel" numpy pytest

awk '/^```$/ { isCode = 0 } isCode; /^```python$/ { isCode = 1 }' "$root/README.md" >readme.py
grep -q compile_shader readme.py
python readme.py
printf 'def test_readme():\n    import readme\n' >test_readme.py
python -m pytest -q --ingot-check test_readme.py | grep 'kernel calls checked: 1'
ingot check -- python readme.py

prefix=$(ingot prefix)
test -s "$prefix/share/doc/ingot/licenses/llvm-22-dev.txt"
test -s "$prefix/share/doc/ingot/licenses/nanobind.txt"
cmake -S "$prefix/share/doc/ingot/examples" -B examples -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build examples --target saxpy >/dev/null
examples/saxpy

# Make cannot take a compiler whose path has a space.
mv "an env" plain
PATH=$scratch/plain/bin:$PATH
cp -r "$root/tests/install/mac" project
cd project
python -m ingot env -- make --silent
./squares
python -m ingot env -- python -c 'import ctypes, ctypes.util
assert ctypes.CDLL(ctypes.util.find_library("Metal")).MTLCreateSystemDefaultDevice'
echo "$wheel works"
