"""Matrix products."""

import ml_dtypes
import numpy as np
import triton
import triton.language as tl

from checks import ROUNDING, blank, check, exact, expect, sample
from emulator import strides


@triton.jit
def load_tile(matrix, rows, columns, height, width, row_stride, column_stride, MASKED: tl.constexpr):
    pointers = matrix + rows[:, None] * row_stride + columns[None, :] * column_stride
    if MASKED:
        return tl.load(pointers, (rows[:, None] < height) & (columns[None, :] < width), other=0.0)
    else:
        return tl.load(pointers)


@triton.jit
def product_kernel(
    a, b, c, m, n, k, a_row, a_column, b_row, b_column,
    M: tl.constexpr, N: tl.constexpr, K: tl.constexpr,
    SUM: tl.constexpr, MASKED: tl.constexpr, PRECISION: tl.constexpr,
):
    rows = tl.program_id(0) * M + tl.arange(0, M)
    columns = tl.program_id(1) * N + tl.arange(0, N)
    total = tl.zeros((M, N), SUM)
    for start in range(0, k, K):
        depths = start + tl.arange(0, K)
        left = load_tile(a, rows, depths, m, k, a_row, a_column, MASKED)
        right = load_tile(b, depths, columns, k, n, b_row, b_column, MASKED)
        total = tl.dot(left, right, total, input_precision=PRECISION, out_dtype=SUM)
    inside = (rows[:, None] < m) & (columns[None, :] < n)
    tl.store(c + rows[:, None] * n + columns[None, :], total.to(c.dtype.element_ty), inside)


@triton.jit
def scaled_kernel(
    a, a_scales, b, b_scales, c, n, k, a_row, a_column, b_row, b_column,
    M: tl.constexpr, N: tl.constexpr, K: tl.constexpr,
    A: tl.constexpr, B: tl.constexpr, ALONG_K: tl.constexpr,
):
    # How many elements share a byte, in each direction.
    A_K: tl.constexpr = 2 if A == "e2m1" and ALONG_K else 1
    B_K: tl.constexpr = 2 if B == "e2m1" and ALONG_K else 1
    A_M: tl.constexpr = 2 if A == "e2m1" and not ALONG_K else 1
    B_N: tl.constexpr = 2 if B == "e2m1" and not ALONG_K else 1
    rows = tl.program_id(0) * M + tl.arange(0, M)
    columns = tl.program_id(1) * N + tl.arange(0, N)
    a_rows = tl.program_id(0) * (M // A_M) + tl.arange(0, M // A_M)
    b_columns = tl.program_id(1) * (N // B_N) + tl.arange(0, N // B_N)
    total = tl.zeros((M, N), tl.float32)
    for step in range(k // K):
        a_depths = step * (K // A_K) + tl.arange(0, K // A_K)
        b_depths = step * (K // B_K) + tl.arange(0, K // B_K)
        blocks = step * (K // 32) + tl.arange(0, K // 32)
        left = load_tile(a, a_rows, a_depths, 0, 0, a_row, a_column, False)
        right = load_tile(b, b_depths, b_columns, 0, 0, b_row, b_column, False)
        left_scales = None
        right_scales = None
        if a_scales is not None:
            left_scales = load_tile(a_scales, rows, blocks, 0, 0, k // 32, 1, False)
        if b_scales is not None:
            right_scales = load_tile(b_scales, columns, blocks, 0, 0, k // 32, 1, False)
        total = tl.dot_scaled(
            left, left_scales, A, right, right_scales, B, total,
            lhs_k_pack=A_M == 1, rhs_k_pack=B_N == 1,
        )
    tl.store(c + rows[:, None] * n + columns[None, :], total)


@triton.jit
def batch_kernel(a, b, c, BATCH: tl.constexpr, SIZE: tl.constexpr):
    cells = tl.reshape(tl.arange(0, BATCH * SIZE * SIZE), (BATCH, SIZE, SIZE))
    tl.store(c + cells, tl.dot(tl.load(a + cells), tl.load(b + cells)))


@triton.jit
def split_kernel(a, b, c, k, SIZE: tl.constexpr):
    lines = tl.arange(0, SIZE)
    depths = tl.program_id(0) * SIZE + lines
    left = load_tile(a, lines, depths, 0, 0, k, 1, False)
    right = load_tile(b, depths, lines, 0, 0, SIZE, 1, False)
    part = tl.dot(left, right).to(c.dtype.element_ty)
    tl.atomic_add(c + lines[:, None] * SIZE + lines[None, :], part, sem="relaxed")


def summing_error(a, b, rounding=ROUNDING):
    """Rounding errors have either sign, so their sum grows as the root of their number."""
    return 2 * np.sqrt(a.shape[-1]) * rounding * (np.abs(a) @ np.abs(b))


def product(
    device, random, kinds, out="f32", tile=(64, 64, 32), order="CC", ragged=False, precision=None, **options
):
    """`order` has a C for a factor that is stored by rows, and an F for one that is stored by columns."""
    m, n, k = 2 * tile[0], 2 * tile[1], 4 * tile[2]
    if ragged:
        m, n, k = m - 7, n - 3, k - 5
    a = np.asarray(sample(random, (m, k), kinds[0]), order=order[0])
    b = np.asarray(sample(random, (k, n), kinds[1]), order=order[1])
    c = blank((m, n), out)
    total = {"i32": tl.int32, "f64": tl.float64}.get(out, tl.float32)
    device.launch(
        product_kernel, (2, 2), a, b, c, m, n, k, *strides(a), *strides(b),
        *tile, total, ragged, precision, **options,
    )
    if precision == "tf32":
        a, b = ((it.view(np.uint32) & 0xFFFFE000).view(np.float32) for it in (a, b))
    a, b = exact(a), exact(b)
    rounding = 2.0**-53 if out == "f64" else 2.0**-18 if precision == "bf16x3" else ROUNDING
    expect(c, a @ b, summing_error(a, b, rounding))


# Every kind of element is tried in these ways.
SHAPES = [
    dict(tile=(64, 64, 64)),
    dict(tile=(32, 32, 64), order="CF", num_warps=1, matrix_instr_nonkdim=16),
    dict(tile=(32, 64, 128), order="FC", num_warps=2, num_stages=3, buffer_ops=False),
    dict(tile=(32, 32, 32), order="FF", ragged=True, num_stages=1),
]


@check(
    *SHAPES,
    dict(out="f16", tile=(128, 128, 64), num_warps=8),
    dict(tile=(16, 16, 16), num_warps=1, ragged=True, buffer_ops=False),
    dict(tile=(16, 128, 32), num_warps=16, num_stages=4),
    dict(tile=(256, 256, 64), order="CF", num_warps=8, matrix_instr_nonkdim=16, on="gfx942 gfx950"),
    dict(tile=(4, 64, 64), num_warps=1),
    dict(tile=(64, 4, 64), num_warps=1, on="gfx942 gfx950"),
    dict(tile=(8, 8, 8), num_warps=1),
    dict(tile=(64, 64, 64), kpack=2, on="gfx942"),
)
def matmul_f16(device, random, **variant):
    product(device, random, ("f16", "f16"), **variant)


@check(*SHAPES, dict(out="bf16", tile=(128, 64, 32)), dict(tile=(8, 8, 16), num_warps=1))
def matmul_bf16(device, random, **variant):
    product(device, random, ("bf16", "bf16"), **variant)


@check(*SHAPES, dict(tile=(16, 16, 32), num_warps=1), dict(tile=(8, 8, 16), num_warps=1))
def matmul_i8(device, random, **variant):
    product(device, random, ("i8", "i8"), out="i32", **variant)


@check(
    *(dict(kinds=("e4m3", "e4m3"), **shape) for shape in SHAPES[:3]),
    dict(kinds=("e5m2", "e5m2"), **SHAPES[3]),
    dict(kinds=("e5m2", "e5m2"), tile=(32, 32, 128), matrix_instr_nonkdim=16),
    dict(kinds=("e4m3", "e5m2"), out="f16"),
    dict(kinds=("e5m2", "e4m3"), out="bf16", order="CF"),
    *(dict(kinds=("e4m3fnuz", "e4m3fnuz"), on="gfx942", **shape) for shape in SHAPES),
    dict(kinds=("e5m2fnuz", "e5m2fnuz"), on="gfx942"),
    dict(kinds=("e4m3fnuz", "e5m2fnuz"), matrix_instr_nonkdim=16, on="gfx942"),
    dict(kinds=("e5m2fnuz", "e4m3fnuz"), on="gfx942"),
)
def matmul_fp8(device, random, **variant):
    product(device, random, **variant)


@check(
    dict(tile=(32, 32, 16)),
    dict(tile=(16, 32, 16), order="FF", ragged=True),
    dict(tile=(32, 32, 32), precision="bf16x3"),
    dict(tile=(32, 32, 16), precision="tf32", on="gfx942"),
    dict(kind="f64", tile=(32, 32, 16), on="gfx942 gfx950"),
)
def matmul_wide(device, random, kind="f32", **variant):
    product(device, random, (kind, kind), out=kind, **variant)


def scaled_factor(random, lines, depth, kind, along_k):
    """A factor's stored elements, its scales, and the values that they stand for. Each has a row for a line."""
    if kind == "e2m1":
        codes = random.integers(0, 16, (lines, depth), np.uint8)
        values = exact(codes.view(ml_dtypes.float4_e2m1fn))
        even, odd = (codes[:, ::2], codes[:, 1::2]) if along_k else (codes[::2], codes[1::2])
        stored = even | odd << 4
    else:
        stored = sample(random, (lines, depth), {"fp16": "f16"}.get(kind, kind))
        values = exact(stored)
    if stored.itemsize == 2:
        return stored, None, values
    scales = random.integers(124, 131, (lines, depth // 32), np.uint8)
    return stored, scales, values * np.repeat(2.0 ** (exact(scales) - 127), 32, axis=1)


@check(
    dict(kinds=("e2m1", "e2m1")),
    dict(kinds=("e2m1", "e2m1"), tile=(32, 64, 256), order="CC", matrix_instr_nonkdim=16, on="gfx950"),
    dict(kinds=("e2m1", "e2m1"), tile=(128, 128, 128), num_warps=8, buffer_ops=False, on="gfx950"),
    dict(kinds=("e2m1", "e2m1"), tile=(64, 64, 128), order="FC", along_k=False, on="gfx950"),
    dict(kinds=("e4m3", "e2m1"), tile=(64, 64, 128), order="CC", along_k=False, matrix_instr_nonkdim=16, on="gfx950"),
    dict(kinds=("e4m3", "e2m1")),
    dict(kinds=("e2m1", "e5m2"), order="FC", tile=(32, 32, 128), matrix_instr_nonkdim=16),
    dict(kinds=("e4m3", "e4m3"), order="CC"),
    dict(kinds=("e5m2", "e4m3"), tile=(32, 32, 128), matrix_instr_nonkdim=16, on="gfx950"),
    # The model leaves out `v_cvt_scale_pk8`.
    dict(kinds=("bf16", "e2m1"), off="gfx1250"),
    dict(kinds=("e2m1", "fp16"), order="CC", off="gfx1250"),
    dict(kinds=("e4m3", "bf16"), num_stages=1, off="gfx1250"),
)
def matmul_scaled(device, random, kinds, tile=(32, 32, 64), order="CF", along_k=True, **options):
    m, n, k = 2 * tile[0], 2 * tile[1], 3 * tile[2]
    a, a_scales, left = scaled_factor(random, m, k, kinds[0], along_k)
    b, b_scales, right = scaled_factor(random, n, k, kinds[1], along_k)
    a, b = np.asarray(a, order=order[0]), np.asarray(b.T, order=order[1])
    c = blank((m, n), "f32")
    device.launch(
        scaled_kernel, (2, 2), a, a_scales, b, b_scales, c, n, k, *strides(a), *strides(b),
        *tile, *kinds, along_k, **options,
    )
    expect(c, left @ right.T, summing_error(left, right.T))


@check(dict(kind="f16"), dict(kind="i8"))
def batched_product(device, random, kind):
    a, b = (sample(random, (4, 32, 32), kind) for _ in range(2))
    c = blank(a.shape, "i32" if kind == "i8" else "f32")
    device.launch(batch_kernel, (1,), a, b, c, 4, 32)
    expect(c, exact(a) @ exact(b), summing_error(exact(a), exact(b)))


@check(dict(kind="f32"), dict(kind="f16"), dict(kind="bf16"))
def split_product(device, random, kind):
    # Sums of such small integers are exact in any order.
    a, b = (random.integers(-1, 2, shape).astype(np.float16) for shape in [(32, 256), (256, 32)])
    c = np.zeros_like(blank((32, 32), kind))
    device.launch(split_kernel, (8,), a, b, c, 256, 32)
    expect(c, exact(a) @ exact(b))
