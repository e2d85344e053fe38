"""The worker of bench/bindings.py for the Python package."""

import sys
from pathlib import Path

import hlspv

reading, name, *flags = sys.argv[1:]
source = Path(name).read_text(encoding="utf-8")
compiler = hlspv.Compiler() if reading == "again" else hlspv.Compiler(reread=False)
for line in sys.stdin:
    for _ in range(int(line)):
        code = compiler.compile(source, name=name, flags=flags).code
    print(sum(code), flush=True)
