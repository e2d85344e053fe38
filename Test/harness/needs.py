"""What `hlspv explain` says that a device needs, and whether the validation layer agrees."""

import json
import subprocess
import sys

from .compiler import ROOT
from .gpu import lavapipe_environment


def listed_needs(explanation):
    lines = explanation.split("the device needs\n")[1].splitlines()
    return [line.strip().split(", ")[0] for line in lines if "no optional" not in line]


def try_on_bare_devices(jobs):
    """Takes pairs of a module's path and its needs. See bare_device.py for what comes back."""
    lines = [json.dumps({"module": str(module), "needs": needs}) for module, needs in jobs]
    answers = subprocess.run(
        [sys.executable, "-m", "harness.bare_device"],
        cwd=ROOT / "Test",
        # The layer remembers the modules that it has found valid, whatever the device was.
        env=lavapipe_environment() | {"VK_LAYER_CHECK_SHADERS_CACHING": "false"},
        input="\n".join(lines),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    return [json.loads(line) for line in answers.splitlines() if line.startswith("{")]
