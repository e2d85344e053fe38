"""python.py LIST: compiles shaders one after another through the Python package."""

import sys

import hlspv

with open(sys.argv[1], encoding="utf-8") as listing:
    for line in listing:
        hlspv.invoke(line.rstrip("\n").split("\t"))
