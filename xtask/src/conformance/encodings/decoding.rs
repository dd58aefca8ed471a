//! Compares the text of bytes with llvm-mc's.

use anyhow::Result;
use wavetrap::asm::{assemble_line, print};
use wavetrap::isa::{Instruction, Invalid, Isa, decode};

use super::{differences, name_in};
use crate::conformance::tally::{Tally, hex};
use crate::llvm_mc::{self, Answer, Mode};

/// Bytes that the two read differently.
struct Dispute<'a> {
    code: &'a Vec<u8>,
    ours: Result<Instruction, Invalid>,
    theirs: &'a Answer<String>,
}

/// Compares the first instruction of each of `codes`, and returns LLVM's text for the valid ones.
pub(crate) fn compare(mode: Mode, codes: &[Vec<u8>], tally: &mut Tally) -> Result<Vec<String>> {
    tally.compared += codes.len();
    let listings = llvm_mc::disassemble(mode, codes)?;
    let all = codes.iter().zip(&listings).map(|(code, theirs)| Dispute {
        code,
        ours: decode(mode.isa, code),
        theirs,
    });
    let disputes = Vec::from_iter(all.filter(|it| !it.agrees_with(it.theirs)));

    let codes = Vec::from_iter(disputes.iter().map(|it| it.code.clone()));
    let in_other_mode = match mode.other() {
        Some(other) => llvm_mc::disassemble(other, &codes)?,
        None => vec![Answer::Crashed; codes.len()],
    };
    let texts = disputes.iter().map(|it| valid_text(it.theirs));
    let texts = Vec::from_iter(texts.map(Option::unwrap_or_default));
    let reassembled = llvm_mc::assemble(mode, &texts)?;
    for ((dispute, again), other) in disputes.iter().zip(&reassembled).zip(&in_other_mode) {
        dispute.settle(mode, again, other, tally)?;
    }
    Ok(listings.iter().filter_map(valid_text).collect())
}

/// Returns wavetrap's text for those of `codes` that it can encode too, which must give the same text again.
/// It stands in for [`compare`] on the targets that LLVM cannot disassemble.
pub(crate) fn round_trip(isa: Isa, codes: &[Vec<u8>], tally: &mut Tally) -> Vec<String> {
    tally.compared += codes.len();
    let decoded = codes.iter().filter_map(|code| decode(isa, code).ok());
    let texts = Vec::from_iter(decoded.map(|it| print::text(&it)));
    for text in &texts {
        let Ok(encoded) = assemble_line(isa, text) else {
            continue;
        };
        let again = decode(isa, &Vec::from_iter(encoded.bytes()));
        if again != Ok(encoded) || assemble_line(isa, &print::text(&encoded)) != Ok(encoded) {
            let kind = format!("not getting back {}", name_in(text));
            tally.fault(kind, || format!("{} `{text}`: {again:?}", isa.target()));
        }
    }
    texts
}

/// LLVM marks what it knows to be invalid with a comment.
fn valid_text(listing: &Answer<String>) -> Option<String> {
    match listing {
        Answer::Accepted(text) if !text.contains("/*") => Some(text.clone()),
        _ => None,
    }
}

impl Dispute<'_> {
    fn agrees_with(&self, listing: &Answer<String>) -> bool {
        match (&self.ours, listing) {
            (Ok(ours), Answer::Accepted(theirs)) => print::text(ours) == *theirs,
            (Err(_), Answer::Refused) => true,
            _ => false,
        }
    }

    /// Whether LLVM's assembler gives these bytes for wavetrap's text, though its disassembler refuses them.
    fn is_llvm_at_odds(&self, mode: Mode) -> Result<bool> {
        let (Ok(ours), Answer::Refused) = (&self.ours, self.theirs) else {
            return Ok(false);
        };
        let bytes = Answer::Accepted(ours.bytes().collect());
        for mode in [Some(mode), mode.other()].into_iter().flatten() {
            if llvm_mc::assemble(mode, &[print::text(ours)])?.contains(&bytes) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `again` is what LLVM makes of its own text, and `other` its text in the other 16-bit mode.
    fn settle(
        &self,
        mode: Mode,
        again: &Answer<Vec<u8>>,
        other: &Answer<String>,
        tally: &mut Tally,
    ) -> Result<()> {
        // LLVM's assembler takes `lit` where there is no literal, and then leaves the word out.
        let has_lit = matches!(self.theirs, Answer::Accepted(text) if text.contains("lit("));
        let gives_code = matches!(again, Answer::Accepted(bytes) if self.code.starts_with(bytes));
        let reason = if gives_code && !(has_lit && self.ours.is_err()) {
            let text = valid_text(self.theirs);
            match &self.ours {
                Ok(ours) => differences::in_printing(&print::text(ours)),
                Err(_) => text.and_then(|it| differences::in_not_decoding(&it)),
            }
        } else if self.ours.is_ok() && self.agrees_with(other) {
            Some(differences::HALVES)
        } else {
            differences::in_decoding(&self.ours, self.theirs)
        };
        let is_at_odds = reason.is_none() && self.is_llvm_at_odds(mode)?;
        if let Some(reason) = reason.or(is_at_odds.then_some(differences::CORNERS)) {
            tally.excuse(reason);
            return Ok(());
        }
        let ours = self.ours.map(|it| print::text(&it));
        let kind = match (&ours, self.theirs) {
            (Ok(_), Answer::Accepted(theirs)) => format!("printing {}", name_in(theirs)),
            (Err(_), Answer::Accepted(theirs)) => format!("not decoding {}", name_in(theirs)),
            (ours, _) => format!("decoding {}", name_in(ours.as_deref().unwrap_or_default())),
        };
        tally.fault(kind, || {
            let (target, code) = (mode.isa.target(), hex(self.code));
            let ours = ours.unwrap_or_else(|invalid| invalid.to_string());
            format!("{target} {code}: `{ours}`, and LLVM {:?}", self.theirs)
        });
        Ok(())
    }
}
