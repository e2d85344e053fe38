"""`python -m hlspv` runs the wheel's command, even if pip's scripts are not on the PATH."""

import subprocess
import sys
from importlib import metadata

for file in metadata.files("hlspv") or ():
    if file.name in ("hlspv", "hlspv.exe"):
        sys.exit(subprocess.call([str(file.locate()), *sys.argv[1:]]))
sys.exit("hlspv: error: the command was not installed with this package")
