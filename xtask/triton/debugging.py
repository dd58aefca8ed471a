"""Printing from a kernel, numpy's files, and races that the sanitizer must name."""

import numpy as np
import triton
import triton.language as tl

from checks import Mismatch, check
from emulator import Fault


@triton.jit
def print_kernel(x_ptr):
    tl.device_print("x is", tl.load(x_ptr + tl.arange(0, 64)))


@check()
def device_print(device, random):
    x = random.permutation(64).astype(np.int32) - 9
    lines = device.launch(print_kernel, (2,), x, num_warps=1).splitlines()
    expected = [f"pid ({program}, 0, 0) idx ({index:2}) x is: {x[index]}" for program in (0, 1) for index in range(64)]
    if sorted(lines) != sorted(expected):
        raise Mismatch(f"it prints {len(lines)} lines, from {lines[:2]}")


@triton.jit
def total_kernel(x_ptr, total_ptr):
    x = tl.load(x_ptr + tl.program_id(0) * 64 + tl.arange(0, 64))
    tl.store(total_ptr, tl.load(total_ptr) + tl.sum(x))


@check()
def lost_update(device, random):
    x, total = random.random(256, np.float32), np.zeros(1, np.float32)
    device.flags = ["--sanitize"]
    try:
        device.launch(total_kernel, (4,), x, total, num_warps=1)
    except Fault as fault:
        if "race: " in str(fault) and "debugging.py:" in str(fault):
            return
        raise
    raise Mismatch("the sanitizer finds no race")
