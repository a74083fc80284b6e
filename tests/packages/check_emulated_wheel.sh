#!/usr/bin/env bash
# usage: check_emulated_wheel.sh WHEEL PYTHON...
# Installs a wheel for arm64, and runs the README's example in the Python that the rest starts.
set -euo pipefail
wheel=$(realpath "$1")
python=("${@:2}")
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

version=$("${python[@]}" -c 'import sys; print(*sys.version_info[:2], sep=".")')
python3 -m venv env
env/bin/pip install --quiet --disable-pip-version-check --target packages --only-binary :all: \
  --python-version "$version" --platform=manylinux{2014,_2_28,_2_35}_aarch64 "$wheel" numpy

awk '/^```$/ { isCode = 0 } isCode; /^```python$/ { isCode = 1 }' "$root/README.md" >readme.py
grep -q compile_shader readme.py
INGOT_DEVICE=cpu INGOT_CACHE_SIZE=0 PYTHONPATH=packages "${python[@]}" readme.py
echo "$wheel works"
