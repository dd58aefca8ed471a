//! Takes a branch that does not reach its target there by way of other branches.
//!
//! Unlike a jump through registers, these hops need no register and keep SCC, so they work anywhere.

use std::collections::BTreeMap;

use wavetrap_isa::Opcode;

use crate::encode::encode;
use crate::error::{Obstacle, Refusal};
use crate::item::{Destination, Item, Kind, Label};
use crate::layout::Layout;

/// How many bytes a branch reaches.
const REACH: u64 = 4 * i16::MAX as u64;
/// Hops lie near multiples of this, so that branches share them. One hop spans up to two such
/// steps, which leaves a quarter of its reach for what is inserted later.
const STEP: u64 = REACH * 3 / 8;

/// The hops before each item: where each leads in the end, with its label and its own target.
type Hops = BTreeMap<usize, BTreeMap<Destination, (Label, Destination)>>;

/// Points the branches at these positions to hops, and gives those with their positions.
pub(crate) fn relax(
    layout: &mut Layout,
    branches: &[usize],
) -> Result<BTreeMap<usize, Vec<Item>>, Refusal> {
    let mut hops = Hops::new();
    for &position in branches {
        if let Kind::Branch(branch, destination) = layout.items[position].kind {
            let first = add_hops(layout, &mut hops, position, destination);
            let first = first.ok_or((layout.items[position].origin, Obstacle::NoLayout))?;
            layout.items[position].kind = Kind::Branch(branch, first);
        }
    }

    let mut lists = BTreeMap::new();
    for (position, hops) in hops {
        let (next, over) = (&layout.items[position], layout.labels.fresh());
        let branch = encode(layout.program.isa(), Opcode::SBranch, &[0.into()]);
        let branch = branch.map_err(|it| (next.origin, it))?;
        let mut kinds = vec![Kind::Branch(branch, over.into())];
        for (label, target) in hops.into_values() {
            kinds.extend([Kind::Label(label), Kind::Branch(branch, target)]);
        }
        kinds.push(Kind::Label(over));
        lists.insert(
            position,
            kinds.into_iter().map(|it| next.neighbour(it)).collect(),
        );
    }
    Ok(lists)
}

/// Gives the first hop of a branch.
fn add_hops(
    layout: &mut Layout,
    hops: &mut Hops,
    branch: usize,
    destination: Destination,
) -> Option<Destination> {
    let goal = layout.resolve(destination);
    let mut stops = Vec::new();
    let mut from = branch;
    while layout.addresses[from].abs_diff(goal) > 2 * STEP {
        from = next_stop(layout, from, goal)?;
        stops.push(from);
    }
    let mut target = destination;
    for stop in stops.into_iter().rev() {
        let hop = hops.entry(stop).or_default().entry(destination);
        let (label, _) = *hop.or_insert_with(|| (layout.labels.fresh(), target));
        target = label.into();
    }
    Some(target)
}

/// The position of an instruction that is well within reach of the item at `from`, towards `goal`.
fn next_stop(layout: &Layout, from: usize, goal: u64) -> Option<usize> {
    let address = layout.addresses[from];
    let is_instruction = |&it: &usize| layout.items[it].instruction().is_some();
    if goal > address {
        let furthest = layout.item_at((address / STEP + 2) * STEP);
        (from + 1..=furthest).rfind(is_instruction)
    } else {
        let furthest = layout.item_at((address / STEP).saturating_sub(1) * STEP);
        (furthest..from).find(is_instruction)
    }
}
