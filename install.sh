#!/bin/sh
# Installs praat-capt with a Python of its own, and adds its menus to Praat.
# Name any further extras: sh install.sh train transcribe
set -eu
cd "$(dirname "$0")"

PATH="$PATH:$HOME/.local/bin"
command -v uv >/dev/null || curl -LsSf https://astral.sh/uv/install.sh | sh

extras=studies
for extra in "$@"; do extras="$extras,$extra"; done

# On an older macOS, take an older library and not one that would have to be compiled.
export UV_NO_BUILD_PACKAGE="av numpy pandas scipy statsmodels"
# 3.13 is the newest Python that has every library on Intel Macs.
uv tool install --force --reinstall-package praat-capt --python 3.13 ".[$extras]"
"$(uv tool dir --bin)/praat-capt" plugin install
