//! Applies a lane's function to a value in memory, all at once.

use wavetrap_isa::Role;
use wavetrap_isa::internal::Trait;

use super::{smem, unsupported};
use crate::FaultKind;
use crate::context::{Context, Step, Stop};
use crate::fpu::{FloatMode, Fpu, Rounding};
use crate::lane_addresses::{LaneAddresses, Space};
use crate::plumbing::op::Op;
use crate::plumbing::{Alu, Function};
use crate::simd::lanes_in;
use crate::storage::Storage;
use crate::wave::vectors::Vgpr;

/// Where the function's arguments after the old value are.
fn data_places(op: &Op, words: usize) -> [Storage; 2] {
    let first = op.storage(Role::Data0);
    let second = if op.has(Trait::Compares) {
        first.after(words)
    } else {
        op.storage(Role::Data1)
    };
    if op.has(Trait::Reversed) {
        [second, first]
    } else {
        [first, second]
    }
}

fn data(context: &Context, op: &Op, words: usize, lane: usize) -> [u64; 2] {
    data_places(op, words).map(|place| context.lane_value(place, words, lane))
}

/// The unit that works on the values in a space. It rounds to nearest even, and raises nothing.
fn unit(context: &Context, op: &Op, space: Space) -> Alu {
    let facts = context.wave.facts;
    let mode = FloatMode {
        ieee: facts.atomics_pass_signalling_nans,
        min_max_denormals: facts.atomic_min_max_denormals,
        saturate_f16: false,
        ..context.wave.fpu.mode().rounding(Rounding::NearestEven)
    };
    Alu {
        fpu: Fpu::new(mode),
        atomic_denormals: match space {
            Space::Memory => facts.memory_atomic_denormals,
            Space::Lds if op.access_plan().in_lds => facts.lds_atomic_denormals,
            Space::Lds => facts.flat_lds_atomic_denormals,
        },
        ..Alu::PLAIN
    }
}

fn change(alu: Alu, function: Function, [a, b]: [u64; 2]) -> impl Fn(u64) -> u64 {
    move |old| (function.one)(&mut { alu }, &[old, a, b, 0]).value
}

/// Where the old value goes: to the destination, or back into the data.
fn returned(op: &Op) -> Storage {
    let role = if op.spans[Role::Data0 as usize].written {
        Role::Data0
    } else {
        Role::Dst
    };
    op.storage(role)
}

pub(crate) fn scalar(context: &mut Context, op: &Op) -> Step {
    let Some(function) = op.access_plan().function else {
        return unsupported(context, op);
    };
    let (words, _) = smem::addressed_words::<1>(context, op, 4 * function.words as u32, true)?;
    let change = change(
        unit(context, op, Space::Memory),
        function,
        data(context, op, function.words, 0),
    );
    let old = if words.len() == function.words {
        context.memory.update(words, change)
    } else {
        0
    };
    match returned(op).scalar() {
        Some(first) if function.words == 1 => context.write(Storage::Word(first), old),
        Some(first) => context.write(Storage::Pair(first), old),
        None => {}
    }
    Ok(())
}

pub(crate) fn vector(context: &mut Context, op: &Op) -> Step {
    let Some(function) = op.access_plan().function else {
        return unsupported(context, op);
    };
    if op.has(Trait::SourceInLds) {
        return within_lds(context, op, function);
    }
    context.for_each_space(op, |context, access| {
        let alu = unit(context, op, access.space);
        if function.words == 1 && update_words(context, op, access, alu, function).is_some() {
            return Ok(());
        }
        for lane in lanes_in(access.lanes) {
            let change = change(alu, function, data(context, op, function.words, lane));
            let old = update(context, access, lane, function.words, change)?;
            if let Some(row) = returned(op).row() {
                context.set_lane_value(row, function.words, lane, old);
            }
        }
        Ok(())
    })
}

/// The usual atomic of one word, whose lanes are checked all at once. It gives nothing for any other.
fn update_words(
    context: &mut Context,
    op: &Op,
    access: &LaneAddresses,
    mut alu: Alu,
    function: Function,
) -> Option<()> {
    let is_watched = context.watches_memory || context.common.journal.is_some();
    if is_watched || !access.all_in_range(4) || access.interleave != 4 {
        return None;
    }
    let [first, second] = data_places(op, 1).map(|place| match place.row() {
        Some(row) => context.wave.rows[row],
        None => Vgpr([context.lane_word(place, 0, 0); 64]),
    });
    let mut change = |lane: usize, old: u32| {
        let arguments = [old.into(), first.0[lane].into(), second.0[lane].into(), 0];
        (function.one)(&mut alu, &arguments).value as u32
    };
    let mut olds = Vgpr::ZERO;
    if access.space == Space::Lds {
        let mut addresses = lanes_in(access.lanes).map(|lane| access.addresses[lane]);
        let size = size_of_val(&*context.common.lds) as u64;
        if !addresses.all(|address| address.is_multiple_of(4) && address < size) {
            return None;
        }
        for lane in lanes_in(access.lanes) {
            let word = &mut context.common.lds[access.addresses[lane] as usize / 4];
            olds.0[lane] = *word;
            *word = change(lane, *word);
        }
    } else {
        let window = context.window(access, 4, true)?;
        window.update(context.shares_memory, &mut olds.0, change);
    }
    if let Some(row) = returned(op).row() {
        context.wave.rows[row].blend(&olds, access.lanes);
    }
    Some(())
}

fn update(
    context: &mut Context,
    access: &LaneAddresses,
    lane: usize,
    words: usize,
    change: impl Fn(u64) -> u64,
) -> Result<u64, Stop> {
    let (address, size) = (access.addresses[lane], 4 * words as u32);
    if !context.check_range(access, lane, size) {
        return Ok(0);
    }
    let is_contiguous = access.interleave == 4;
    if !address.is_multiple_of(if is_contiguous { size.into() } else { 4 }) {
        return context.fail(FaultKind::Misaligned { address, lane });
    }
    if access.space == Space::Memory && is_contiguous {
        let shared = context.words_at(address, size, Some(lane), true)?;
        return Ok(context.memory.update(&shared[..words], change));
    }
    // No other thread sees LDS or scratch memory.
    let old = read(context, access, lane, words)?;
    let new = change(old);
    (0..words).try_for_each(|word| {
        context.store_bytes(access, lane, word, 4, (new >> (32 * word)) as u32)
    })?;
    Ok(old)
}

fn read(
    context: &mut Context,
    access: &LaneAddresses,
    lane: usize,
    words: usize,
) -> Result<u64, Stop> {
    (0..words).try_fold(0, |value, word| {
        Ok(value | u64::from(context.load_bytes(access, lane, word, 4)?) << (32 * word))
    })
}

/// The second value is in LDS too. Its distance in words is the offset, or if that has its top
/// bit set, the top bits of the address.
fn within_lds(context: &mut Context, op: &Op, function: Function) -> Step {
    let offset = op.access_plan().offset;
    context.with_addresses(|context, access| {
        access.reset(context.wave.active());
        access.space = Space::Lds;
        for lane in lanes_in(access.lanes) {
            let address = context.lane_word(op.storage(Role::Addr), 0, lane);
            let (address, packed) = if offset >> 15 == 1 {
                (address & 0x1_ffff, address)
            } else {
                (address, offset << 17)
            };
            access.addresses[lane] = address
                .wrapping_add_signed(4 * (packed.cast_signed() >> 17))
                .into();
            let source = read(context, access, lane, function.words)?;
            access.addresses[lane] = address.into();
            update(
                context,
                access,
                lane,
                function.words,
                change(unit(context, op, Space::Lds), function, [source, 0]),
            )?;
        }
        Ok(())
    })
}
