# shellcheck shell=bash
# Sourced from the project's root: puts the tools that tools/install brought on the PATH.
# To use a conda prefix that already has them, name it in HLSPV_TOOLS.

export HLSPV_TOOLS=${HLSPV_TOOLS:-$PWD/.tools}
export PATH=$HLSPV_TOOLS/bin:$PATH
