"""python.py LIST: compiles shaders one after another through the Python package."""

import sys
from pathlib import Path

import hlspv

for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines():
    hlspv.invoke(line.split("\t"))
