"""Runs Triton kernels in wavetrap, and compares their results with numpy's."""

import argparse
import random
import sys
import traceback
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np

import atomics, attention, debugging, elementwise, matmul, ordering, reductions  # These fill CASES.
from checks import CASES, Mismatch
from emulator import Emulator, Fault


# The faults of Triton's own that `lint` and the sanitizer find, by the case and a word of the report. docs/sanitizer.md explains them.
KNOWN = [
    ("attention gfx950 kind=f16 tile=(256,32,64)", "did not wait for it before the barrier"),
    ("attention gfx950 kind=e4m3", "use-after-xdl"),
    ("integer_arithmetic gfx1250 kind=i32", "write-beside-trans"),
]


def run(case, seed, flags):
    """What is wrong with a case, if anything."""
    numbers = np.random.default_rng([seed, zlib.crc32(str(case).encode())])
    try:
        with np.errstate(all="ignore"):
            case.function(Emulator(case.processor, flags, lints=bool(flags)), numbers, **case.variant)
    except (Fault, Mismatch) as error:
        if flags and any(str(case).startswith(name) and word in str(error) for name, word in KNOWN):
            return None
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
    parser.add_argument("--sanitize", action="store_true", help="fail a case that the sanitizer finds fault with")
    args = parser.parse_args()
    check = partial(run, seed=args.seed, flags=["--sanitize"] * args.sanitize)

    cases = [case for case in CASES if all(word in str(case) for word in args.words)]
    if not cases:
        parser.error("no case has such a name")
    if args.sample:
        cases = choose(cases, args.seed)
    failures = 0
    with ProcessPoolExecutor(args.jobs) as pool:
        for case, problem in zip(cases, pool.map(check, cases)):
            if problem is not None:
                failures += 1
                print(f"{case}: {problem}", flush=True)
    print(f"{len(cases) - failures:8} of {len(cases)} Triton kernels match numpy")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
