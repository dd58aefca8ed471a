"""What the checks share: their list, random inputs, and the comparison with numpy."""

import dataclasses
from collections.abc import Callable

import ml_dtypes
import numpy as np

from emulator import LANES

# Triton's names for numpy's types.
TYPES = {
    "f64": np.float64,
    "f32": np.float32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "e4m3": ml_dtypes.float8_e4m3fn,
    "e5m2": ml_dtypes.float8_e5m2,
    "e4m3fnuz": ml_dtypes.float8_e4m3fnuz,
    "e5m2fnuz": ml_dtypes.float8_e5m2fnuz,
    "i8": np.int8,
    "u8": np.uint8,
    "i16": np.int16,
    "u16": np.uint16,
    "i32": np.int32,
    "u32": np.uint32,
    "i64": np.int64,
    "u64": np.uint64,
}

# The most that one rounding to `f32` changes a number by, as a share of it.
ROUNDING = 2.0**-24


@dataclasses.dataclass(frozen=True)
class Case:
    """One variant of a check, on one processor."""

    function: Callable
    processor: str
    variant: dict

    def __str__(self):
        settings = [f"{key}={value}".replace(" ", "") for key, value in self.variant.items()]
        return " ".join([self.function.__name__, self.processor, *settings])


CASES = []


def check(*variants):
    """Lists a function with each of its variants. A variant's `on` or `off` names processors that it is for or not."""

    def register(function):
        for variant in variants or [{}]:
            settings = {key: value for key, value in variant.items() if key not in ("on", "off")}
            processors = variant["on"].split() if "on" in variant else LANES
            processors = [it for it in processors if it not in variant.get("off", "").split()]
            CASES.extend(Case(function, processor, settings) for processor in processors)
        return function

    return register


class Mismatch(Exception):
    """A kernel's result is not numpy's."""


def is_integer(dtype):
    return np.issubdtype(dtype, np.integer)


def sample(random, shape, kind):
    """Integers from the whole of a type's range, or normally distributed floats."""
    dtype = TYPES[kind]
    if is_integer(dtype):
        limits = np.iinfo(dtype)
        return random.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    return random.standard_normal(shape).astype(dtype)


def blank(shape, kind):
    """Room for a result, in which an element that is never written stands out."""
    dtype = TYPES[kind]
    return np.full(shape, 0x55 if is_integer(dtype) else np.nan).astype(dtype)


def exact(array):
    return array.astype(np.float64)


def expect(found, ideal, error=0.0):
    """Each element must be what rounding to nearest makes of some number within `error` of the ideal one."""
    if is_integer(found.dtype):
        is_right = found == ideal
    else:
        ideal = exact(ideal)
        error = np.where(np.isfinite(ideal), error, 0.0)
        low, high = (exact(end.astype(found.dtype)) for end in (ideal - error, ideal + error))
        is_right = (low <= exact(found)) & (exact(found) <= high)
        is_right |= np.isnan(exact(found)) & np.isnan(ideal)
    if not is_right.all():
        wrong = np.argwhere(~is_right)
        first = tuple(wrong[0].tolist())
        raise Mismatch(
            f"{len(wrong)} of {found.size} elements differ; "
            f"{first} is {found[first]}, not {np.broadcast_to(ideal, found.shape)[first]}"
        )
