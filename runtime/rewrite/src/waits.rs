//! Inserts the waits and wait states that the new code lacks.

use std::collections::{BTreeMap, BTreeSet};

use wavetrap_analysis::Code;
use wavetrap_analysis::lint::Linter;

use crate::Notice;
use crate::encode::nop;
use crate::error::{Obstacle, Refusal};
use crate::item::{Item, Kind, Source};
use crate::layout::{Layout, MOST_ROUNDS};

/// Gives a notice for each rule that the original breaks and that no wait mends.
pub(crate) fn mend(layout: &mut Layout) -> Result<Vec<Notice>, Refusal> {
    let (program, mut linter) = (layout.program, Linter::new());
    let text = &program.text;
    // A mend can put a branch out of reach, and the hops can bring new hazards.
    for _ in 0..MOST_ROUNDS {
        let bytes = layout.bytes();
        let mut code = Code::new(program.isa(), &bytes);
        code.address = layout.start();
        code.entries = text.entries.iter().map(|&it| layout.moved(it)).collect();
        code.ends = text.ends.iter().map(|&it| layout.moved_end(it)).collect();
        let launches = BTreeSet::from_iter(text.launches.iter().map(|&it| layout.moved(it)));
        let mends = linter.mends(&code, program.object.target_id, &launches);

        let mut lists = BTreeMap::<usize, Vec<Item>>::new();
        for (address, instructions) in mends.before {
            let position = layout.item_at(address);
            let item = &layout.items[position];
            // A path that runs off its function may come to data, which must stay as it is.
            if item.instruction().is_some() {
                let added = instructions.into_iter().map(Kind::Plain);
                lists.insert(position, added.map(|it| item.neighbour(it)).collect());
            }
        }
        let mut notices = Vec::new();
        for (address, violation) in mends.incurable {
            let position = layout.item_at(address);
            let (item, rule) = (&layout.items[position], violation.rule);
            let mut culprits = violation.producer.into_iter().chain([violation.consumer]);
            if matches!(item.kind, Kind::Branch(..)) && violation.producer.is_none() {
                // What is wrong with a branch by itself is its distance, which a no-op changes.
                let nop = Kind::Plain(nop(program.isa()).map_err(|it| (item.origin, it))?);
                let list = lists.entry(position + 1).or_default();
                list.push(item.neighbour(nop));
            } else if culprits.all(|it| layout.source_at(it as u64) == Source::Original) {
                let place = program.place(item.origin);
                notices.push(Notice::Unmended { place, rule });
            } else {
                return Err((item.origin, Obstacle::Incurable(rule)));
            }
        }
        if lists.is_empty() {
            return Ok(notices);
        }
        layout.insert(lists)?;
    }
    Err((text.addresses.start, Obstacle::NoLayout))
}
