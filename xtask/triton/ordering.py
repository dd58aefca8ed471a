"""Scans, sorts, histograms and other moves between lanes."""

import numpy as np
import triton
import triton.language as tl

from checks import blank, check, exact, expect, is_integer, sample


@triton.jit
def cells_of(ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    return tl.arange(0, ROWS)[:, None] * COLUMNS + tl.arange(0, COLUMNS)[None, :]


@triton.jit
def scan_kernel(
    source, out, ROWS: tl.constexpr, COLUMNS: tl.constexpr, AXIS: tl.constexpr, REVERSE: tl.constexpr
):
    cells = cells_of(ROWS, COLUMNS)
    tl.store(out + cells, tl.cumsum(tl.load(source + cells), AXIS, REVERSE))


@triton.jit
def compose(first_factor, first_term, second_factor, second_term):
    return first_factor * second_factor, first_term * second_factor + second_term


@triton.jit
def recurrence_kernel(factors, terms, out, SIZE: tl.constexpr):
    cells = tl.arange(0, SIZE)
    _, states = tl.associative_scan((tl.load(factors + cells), tl.load(terms + cells)), 0, compose)
    tl.store(out + cells, states)


@triton.jit
def sort_kernel(source, out, ROWS: tl.constexpr, COLUMNS: tl.constexpr, DESCENDING: tl.constexpr):
    cells = cells_of(ROWS, COLUMNS)
    tl.store(out + cells, tl.sort(tl.load(source + cells), descending=DESCENDING))


@triton.jit
def top_kernel(source, out, ROWS: tl.constexpr, COLUMNS: tl.constexpr, KEPT: tl.constexpr):
    tl.store(out + cells_of(ROWS, KEPT), tl.topk(tl.load(source + cells_of(ROWS, COLUMNS)), KEPT))


@triton.jit
def histogram_kernel(source, counts, size, BLOCK: tl.constexpr, BINS: tl.constexpr):
    cells = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    own = tl.histogram(tl.load(source + cells, cells < size), BINS, mask=cells < size)
    tl.atomic_add(counts + tl.arange(0, BINS), own)


@triton.jit
def rearrange_kernel(
    source, picks, transposed, flipped, gathered, ROWS: tl.constexpr, COLUMNS: tl.constexpr
):
    cells = cells_of(ROWS, COLUMNS)
    tile = tl.load(source + cells)
    tl.store(transposed + cells_of(COLUMNS, ROWS), tl.trans(tile))
    tl.store(flipped + cells, tl.flip(tile, 1))
    tl.store(gathered + cells, tl.gather(tile, tl.load(picks + cells), 1))


@check(
    dict(kind="i32", shape=(1, 1024), axis=1),
    dict(kind="f32", shape=(32, 32), axis=0, reverse=True),
    dict(kind="i64", shape=(4, 128), axis=1, reverse=True, num_warps=2),
    dict(kind="f16", shape=(8, 64), axis=1, num_warps=1),
    dict(kind="f64", shape=(128, 4), axis=0, num_warps=8),
)
def scan(device, random, kind, shape, axis, reverse=False, **options):
    source, out = sample(random, shape, kind), blank(shape, kind)
    if not is_integer(source.dtype):
        # Sums of small integers are exact in any order.
        source = random.integers(-20, 21, shape).astype(source.dtype)
    device.launch(scan_kernel, (1,), source, out, *shape, axis, reverse, **options)
    turn = (lambda it: np.flip(it, axis)) if reverse else (lambda it: it)
    expect(out, turn(np.cumsum(turn(source), axis, source.dtype)))


@check(dict(kind="u32"), dict(kind="u64", num_warps=2), dict(kind="u16", num_warps=1))
def recurrence(device, random, kind, **options):
    factors, terms, out = sample(random, 512, kind) | 1, sample(random, 512, kind), blank(512, kind)
    device.launch(recurrence_kernel, (1,), factors, terms, out, 512, **options)
    states = terms.copy()
    for index in range(1, 512):
        states[index] += states[index - 1] * factors[index]
    expect(out, states)


@check(
    dict(kind="f32", shape=(1, 256)),
    dict(kind="i32", shape=(8, 64), descending=True, num_warps=2),
    dict(kind="f16", shape=(4, 64), num_warps=1),
    dict(kind="bf16", shape=(16, 16), descending=True),
    dict(kind="i64", shape=(2, 64)),
    dict(kind="u8", shape=(4, 128), num_warps=1),
)
def sort(device, random, kind, shape, descending=False, **options):
    source, out = sample(random, shape, kind), blank(shape, kind)
    device.launch(sort_kernel, (1,), source, out, *shape, descending, **options)
    ideal = np.sort(source if is_integer(source.dtype) else exact(source))
    expect(out, ideal[:, ::-1] if descending else ideal)


@check(dict(kind="f32"), dict(kind="i16"))
def top(device, random, kind):
    source, out = sample(random, (4, 64), kind), blank((4, 8), kind)
    device.launch(top_kernel, (1,), source, out, 4, 64, 8)
    expect(out, np.sort(source)[:, :-9:-1])


@check(dict(bins=64), dict(bins=8, num_warps=1), dict(bins=512, num_warps=8, buffer_ops=False))
def histogram(device, random, bins, **options):
    source, counts = random.integers(0, bins, 3000, np.int32), np.zeros(bins, np.int32)
    device.launch(histogram_kernel, (6,), source, counts, source.size, 512, bins, **options)
    expect(counts, np.bincount(source, minlength=bins))


@check(
    dict(kind="f32", shape=(16, 32)),
    dict(kind="f16", shape=(64, 64)),
    dict(kind="u8", shape=(32, 64), num_warps=1),
    dict(kind="i64", shape=(4, 256), num_warps=8),
)
def rearrange(device, random, kind, shape, **options):
    source, picks = sample(random, shape, kind), random.integers(0, shape[1], shape, np.int32)
    transposed, flipped, gathered = blank(shape[::-1], kind), blank(shape, kind), blank(shape, kind)
    device.launch(rearrange_kernel, (1,), source, picks, transposed, flipped, gathered, *shape, **options)
    expect(transposed, source.T)
    expect(flipped, source[:, ::-1])
    expect(gathered, np.take_along_axis(source, picks, 1))
