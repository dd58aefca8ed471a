"""Atomics, locks, and workgroups that wait for each other."""

import numpy as np
import triton
import triton.language as tl

from checks import TYPES, blank, check, expect, is_integer, sample


@triton.jit
def update_kernel(source, picks, slots, size, BLOCK: tl.constexpr, UPDATE: tl.constexpr, SEM: tl.constexpr):
    cells = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = cells < size
    pointers = slots + tl.load(picks + cells, inside)
    values = tl.load(source + cells, inside)
    if UPDATE == "add":
        tl.atomic_add(pointers, values, inside, sem=SEM)
    elif UPDATE == "min":
        tl.atomic_min(pointers, values, inside, sem=SEM)
    elif UPDATE == "max":
        tl.atomic_max(pointers, values, inside, sem=SEM)
    elif UPDATE == "and":
        tl.atomic_and(pointers, values, inside, sem=SEM)
    elif UPDATE == "or":
        tl.atomic_or(pointers, values, inside, sem=SEM)
    else:
        tl.atomic_xor(pointers, values, inside, sem=SEM)


@triton.jit
def exchange_kernel(slots, guesses, offers, seen, BLOCK: tl.constexpr):
    cells = tl.arange(0, BLOCK)
    offer = tl.load(offers + cells)
    tl.store(seen + cells, tl.atomic_cas(slots + cells, tl.load(guesses + cells), offer))
    tl.store(seen + BLOCK + cells, tl.atomic_xchg(slots + BLOCK + cells, offer))


@triton.jit
def ticket_kernel(counter, tickets, BLOCK: tl.constexpr):
    cells = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(tickets + cells, tl.atomic_add(counter + cells * 0, 1, sem="relaxed"))


@triton.jit
def lock_kernel(source, totals, lock, BLOCK: tl.constexpr):
    cells = tl.arange(0, BLOCK)
    own = tl.load(source + tl.program_id(0) * BLOCK + cells)
    while tl.atomic_cas(lock, 0, 1) != 0:
        pass
    tl.store(totals + cells, tl.load(totals + cells) + own)
    tl.debug_barrier()
    tl.atomic_xchg(lock, 0)


@triton.jit
def relay_kernel(source, totals, ready, STEP: tl.constexpr, BLOCK: tl.constexpr):
    """Each workgroup adds its row to the total of the one `STEP` places on, for which it waits."""
    own, cells = tl.program_id(0), tl.arange(0, BLOCK)
    total = tl.load(source + own * BLOCK + cells)
    other = own + STEP
    if other >= 0 and other < tl.num_programs(0):
        while tl.load(ready + other, volatile=True) == 0:
            pass
        tl.atomic_add(ready + other, 1, sem="acquire")
        total += tl.load(totals + other * BLOCK + cells)
    tl.store(totals + own * BLOCK + cells, total)
    tl.debug_barrier()
    tl.atomic_xchg(ready + own, 1, sem="release")


@triton.jit
def rounds_kernel(rows, arrivals, rounds, BLOCK: tl.constexpr):
    """In each round, every workgroup adds the next one's row to its own, and then all of them meet."""
    own, count, cells = tl.program_id(0), tl.num_programs(0), tl.arange(0, BLOCK)
    for done in range(rounds):
        before = rows + done * count * BLOCK + cells
        total = tl.load(before + own * BLOCK) + tl.load(before + (own + 1) % count * BLOCK)
        tl.store(before + (count + own) * BLOCK, total)
        tl.debug_barrier()
        tl.atomic_add(arrivals, 1)
        while tl.atomic_add(arrivals, 0) < (done + 1) * count:
            pass


UPDATES = {
    "add": np.add,
    "min": np.minimum,
    "max": np.maximum,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}


@check(
    *(dict(update="add", kind=kind) for kind in ["i32", "u64", "f32", "f64", "f16", "bf16"]),
    dict(update="add", kind="f32", sem="acq_rel", buffer_ops=False),
    dict(update="add", kind="f16", sem="acq_rel", buffer_ops=False),
    dict(update="min", kind="f32"),
    dict(update="max", kind="f64"),
    dict(update="max", kind="u32", buffer_ops=False),
    # On CDNA, Triton first reduces a wave's 64-bit values itself, and compares them as unsigned.
    dict(update="min", kind="i64", on="gfx1100 gfx1201"),
    dict(update="min", kind="u64"),
    dict(update="and", kind="i32"),
    dict(update="or", kind="u64", buffer_ops=False),
    dict(update="xor", kind="i64"),
)
def atomic_update(device, random, update, kind, sem="relaxed", **options):
    source, slots = sample(random, 1000, kind), sample(random, 300, kind)
    if update == "add" and not is_integer(source.dtype):
        # Sums of small integers are exact in any order.
        source, slots = (random.integers(-9, 10, size).astype(TYPES[kind]) for size in (1000, 300))
    picks = random.integers(0, 300, 1000, np.int32)
    ideal = slots.copy()
    UPDATES[update].at(ideal, picks, source)
    device.launch(update_kernel, (4,), source, picks, slots, 1000, 256, update, sem, **options)
    expect(slots, ideal)


@check(dict(kind="i32"), dict(kind="i64"), dict(kind="u32", buffer_ops=False))
def atomic_exchange(device, random, kind, **options):
    slots, offers, seen = sample(random, (2, 256), kind), sample(random, 256, kind), blank((2, 256), kind)
    before, hits = slots.copy(), random.random(256) < 0.5
    guesses = np.where(hits, slots[0], ~slots[0])
    device.launch(exchange_kernel, (1,), slots, guesses, offers, seen, 256, **options)
    expect(seen, before)
    expect(slots, np.stack([np.where(hits, offers, before[0]), offers]))


@check(dict(kind="i32"), dict(kind="f32"), dict(kind="u64", buffer_ops=False))
def tickets(device, random, kind, **options):
    counter, out = np.zeros(1, TYPES[kind]), blank(2048, kind)
    device.launch(ticket_kernel, (8,), counter, out, 256, **options)
    expect(np.sort(out), np.arange(2048))


THREADS = [dict(flags=("--threads", str(count))) for count in (1, 2, 64)]
PREEMPTED = dict(flags=("--threads", "1", "--preempt-every", "300"), groups=4)


@check(*THREADS, PREEMPTED, dict(num_warps=1, buffer_ops=False))
def lock(device, random, groups=200, **options):
    source, totals = sample(random, (groups, 256), "i32"), np.zeros(256, np.int32)
    device.launch(lock_kernel, (groups,), source, totals, np.zeros(1, np.int32), 256, **options)
    expect(totals, source.sum(0, np.int32))


@check(*(dict(step=step, **threads) for step in (-1, 1) for threads in THREADS))
def relay(device, random, step, groups=40, **options):
    source, totals = sample(random, (groups, 256), "i32"), blank((groups, 256), "i32")
    device.launch(relay_kernel, (groups,), source, totals, np.zeros(groups, np.int32), step, 256, **options)
    expect(totals, np.cumsum(source[::-step], 0, np.int32)[::-step])


@check(*THREADS, PREEMPTED)
def grid_barrier(device, random, groups=70, **options):
    rows = sample(random, (4, groups, 256), "i32")
    ideal = rows.copy()
    for done in range(3):
        ideal[done + 1] = ideal[done] + np.roll(ideal[done], -1, 0)
    device.launch(rounds_kernel, (groups,), rows, np.zeros(1, np.int32), 3, 256, **options)
    expect(rows, ideal)
