"""Conversions, arithmetic, the maths library and random numbers."""

import math

import ml_dtypes
import numpy as np
import triton
import triton.language as tl
from triton.language.extra import libdevice

from checks import TYPES, blank, check, exact, expect, is_integer, sample


@triton.jit
def convert_kernel(source, out, size, BLOCK: tl.constexpr, ROUNDING: tl.constexpr):
    cells = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    values = tl.load(source + cells, cells < size)
    tl.store(out + cells, values.to(out.dtype.element_ty, fp_downcast_rounding=ROUNDING), cells < size)


@triton.jit
def integer_kernel(left, right, out, SIZE: tl.constexpr):
    cells = tl.arange(0, SIZE)
    a, b = tl.load(left + cells), tl.load(right + cells)
    count = b & (a.dtype.primitive_bitwidth - 1)
    results = (
        a + b, a - b, a * b, a // b, a % b, a << count, a >> count,
        tl.minimum(a, b), tl.maximum(a, b), tl.where(a < b, a ^ b, a | ~b), tl.abs(a),
    )
    for index in tl.static_range(len(results)):
        tl.store(out + index * SIZE + cells, results[index])


@triton.jit
def float_kernel(left, right, out, SIZE: tl.constexpr):
    cells = tl.arange(0, SIZE)
    a, b = tl.load(left + cells), tl.load(right + cells)
    results = (
        a + b, a - b, a * b, tl.minimum(a, b), tl.maximum(a, b, tl.PropagateNan.ALL),
        tl.where(a < b, -a, tl.abs(b)), a / b,
    )
    for index in tl.static_range(len(results)):
        tl.store(out + index * SIZE + cells, results[index])


@triton.jit
def library_kernel(left, right, out, SIZE: tl.constexpr, FUNCTIONS: tl.constexpr, BINARY: tl.constexpr):
    cells = tl.arange(0, SIZE)
    a, b = tl.load(left + cells), tl.load(right + cells)
    for index in tl.static_range(len(FUNCTIONS)):
        if BINARY:
            result = getattr(libdevice, FUNCTIONS[index])(a, b)
        else:
            result = getattr(libdevice, FUNCTIONS[index])(a)
        tl.store(out + index * SIZE + cells, result)


@triton.jit
def random_kernel(out, seed, SIZE: tl.constexpr):
    cells = tl.arange(0, SIZE)
    tl.store(out + cells, tl.randint(seed, cells))


def every_pattern(kind):
    dtype = np.dtype(TYPES[kind])
    return np.arange(256**dtype.itemsize).astype(f"u{dtype.itemsize}").view(dtype)


def around_ties(source, to):
    """Each finite number of a narrow type, the ties between them, and the `source` numbers beside those."""
    steps = exact(every_pattern(to))
    steps = np.unique(steps[np.isfinite(steps)])
    ties = ((steps[1:] + steps[:-1]) / 2).astype(TYPES[source])
    bits = ties.view(f"u{ties.itemsize}")
    values = np.concatenate([steps.astype(ties.dtype), ties, *(it.view(ties.dtype) for it in (bits - 1, bits + 1))])
    return values[np.abs(exact(values)) <= steps[-1]]


def convert(device, source, to, rounding=None):
    out = blank(source.size, to)
    device.launch(convert_kernel, (triton.cdiv(source.size, 1024),), source, out, source.size, 1024, rounding)
    return out


FNUZ = ["e4m3fnuz", "e5m2fnuz"]
WIDE = ["f32", "f16", "bf16"]


@check(
    # The model leaves out `v_cvt_scale_pk8`.
    *(dict(source=source, to=to, off="gfx1250") for source in ["e4m3", "e5m2"] for to in WIDE),
    *(dict(source=source, to=to, on="gfx942") for source in FNUZ for to in WIDE),
    dict(source="f16", to="f32"),
    dict(source="bf16", to="f64"),
)
def widen(device, random, source, to):
    values = every_pattern(source)
    if source in ["e4m3", "e5m2"] and to == "bf16":
        # On most targets, Triton shifts the bits and scales them, which makes numbers of infinities and NaNs.
        values = np.resize(values[np.isfinite(exact(values))], values.size)
    expect(convert(device, values, to), values)


@check(
    *(dict(source=source, to=to) for source in WIDE for to in ["e4m3", "e5m2"]),
    *(dict(source=source, to=to, on="gfx942") for source in WIDE for to in FNUZ),
    dict(source="f32", to="f16"),
    dict(source="f32", to="bf16"),
)
def narrow(device, random, source, to):
    values = np.resize(around_ties(source, to), 1 << 18 if to in WIDE else 1 << 10)
    expect(convert(device, values, to), values)


@check(
    # On gfx1250 Triton uses a scaled conversion, which by CDNA5 7.6.2 does not saturate an infinity.
    *(dict(source="f32", to=to, off="gfx1250") for to in ["e4m3", "e5m2"]),
    *(dict(source="f32", to=to, on="gfx942") for to in FNUZ),
    dict(source="bf16", to="e4m3", off="gfx1250"),
)
def saturate(device, random, source, to):
    """Triton makes the largest number of whatever is too large for eight bits."""
    largest = float(ml_dtypes.finfo(TYPES[to]).max)
    values = np.resize([1.01, -1.2, 2, -1000, np.inf, -np.inf, np.nan], 1024) * largest
    expect(convert(device, values.astype(TYPES[source]), to), np.clip(values, -largest, largest))


@check(dict(to="f16"), dict(to="bf16"))
def truncate(device, random, to):
    values = sample(random, 1024, "f32")
    nearest = values.astype(TYPES[to])
    overshoots = np.abs(exact(nearest)) > np.abs(values)
    expect(convert(device, values, to, "rtz"), (nearest.view(np.uint16) - overshoots).view(nearest.dtype))


@check(
    *(dict(source=source, to="f32") for source in ["i8", "u32", "i64", "f64"]),
    *(dict(source="f32", to=to) for to in ["i8", "i32", "i64"]),
    dict(source="i16", to="f16"),
    dict(source="u8", to="bf16"),
    dict(source="f16", to="i16"),
    dict(source="u64", to="f64"),
    dict(source="f64", to="i64"),
    dict(source="i32", to="i8"),
)
def cast(device, random, source, to):
    values = sample(random, 1000, source)
    if is_integer(TYPES[to]) and not is_integer(values.dtype):
        values = (random.uniform(-0.99, 0.99, 1000) * np.iinfo(TYPES[to]).max).astype(values.dtype)
    expect(convert(device, values, to), values.astype(TYPES[to]))


@check(*(dict(kind=kind) for kind in ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"]))
def integer_arithmetic(device, random, kind):
    a, b, out = sample(random, 512, kind), sample(random, 512, kind), blank((11, 512), kind)
    width = 8 * a.itemsize
    b >>= random.integers(0, width, 512).astype(b.dtype)
    b[(b == 0) | (b == ~b.dtype.type(0))] = 3
    device.launch(integer_kernel, (1,), a, b, out, 512, num_warps=2)
    count, remainder = b & (width - 1), np.fmod(a, b)
    ideal = [a + b, a - b, a * b, (a - remainder) // b, remainder, a << count, a >> count]
    ideal += [np.minimum(a, b), np.maximum(a, b), np.where(a < b, a ^ b, a | ~b), np.abs(a)]
    expect(out, np.stack(ideal))


@check(*(dict(kind=kind) for kind in ["f16", "bf16", "f32", "f64"]))
def float_arithmetic(device, random, kind):
    a, b, out = sample(random, 512, kind), sample(random, 512, kind), blank((7, 512), kind)
    tiny = float(ml_dtypes.finfo(a.dtype).smallest_normal)
    edges = [0.0, 1.0, -np.inf, np.inf, np.nan, tiny, -tiny / 4, 3.0]
    a[:64], b[:64] = np.repeat(edges, 8), np.tile(edges, 8)
    device.launch(float_kernel, (1,), a, b, out, 512, num_warps=2)
    a, b = exact(a), exact(b)
    ideal = [a + b, a - b, a * b, np.fmin(a, b), np.maximum(a, b), np.where(a < b, -a, np.abs(b)), a / b]
    expect(out, np.stack(ideal))


# The range that each set of the library's functions is tried on.
LIBRARY = {
    ("exp", "exp2", "expm1", "sinh", "cosh", "tanh", "erf", "erfc"): (-8, 8),
    ("log", "log2", "log10", "log1p", "sqrt", "rsqrt", "asinh"): (0.001, 50),
    ("sin", "cos", "tan", "atan"): (-3e5, 3e5),
    ("asin", "acos", "atanh"): (-0.99, 0.99),
    ("floor", "ceil", "trunc", "rint"): (-100, 100),
    ("pow", "atan2", "hypot", "fmod"): (0.1, 9),
}
REFERENCES = {
    "erf": np.vectorize(math.erf),
    "erfc": np.vectorize(math.erfc),
    "rsqrt": lambda it: 1 / np.sqrt(it),
}


@check(*(dict(names=names, kind=kind) for names in LIBRARY for kind in ["f32", "f64"]))
def library(device, random, names, kind):
    a, b = (random.uniform(*LIBRARY[names], 256).astype(TYPES[kind]) for _ in range(2))
    out, is_binary = blank((len(names), 256), kind), "pow" in names
    # Fusion spoils the library's arithmetic on pairs of floats, which counts on each rounding.
    device.launch(library_kernel, (1,), a, b, out, 256, tl.constexpr(names), is_binary, enable_fp_fusion=False)
    arguments = [exact(a), exact(b)] if is_binary else [exact(a)]
    ideal = np.stack([(REFERENCES.get(name) or getattr(np, name))(*arguments) for name in names])
    expect(out, ideal, 4 * np.finfo(out.dtype).eps * np.abs(ideal))


@check()
def philox(device, random):
    seed, out = int(random.integers(1 << 40, 1 << 62)) | 1, blank(512, "u32")
    device.launch(random_kernel, (1,), out, seed, 512)
    # Philox 4x32-10, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3".
    low = 0xFFFFFFFF
    state, keys = [np.arange(512, dtype=np.uint64), *np.zeros((3, 512), np.uint64)], [seed & low, seed >> 32]
    for _ in range(10):
        first, second = state[0] * 0xD2511F53, state[2] * 0xCD9E8D57
        state = [second >> 32 ^ state[1] ^ keys[0], second & low, first >> 32 ^ state[3] ^ keys[1], first & low]
        keys = [keys[0] + 0x9E3779B9 & low, keys[1] + 0xBB67AE85 & low]
    expect(out, state[0])
