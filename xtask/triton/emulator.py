"""Compiles Triton kernels for an AMD GPU, and runs them on numpy's arrays with `wavetrap run`."""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import triton
from triton.backends.compiler import GPUTarget

LANES = {"gfx942": 64, "gfx950": 64, "gfx1100": 32, "gfx1201": 32, "gfx1250": 32}

# Triton fuses multiplications with additions unless it is told not to, but warns when it is told nothing.
os.environ.setdefault("TRITON_DEFAULT_FP_FUSION", "1")

# What `--arg` calls Triton's scalar types.
SCALARS = {"i32": "i32", "i64": "i64", "u32": "u32", "u64": "u64", "fp32": "f32"}

# Triton ends every kernel's arguments with two pointers to scratch space, which these kernels do not use.
SCRATCH_POINTERS = 2


class Fault(Exception):
    """`wavetrap` has failed, or has found something."""


class Tensor:
    """An array, as Triton sees a tensor on a device."""

    def __init__(self, array, buffer_ops):
        # Triton remembers types by their hashes, which numpy's 8-bit floats share.
        self.dtype = array.dtype.name
        # Triton uses buffer instructions for a tensor that it knows to be under 2 GiB.
        self.size = array.nbytes if buffer_ops else 1 << 32

    def data_ptr(self):
        return 0

    def ptr_range(self):
        return self.size


class Emulator:
    """One processor. It is also Triton's driver, as far as compiling needs one."""

    def __init__(self, processor, flags=(), lints=False):
        """`flags` go to every `wavetrap run`, as `["--sanitize"]` does. With `lints`, `wavetrap lint` comes first."""
        self.lints = lints
        self.processor = processor
        self.flags = flags

    def get_current_target(self):
        return GPUTarget("hip", self.processor, LANES[self.processor])

    def get_current_device(self):
        return self.processor

    def get_current_stream(self, device):
        return None

    def prepare(self, folder, kernel, grid, arguments, as_npy=True, buffer_ops=True, **options):
        """Puts a compiled kernel and its arrays in `folder`.

        It gives the arguments of `wavetrap run`, and each array with the file that the run writes it to.
        Without `as_npy` the files are bare bytes, and the arguments are ones that every release takes.
        """
        triton.runtime.driver.set_active(self)
        tensors = [Tensor(it, buffer_ops) if isinstance(it, np.ndarray) else it for it in arguments]
        compiled = kernel.warmup(*tensors, grid=grid, **options)
        block = compiled.metadata.num_warps * LANES[self.processor]
        items = ",".join(map(str, [grid[0] * block, *grid[1:]]))

        code = Path(folder, "kernel.hsaco")
        code.write_bytes(compiled.asm["hsaco"])
        suffix, save, null = "npy", np.save, "null"
        if not as_npy:
            suffix, save, null = "bin", Path.write_bytes, f"in:{code}"
        values, outputs = [], []
        for (name, kind), argument in zip(compiled.src.signature.items(), arguments):
            if isinstance(argument, np.ndarray):
                before, after = Path(folder, f"{name}.{suffix}"), Path(folder, f"{name}.out.{suffix}")
                # numpy's files have no names for most small floats.
                save(before, in_memory_order(argument).view(f"u{argument.itemsize}"))
                values.append(f"inout:{before}:{after}")
                outputs.append((argument, after))
            elif kind != "constexpr":
                values.append(f"{SCALARS[kind]}:{argument}")
        values += [null] * SCRATCH_POINTERS + [f"local:{compiled.metadata.shared}"]
        words = [str(code), "--grid", items, "--block", str(block)]
        return words + [f"--arg={value}" for value in values], outputs

    def launch(self, kernel, grid, *arguments, flags=(), **options):
        """Does what `kernel[grid](*arguments, **options)` does on a GPU, and gives what it prints.

        `flags` go to `wavetrap run`.
        """
        with tempfile.TemporaryDirectory() as folder:
            words, outputs = self.prepare(folder, kernel, grid, arguments, **options)
            # A run that is preempted cannot be sanitized as well.
            flags = flags if "--preempt-every" in flags else [*self.flags, *flags]
            if self.lints:
                wavetrap("lint", words[0])
            printed = wavetrap("run", *words, *flags)

            for array, path in outputs:
                in_memory_order(array)[:] = np.load(path).view(array.dtype)
            return printed


def wavetrap(*words):
    """What a command prints, if it passes."""
    run = subprocess.run([os.environ.get("WAVETRAP", "wavetrap"), *words], capture_output=True, text=True)
    if run.returncode != 0:
        raise Fault(f"exit status {run.returncode}: {run.stdout}{run.stderr}".strip())
    return run.stdout


def in_memory_order(array):
    """A flat view of an array that is stored by rows or by columns."""
    return array.reshape(-1, order="A", copy=False)


def strides(array):
    """An array's strides, in elements."""
    return [stride // array.itemsize for stride in array.strides]
