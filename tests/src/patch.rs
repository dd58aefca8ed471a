//! Puts faults into handlers by editing their text.

use wavetrap::asm::print::{Labels, Listing};
use wavetrap::trap::Handler;

use crate::assemble;

/// Replaces the `N`th place, from 0, where some instructions stand. ` ; ` parts them.
pub type Edit = (&'static str, usize, &'static str);

/// A handler as source, with labels.
pub fn listing(handler: &Handler) -> String {
    let (mut labels, mut text) = (Labels::default(), Vec::new());
    labels.name_branch_targets(handler.target().into(), handler.bytes(), "L");
    let listing = Listing::new(handler.target()).labels(&labels);
    let listing = listing.branches_by_name(true);
    listing.write(handler.bytes(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// A handler after some edits.
pub fn patched(handler: &Handler, edits: &[Edit]) -> Handler {
    let mut text = listing(handler);
    for (old, occurrence, new) in edits {
        let [old, new] = [old, new].map(|it| it.replace(" ; ", "\n\t"));
        let place = text.match_indices(&old).nth(*occurrence);
        let (start, _) = place.unwrap_or_else(|| panic!("no `{old}` in:\n{text}"));
        text.replace_range(start..start + old.len(), &new);
    }
    Handler::new(handler.target(), assemble(handler.target(), &text)).unwrap()
}
