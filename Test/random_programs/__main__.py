"""Runs random programs. From Test/: python3 -m random_programs --count 5000"""

import argparse
import os
import sys
from functools import partial
from multiprocessing import Pool

from harness.compiler import DXC

from . import journeys, trial
from .twins import trial as twins

# The player frees nothing, so each worker and its player are replaced after this many programs.
PROGRAMS_PER_WORKER = 40
PROGRESS_STEP = 100


def main():
    parser = argparse.ArgumentParser(prog="random_programs", description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--stop", action="store_true", help="stop at the first failure")
    parser.add_argument("--show", type=int, metavar="SEED", help="print one program")
    parser.add_argument("--journeys", action="store_true", help="carry values of random types")
    parser.add_argument("--twins", action="store_true", help="write each program in two ways")
    options = parser.parse_args()
    family = twins if options.twins else journeys if options.journeys else trial
    if options.show is not None and options.twins:
        print(twins.listing(options.show, asks_dxc=bool(DXC)), end="")
        return 0
    if options.show is not None:
        program = family.program_of(options.show)
        print("// hlspv: -T", program.profile, *program.flags)
        print(program.source, end="")
        return 0

    # Each module runs once, so lavapipe would gain nothing by optimizing or keeping it.
    os.environ.update(GALLIVM_PERF="nopt", MESA_SHADER_CACHE_DISABLE="true")
    seeds = range(options.first, options.first + options.count)
    batch = twins.BATCH if options.twins else 1
    tried = failed = 0
    with Pool(options.jobs, maxtasksperchild=PROGRAMS_PER_WORKER) as pool:
        for messages in pool.imap(partial(family.failures, asks_dxc=bool(DXC)), seeds, batch):
            tried += 1
            if tried % (PROGRESS_STEP * batch) == 0:
                print(f"{tried} of {options.count} run", file=sys.stderr)
            if messages:
                print(*messages, sep="\n", flush=True)
            # Another compiler's answer is shown, but is for the language's rules to decide.
            if any(message.startswith(f"seed {seeds[tried - 1]}, hlspv") for message in messages):
                failed += 1
                if options.stop:
                    break
    print(f"{tried - failed} of {tried} programs gave the right results")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
