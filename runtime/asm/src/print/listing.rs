//! Whole runs of code as text.

use std::collections::BTreeMap;
use std::io::{self, Write};

use wavetrap_isa::internal::text::{self, buffer::Text};
use wavetrap_isa::registers::WAITCNT;
use wavetrap_isa::{Decoder, Feature, Instruction, Invalid, Isa, RegisterFile, Role, Type, Value};

use crate::assemble_line;

/// How much text is gathered before it is written.
const CHUNK: usize = 64 << 10;

/// Names for offsets in a run of code.
#[derive(Clone, Debug, Default)]
pub struct Labels(BTreeMap<usize, Vec<String>>);

impl Labels {
    /// Names an offset. A name that assemblers would misread is put in quotes.
    pub fn insert(&mut self, offset: usize, name: &str) {
        let is_plain = name.bytes().all(crate::cursor::in_word)
            && name.starts_with(|first: char| !first.is_ascii_digit());
        let name = match is_plain {
            true => name.to_owned(),
            false => format!("\"{}\"", name.as_bytes().escape_ascii()),
        };
        self.0.entry(offset).or_default().push(name);
    }

    /// Gives each instruction that a branch leads to a name, unless it has one.
    /// The names start with `prefix`, and end with the offset.
    pub fn name_branch_targets(&mut self, isa: Isa, code: &[u8], prefix: &str) {
        let mut starts = vec![false; code.len() / 4 + 1];
        let mut targets = Vec::new();
        for (offset, result) in Decoder::new(isa, code) {
            starts[offset / 4] = true;
            targets.extend(result.ok().and_then(|it| it.branch_target(offset as u64)));
        }
        for target in targets.into_iter().map(|target| target as usize) {
            if starts.get(target / 4) == Some(&true) && self.at(target).is_none() {
                self.insert(target, &format!("{prefix}{target:x}"));
            }
        }
    }

    /// The first name of an offset.
    pub fn at(&self, offset: usize) -> Option<&str> {
        Some(self.0.get(&offset)?.first()?)
    }
}

/// A way to list code: a line for each instruction, and `.long` for words that are none.
///
/// ```
/// use wavetrap::asm::print::Listing;
/// use wavetrap::isa::Target;
///
/// let mut text = Vec::new();
/// Listing::new(Target::Gfx900).write(&[0, 0, 0x81, 0xbf], &mut text)?;
/// assert_eq!(text, b"\ts_endpgm\n");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Listing<'a> {
    isa: Isa,
    labels: Option<&'a Labels>,
    branches_by_name: bool,
    show_encoding: bool,
    exact: bool,
}

impl<'a> Listing<'a> {
    /// The text alone.
    pub fn new(isa: impl Into<Isa>) -> Self {
        Self {
            isa: isa.into(),
            labels: None,
            branches_by_name: false,
            show_encoding: false,
            exact: false,
        }
    }

    /// With these labels. Decoding starts afresh at each.
    #[must_use]
    pub fn labels(self, labels: &'a Labels) -> Self {
        let labels = Some(labels);
        Self { labels, ..self }
    }

    /// Whether a branch to a label names it, in place of the distance.
    #[must_use]
    pub fn branches_by_name(self, branches_by_name: bool) -> Self {
        Self {
            branches_by_name,
            ..self
        }
    }

    /// Whether each line ends with the bytes, as `llvm-mc -show-encoding` has them.
    #[must_use]
    pub fn show_encoding(self, show_encoding: bool) -> Self {
        Self {
            show_encoding,
            ..self
        }
    }

    /// Whether to use `.long` wherever the text would not assemble to the very bytes.
    #[must_use]
    pub fn exact(self, exact: bool) -> Self {
        Self { exact, ..self }
    }

    /// Lists `code`, and says how many runs of bytes in it are no instruction.
    ///
    /// # Errors
    /// If `out` cannot be written.
    pub fn write(&self, code: &[u8], out: &mut impl Write) -> io::Result<usize> {
        let mut text = Vec::with_capacity(CHUNK + CHUNK / 8);
        let labels = self
            .labels
            .into_iter()
            .flat_map(|labels| labels.0.range(..code.len()));
        let labels = labels.map(|(&offset, names)| (offset, names.as_slice()));
        let (mut start, mut invalid) = (0, 0);
        for (end, names) in labels.chain([(code.len(), &[][..])]) {
            for (offset, result) in Decoder::new(self.isa, &code[start..end]) {
                let offset = start + offset;
                match result {
                    Ok(ref instruction) => self.line(instruction, offset, &mut text),
                    Err(reason) => {
                        invalid += 1;
                        write_invalid(&code[offset..][..reason.size()], reason, &mut text);
                    }
                }
                if text.len() >= CHUNK {
                    out.write_all(&text)?;
                    text.clear();
                }
            }
            for name in names {
                text.put(name);
                text.put(":\n");
            }
            start = end;
        }
        out.write_all(&text)?;
        Ok(invalid)
    }

    #[inline]
    fn line(&self, instruction: &Instruction, offset: usize, out: &mut Vec<u8>) {
        out.put("\t");
        let start = out.len();
        text::write(instruction, out);
        if self.exact && !reassembles(instruction, &out[start..]) {
            let text = out.split_off(start);
            write_words(instruction.words().iter().copied(), out);
            out.put(" ; ");
            out.extend(text);
        } else if self.branches_by_name {
            self.name_branch_target(instruction, offset, out);
        }
        if self.show_encoding {
            const COLUMN: usize = 39;
            out.resize(out.len().max(start + COLUMN), b' ');
            out.put(" ; encoding: [");
            out.put_list(instruction.bytes(), ",", Text::put_byte);
            out.put("]");
        }
        let ignored = instruction.ignored_bits() | undefined_counter_bits(instruction);
        if ignored != 0 {
            out.put(" ; ignored bits:");
            for index in 0..instruction.words().len().min(4) {
                out.put(" 0x");
                out.put_word((ignored >> (32 * index)) as u32);
            }
        }
        out.put("\n");
    }

    /// Replaces the distance, which ends the text.
    fn name_branch_target(&self, instruction: &Instruction, offset: usize, out: &mut Vec<u8>) {
        let target = instruction.branch_target(offset as u64);
        if let Some(name) = target.and_then(|target| self.labels?.at(target as usize)) {
            let digits = out.iter().rev().take_while(|it| it.is_ascii_digit());
            out.truncate(out.len() - digits.count());
            out.put(name);
        }
    }
}

/// The bits of `s_waitcnt` that are in no counter.
#[inline]
fn undefined_counter_bits(instruction: &Instruction) -> u128 {
    let operands = instruction.format().operands;
    if operands
        .first()
        .is_none_or(|field| field.ty != Type::Waitcnt)
    {
        return 0;
    }
    match instruction.operand(Role::Imm).map(|it| it.value) {
        Some(Value::Immediate(counts)) => {
            (counts as u32 & !WAITCNT.defined_bits(instruction.isa().target())).into()
        }
        _ => 0,
    }
}

/// Whether both this assembler and LLVM's give the instruction's bytes for `text`.
fn reassembles(instruction: &Instruction, text: &[u8]) -> bool {
    let isa = instruction.isa();
    let again = assemble_line(isa, &String::from_utf8_lossy(text));
    let mut registers = instruction.operands().filter_map(|it| it.register());
    // LLVM has this register only where the processor can replay.
    let names_xnack_mask = registers.any(|it| it.file == RegisterFile::XnackMask);
    again.is_ok_and(|again| again.words() == instruction.words())
        && (!names_xnack_mask || isa.target().has(Feature::Xnack))
}

fn write_words(words: impl Iterator<Item = u32>, out: &mut Vec<u8>) {
    out.put(".long ");
    out.put_list(words, ", ", |out, word| {
        out.put("0x");
        out.put_word(word);
    });
}

#[cold]
fn write_invalid(bytes: &[u8], reason: Invalid, out: &mut Vec<u8>) {
    out.put("\t");
    match bytes.as_chunks() {
        (words, []) => write_words(words.iter().copied().map(u32::from_le_bytes), out),
        _ => {
            out.put(".byte ");
            out.put_list(bytes.iter().copied(), ", ", Text::put_byte);
        }
    }
    out.put(&format!(" ; {reason}\n"));
}
