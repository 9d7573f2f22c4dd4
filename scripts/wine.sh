#!/bin/bash
# Windows' own Python and the lock's Windows wheels, under Wine. It shows Windows' paths, encodings, processes and
# file locks, but Wine is not Windows.
#   scripts/wine.sh -m pytest tests/store
#   INTERGROUP_TEST_PYTHON=$PWD/scripts/wine.sh .venv/bin/pytest tests/browser    # only the app runs under Wine
# On Debian it needs micromamba, the .venv of scripts/check.py, and: apt install wine wine64 binutils-mingw-w64-x86-64
set -e
root=$(cd "$(dirname "$0")/.." && pwd)
folder=${INTERGROUP_WINE:-${TMPDIR:-/tmp}/intergroup-wine}
wine=/usr/lib/wine/wine64
export WINEPREFIX="$folder/prefix" WINEDEBUG=-all

if [ ! -e "$folder/python" ]; then
  mkdir -p "$folder"
  $wine winecfg -v win10
  # Wine 8 has ProcessPrng, which Rust's extensions call, only under an older name.
  printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' > "$folder/random.def"
  echo | x86_64-w64-mingw32-as -o "$folder/empty.o"
  x86_64-w64-mingw32-ld --shared -e 0 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" \
    "$folder/empty.o" "$folder/random.def"
  # Wine 8 can't run Python 3.12.
  CONDA_OVERRIDE_WIN=10 micromamba create -y -q -p "$folder/python" --platform win-64 -c conda-forge python=3.11
fi >&2
(cd "$root" && .venv/bin/uv pip install --quiet --python-platform windows --python-version 3.11 --only-binary :all: \
  --target "$folder/python/Lib/site-packages" -c scripts/lock.txt -r requirements.txt \
  pytest pytest-xdist hypothesis playwright uv)

# Microsoft's C runtime, which NumPy needs. A caller's overrides come last: vcomp140=d plays a laptop without it.
export WINEDLLOVERRIDES="ucrtbase,msvcp140,vcruntime140,vcruntime140_1,vcomp140=n,b;winedbg.exe=d;$WINEDLLOVERRIDES"
exec $wine "$folder/python/python.exe" "$@" > >(cat) 2> >(cat >&2)  # Wine refuses a file as its output
