"""Softmax, layer norm and other reductions."""

import numpy as np
import triton
import triton.language as tl

from checks import ROUNDING, blank, check, exact, expect, is_integer, sample


@triton.jit
def softmax_kernel(source, out, width, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    cells = tl.program_id(0) * width + columns
    row = tl.load(source + cells, columns < width, other=-float("inf")).to(tl.float32)
    powers = tl.exp(row - tl.max(row))
    tl.store(out + cells, powers / tl.sum(powers), columns < width)


@triton.jit
def layer_norm_kernel(source, gains, biases, out, width, epsilon, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    inside = columns < width
    cells = tl.program_id(0) * width + columns
    row = tl.load(source + cells, inside, other=0.0).to(tl.float32)
    centred = tl.where(inside, row - tl.sum(row) / width, 0.0)
    normal = centred * tl.rsqrt(tl.sum(centred * centred) / width + epsilon)
    tl.store(out + cells, normal * tl.load(gains + columns, inside) + tl.load(biases + columns, inside), inside)


@triton.jit
def reduce_kernel(
    source, sums, extremes, places, ROWS: tl.constexpr, COLUMNS: tl.constexpr, AXIS: tl.constexpr
):
    tile = tl.load(source + tl.arange(0, ROWS)[:, None] * COLUMNS + tl.arange(0, COLUMNS)[None, :])
    COUNT: tl.constexpr = ROWS if AXIS == 1 else COLUMNS
    lines = tl.arange(0, COUNT)
    tl.store(sums + lines, tl.sum(tile, AXIS, dtype=sums.dtype.element_ty))
    tl.store(extremes + lines, tl.min(tile, AXIS))
    tl.store(extremes + COUNT + lines, tl.max(tile, AXIS))
    tl.store(places + lines, tl.argmin(tile, AXIS))
    tl.store(places + COUNT + lines, tl.argmax(tile, AXIS))


ROWS = [
    dict(kind="f32", width=781),
    dict(kind="f16", width=2048, num_warps=8),
    dict(kind="bf16", width=1008, num_warps=2, buffer_ops=False),
    dict(kind="f16", width=37, num_warps=1),
    dict(kind="bf16", width=4099, num_warps=16),
]


@check(*ROWS, dict(kind="f32", width=300, flags=("--preempt-every", "20")))
def softmax(device, random, kind, width, **options):
    source, out = sample(random, (5, width), kind), blank((5, width), kind)
    device.launch(softmax_kernel, (5,), source, out, width, triton.next_power_of_2(width), **options)
    powers = np.exp(exact(source))
    ideal = powers / powers.sum(1, keepdims=True)
    expect(out, ideal, 32 * ROUNDING * ideal)


@check(*ROWS)
def layer_norm(device, random, kind, width, **options):
    source, out = sample(random, (5, width), kind), blank((5, width), kind)
    gains, biases = sample(random, width, kind), sample(random, width, kind)
    block = triton.next_power_of_2(width)
    device.launch(layer_norm_kernel, (5,), source, gains, biases, out, width, 1e-5, block, **options)
    source, gains, biases = exact(source), exact(gains), exact(biases)
    normal = (source - source.mean(1, keepdims=True)) / np.sqrt(source.var(1, keepdims=True) + 1e-5)
    error = 8 * ROUNDING * ((np.abs(normal) + 1) * np.abs(gains) + np.abs(biases))
    expect(out, normal * gains + biases, error)


@check(
    dict(kind="f32", shape=(8, 256), axis=1),
    dict(kind="f16", shape=(64, 32), axis=0),
    dict(kind="bf16", shape=(32, 64), axis=1, num_warps=2),
    dict(kind="f64", shape=(4, 128), axis=1),
    dict(kind="i8", shape=(16, 128), axis=1),
    dict(kind="u16", shape=(128, 8), axis=0, num_warps=8),
    dict(kind="i64", shape=(2, 512), axis=1),
)
def reduce(device, random, kind, shape, axis, **options):
    source, count = sample(random, shape, kind), shape[1 - axis]
    total = "i64" if is_integer(source.dtype) else "f64" if kind == "f64" else "f32"
    sums, extremes, places = blank(count, total), blank((2, count), kind), blank((2, count), "i32")
    device.launch(reduce_kernel, (1,), source, sums, extremes, places, *shape, axis, **options)
    if total == "i64":
        expect(sums, source.sum(axis, np.int64))
    else:
        source = exact(source)
        expect(sums, source.sum(axis), 4 * np.finfo(sums.dtype).eps * np.abs(source).sum(axis))
    expect(extremes, np.stack([source.min(axis), source.max(axis)]))
    expect(places, np.stack([source.argmin(axis), source.argmax(axis)]))
