#!/bin/sh
# Double-click this file to open Intergroup on a Mac.
start="$(dirname "$0")/start.py"

# The python3 that macOS brings is too old, so the others come first.
for python in /usr/local/bin/python3 /opt/homebrew/bin/python3 python3; do
  if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    "$python" "$start" "$@" && exit
    found=yes
    break
  fi
done

[ "$found" ] || echo "Intergroup needs Python 3.11 or later. Get it from https://www.python.org/downloads/ and open this file again."
printf "Press Enter to close this window."
read -r _
exit 1
