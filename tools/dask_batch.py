#!/usr/bin/env python3
"""Runs `hlspv batch --shard` on a Dask cluster, whose workers see this folder at the same path."""

# mypy: disable-error-code="import-not-found, no-untyped-call"

import argparse
import logging
import subprocess
import sys
from pathlib import Path

from distributed import Client


def run_shard(shard: int, count: int, command: list[str], folder: Path) -> tuple[int, bytes]:
    """A wrong shader is a result. Anything else is raised, so that Dask tries the shard again."""
    arguments = [*command, "-j", "1", "--shard", f"{shard}/{count}"]
    result = subprocess.run(arguments, cwd=folder, capture_output=True, check=False)
    if result.returncode not in (0, 1, 2):
        raise ChildProcessError(f"shard {shard} ended with status {result.returncode}")
    return result.returncode, result.stdout + result.stderr


def connect(scheduler: str | None) -> Client:
    if scheduler:
        return Client(scheduler)
    # A worker logs an error if its heartbeat meets the shutdown. Real faults come with the results.
    return Client(
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        threads_per_worker=1,
        silence_logs=logging.CRITICAL,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="a list for `hlspv batch`")
    parser.add_argument("--scheduler", help="its address; the default is a cluster on this machine")
    parser.add_argument("--shards", type=int, default=16, help="a few for each core (default 16)")
    parser.add_argument("--compiler", default="hlspv", help="the command, as the workers find it")
    options = parser.parse_args()
    if options.shards < 1 or not options.list.is_file():
        parser.error("give a list that exists, and at least one shard")

    command = [options.compiler, "batch", "--quiet", str(options.list.resolve())]
    worst = 0
    with connect(options.scheduler) as client:
        futures = [
            client.submit(
                run_shard, shard, options.shards, command, Path.cwd(), pure=False, retries=2
            )
            for shard in range(options.shards)
        ]
        for future in futures:
            try:
                status, messages = future.result()
            except OSError as error:
                status, messages = 2, f"{parser.prog}: {error}\n".encode()
            sys.stderr.buffer.write(messages)
            worst = max(worst, status)
    return worst


if __name__ == "__main__":
    sys.exit(main())
