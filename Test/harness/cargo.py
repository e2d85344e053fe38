"""Runs Cargo, which takes crates from its registry. So .ci/run has the tests that use this, and
./runtests does not."""

import os
import subprocess

from .compiler import ROOT

TARGET = ROOT / "build-cargo"


def cargo(*words, cwd, status=0, **settings):
    """Returns what Cargo printed on both streams. The settings go into its environment."""
    # Unoptimized, the library's C takes a sixth as long to compile.
    defaults = {"CARGO_TARGET_DIR": TARGET, "CARGO_TERM_COLOR": "never", "CFLAGS": "-O0"}
    environment = os.environ | {name: str(value) for name, value in (defaults | settings).items()}
    result = subprocess.run(
        ["cargo", *words], cwd=cwd, env=environment, capture_output=True, text=True, check=False
    )
    if result.returncode != status:
        raise AssertionError(f"cargo {' '.join(words)}\n{result.stdout}{result.stderr}")
    return result.stdout + result.stderr


def lint(crate, **settings):
    cargo("fmt", "--check", cwd=crate)
    cargo("clippy", "--locked", "--all-targets", "--", "-Dwarnings", cwd=crate, **settings)
