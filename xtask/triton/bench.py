"""Triton's part of `cargo xtask bench`.

`bench.py write FOLDER` compiles each workload into a folder of its own, with its inputs, and with the
arguments of `wavetrap run` in the file `arguments`. `bench.py numpy` times numpy's product of the same size.
"""

import os
import sys
import time
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

from attention import forward_kernel
from checks import blank, sample
from emulator import Emulator, strides
from matmul import product_kernel
from reductions import softmax_kernel

import triton.language as tl

SIZE = 512


def matmul(random):
    a, b = (sample(random, (SIZE, SIZE), "f16") for _ in range(2))
    arguments = [a, b, blank((SIZE, SIZE), "f32"), SIZE, SIZE, SIZE, *strides(a), *strides(b)]
    return product_kernel, (SIZE // 64, SIZE // 64), [*arguments, 64, 64, 32, tl.float32, False, None]


def softmax(random):
    source = sample(random, (2048, 1000), "f32")
    return softmax_kernel, (len(source),), [source, blank(source.shape, "f32"), 1000, 1024]


def attention(random):
    inputs = [sample(random, (2, SIZE, 64), "f16") for _ in range(3)]
    out = blank(inputs[0].shape, "f32")
    return forward_kernel, (SIZE // 64, 2), [*inputs, out, SIZE, 0.125, 64, 32, 64, False]


def write(root):
    for workload in [matmul, softmax, attention]:
        for processor in ["gfx942", "gfx1100"]:
            folder = Path(root, f"{workload.__name__}-{processor}")
            folder.mkdir(parents=True, exist_ok=True)
            kernel, grid, arguments = workload(np.random.default_rng(0))
            words, _ = Emulator(processor).prepare(folder, kernel, grid, arguments, as_npy=False)
            Path(folder, "arguments").write_text("\n".join(words))


def time_numpy():
    a, b = np.random.default_rng(0).random((2, SIZE, SIZE), np.float32)
    times = []
    for _ in range(10):
        start = time.thread_time()
        a @ b
        times.append(time.thread_time() - start)
    print(min(times))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["write", root]:
            write(root)
        case ["numpy"]:
            time_numpy()
        case _:
            sys.exit(__doc__)
