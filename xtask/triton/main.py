"""Runs Triton kernels in wavetrap, and compares their results with numpy's."""

import argparse
import random
import sys
import traceback
import zlib
from concurrent.futures import ProcessPoolExecutor

import numpy as np

import atomics, attention, elementwise, matmul, ordering, reductions  # These fill CASES.
from checks import CASES, Mismatch
from emulator import Emulator, Fault


def run(case, seed):
    """What is wrong with a case, if anything."""
    numbers = np.random.default_rng([seed, zlib.crc32(str(case).encode())])
    try:
        with np.errstate(all="ignore"):
            case.function(Emulator(case.processor), numbers, **case.variant)
    except (Fault, Mismatch) as error:
        return str(error)
    except Exception:
        return traceback.format_exc()
    return None


def choose(cases, seed):
    """A variant of each check on one processor, and of each matrix product on them all."""
    groups = {}
    for case in cases:
        is_product = case.function.__name__.startswith("matmul")
        groups.setdefault((case.function, is_product and case.processor), []).append(case)
    chooser = random.Random(seed)
    return [chooser.choice(group) for group in groups.values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the cases whose names have all of these")
    parser.add_argument("--sample", action="store_true", help="run a few variants of each check")
    parser.add_argument("--seed", type=int, default=0, help="chooses the inputs and the sample")
    parser.add_argument("--jobs", type=int, help="how many cases run at once [default: one for each core]")
    args = parser.parse_args()

    cases = [case for case in CASES if all(word in str(case) for word in args.words)]
    if not cases:
        parser.error("no case has such a name")
    if args.sample:
        cases = choose(cases, args.seed)
    failures = 0
    with ProcessPoolExecutor(args.jobs) as pool:
        for case, problem in zip(cases, pool.map(run, cases, [args.seed] * len(cases))):
            if problem is not None:
                failures += 1
                print(f"{case}: {problem}", flush=True)
    print(f"{len(cases) - failures:8} of {len(cases)} Triton kernels match numpy")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
