"""Stands in for DXC in the tests of `hlspv compare`. It compiles with hlspv and the macro MOCK, so
that a shader can differ on purpose. `-D ACT=...` makes it misbehave, and each call's arguments are
added to calls.json in the working folder."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

ONLY_HLSPV_HAS = ("-w", "-include", "-U", "--", "-Gfp", "as-dxc")


def misbehave(act, output):
    if act == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    elif act == "hang":
        child = subprocess.Popen(["sleep", "600"])
        Path("child.new").write_text(str(child.pid))
        Path("child.new").rename("child.pid")
        time.sleep(600)
    elif act == "internal":
        sys.exit("Internal compiler error: access violation.")
    elif act == "shout":
        sys.stdout.buffer.write(b"\x1b[2J<b>&\xff" * 100000)
        sys.exit(1)
    elif act == "garbage":
        output.write_bytes(b"DXBC" * 9)


def main(hlspv, *arguments):
    if arguments == ("--version",):
        print("mock 1.0")
        return
    with open("calls.json", "a") as calls:
        calls.write(json.dumps(arguments) + "\n")
    for argument in arguments:
        if argument.startswith(ONLY_HLSPV_HAS):
            sys.exit(f"dxc failed : Unknown argument: '{argument}'")
        if argument.startswith("ACT="):
            misbehave(argument.removeprefix("ACT="), Path(arguments[-1]))
            return
    os.execv(hlspv, [hlspv, "as-dxc", "-DMOCK", *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
