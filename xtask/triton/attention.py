"""Attention, in which one product's result is the next one's factor."""

import numpy as np
import triton
import triton.language as tl

from checks import TYPES, blank, check, exact, expect, sample


@triton.jit
def forward_kernel(
    queries, keys, values, out, length, scale,
    ROWS: tl.constexpr, STEP: tl.constexpr, WIDTH: tl.constexpr, CAUSAL: tl.constexpr,
):
    head = tl.program_id(1) * length * WIDTH
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    features = tl.arange(0, WIDTH)
    own = head + rows[:, None] * WIDTH + features[None, :]
    query = tl.load(queries + own, rows[:, None] < length, other=0.0)
    peak = tl.full((ROWS,), -1.0e30, tl.float32)
    mass = tl.zeros((ROWS,), tl.float32)
    mix = tl.zeros((ROWS, WIDTH), tl.float32)
    for start in range(0, length, STEP):
        others = start + tl.arange(0, STEP)
        cells = head + others[:, None] * WIDTH + features[None, :]
        key = tl.load(keys + cells, others[:, None] < length, other=0.0)
        value = tl.load(values + cells, others[:, None] < length, other=0.0)
        visible = others[None, :] < length
        if CAUSAL:
            visible = visible & (others[None, :] <= rows[:, None])
        scores = tl.where(visible, tl.dot(query, tl.trans(key), input_precision="ieee") * scale, -float("inf"))
        # With a whole number as the peak, a later one scales the weights and does not change their rounding.
        higher = tl.maximum(peak, tl.ceil(tl.max(scores, 1)))
        weights = tl.exp2(scores - higher[:, None])
        fading = tl.exp2(peak - higher)
        mass = mass * fading + tl.sum(weights, 1)
        mix = tl.dot(weights.to(value.dtype), value, mix * fading[:, None], input_precision="ieee")
        peak = higher
    tl.store(out + own, mix / mass[:, None], rows[:, None] < length)


@triton.jit
def backward_kernel(
    queries, keys, slopes, key_slopes, length, STEP: tl.constexpr, WIDTH: tl.constexpr
):
    """The gradient for the keys of attention whose weights are the positive scores."""
    features = tl.arange(0, WIDTH)
    own = (tl.program_id(0) * STEP + tl.arange(0, STEP))[:, None] * WIDTH + features[None, :]
    key = tl.load(keys + own)
    total = tl.zeros((STEP, WIDTH), tl.float32)
    for start in range(0, length, STEP):
        cells = (start + tl.arange(0, STEP))[:, None] * WIDTH + features[None, :]
        query = tl.load(queries + cells)
        scores = tl.dot(query, tl.trans(key))
        passed = tl.where(scores > 0, tl.dot(tl.load(slopes + cells), tl.trans(key)), 0.0)
        total = tl.dot(tl.trans(passed.to(query.dtype)), query, total)
    tl.store(key_slopes + own, total)


def rounded_weights(scores, step, dtype, nudge):
    """The weights as the kernel rounds them, if its own are `nudge` times the true ones."""
    weights = np.zeros_like(scores)
    last_peak = np.ceil(scores.max(-1, keepdims=True))
    for start in range(0, scores.shape[-1], step):
        part = np.s_[..., start : start + step]
        peak = np.ceil(scores[..., : start + step].max(-1, keepdims=True))
        rounded = (np.exp2(scores[part] - peak) * nudge).astype(dtype)
        weights[part] = exact(rounded) * np.exp2(peak - last_peak)
    return weights / np.exp2(scores - last_peak).sum(-1, keepdims=True)


@check(
    dict(kind="f16"),
    dict(kind="f16", tile=(128, 64, 64), length=256, causal=True, num_stages=1),
    dict(kind="bf16", tile=(64, 32, 128), length=100, causal=True, matrix_instr_nonkdim=16),
    dict(kind="bf16", tile=(16, 16, 32), length=41, num_warps=1, buffer_ops=False),
    # Half of these waves run a barrier behind the others. With 128 rows, Triton has the halves share LDS and race.
    dict(kind="f16", tile=(256, 32, 64), length=256, num_warps=8, num_stages=4, on="gfx950"),
    dict(kind="e4m3", tile=(64, 64, 64)),
    dict(kind="e4m3fnuz", tile=(64, 64, 64), on="gfx942"),
    dict(kind="f32", tile=(16, 16, 16), length=50),
)
def attention(device, random, kind, tile=(64, 32, 32), length=128, causal=False, **options):
    rows, step, width = tile
    queries, keys, values = (sample(random, (2, length, width), kind) for _ in range(3))
    # Quarters make the scores exact, so that both sides find the same peaks.
    queries, keys = ((np.round(exact(it) * 4) / 4).astype(it.dtype) for it in (queries, keys))
    out, scale = blank(queries.shape, "f32"), 0.1875
    device.launch(
        forward_kernel, (triton.cdiv(length, rows), 2), queries, keys, values, out, length, scale,
        *tile, causal, **options,
    )
    scores = exact(queries) @ exact(keys).mT * scale
    if causal:
        scores = np.where(np.tri(length, dtype=bool), scores, -np.inf)
    low, high = (rounded_weights(scores, step, TYPES[kind], 1 + it) for it in (-(2.0**-22), 2.0**-22))
    error = (high - low + 2.0**-19 * high) @ np.abs(exact(values))
    expect(out, high @ exact(values), error)


@check(dict(kind="f16"), dict(kind="bf16", step=64, width=64, matrix_instr_nonkdim=16))
def attention_gradient(device, random, kind, step=32, width=32, **options):
    length = 3 * step
    # Every sum of such small integers is exact.
    queries, keys, slopes = (random.integers(-7, 8, (length, width)).astype(TYPES[kind]) for _ in range(3))
    out = blank(keys.shape, "f32")
    device.launch(backward_kernel, (3,), queries, keys, slopes, out, length, step, width, **options)
    passed = np.where(exact(queries) @ exact(keys).T > 0, exact(slopes) @ exact(keys).T, 0)
    expect(out, exact(passed.astype(TYPES[kind])).T @ exact(queries))
