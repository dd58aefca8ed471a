//! A handler as lines of source, which can be edited and assembled again.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;

use anyhow::{Result, ensure};
use wavetrap::asm::{Assembler, print};
use wavetrap::isa::{Instruction, Register, RegisterFile, Role};
use wavetrap::trap::{Check, Handler, Level};

/// Cases whose sizes are neither corners nor plain. The values that they give to registers are rare ones.
const ODD_CASES: [&str; 3] = [
    "abort,second-level",
    "waves=7,vgprs=104,agprs=40,sgprs=80,lds=24576,xnack-error",
    "waves=7,vgprs=104,agprs=40,sgprs=80,lds=24576",
];

pub(super) struct Line {
    pub(super) offset: usize,
    pub(super) instruction: Instruction,
    /// A branch names its target by a label.
    pub(super) text: String,
    /// The scalar register that it writes, with a value that this takes in an odd case.
    pub(super) result: Option<(Register, u32)>,
}

impl Line {
    /// Source for the same words. Its text may not be, since SP3 sets bits that hardware ignores.
    fn exact(&self) -> String {
        if self.instruction.branch_target(0).is_some() {
            return self.text.clone();
        }
        let words = self.instruction.words().iter().map(u32::to_string);
        format!(".long {}", words.collect::<Vec<_>>().join(", "))
    }
}

/// New text for some lines.
pub(super) struct Edit {
    pub(super) lines: Range<usize>,
    pub(super) text: String,
    /// What goes after the handler's last line.
    pub(super) appendix: String,
}

pub(super) struct Source<'a> {
    handler: &'a Handler,
    pub(super) lines: Vec<Line>,
}

/// For each offset, the last result of the instruction there.
fn results(handler: &Handler) -> Result<HashMap<usize, (Register, u32)>> {
    let mut results = HashMap::new();
    for case in ODD_CASES {
        Check::new(handler).replay(&case.parse()?, |step| {
            let instruction = handler.instruction_at(step.site.offset);
            let dst = instruction.and_then(|it| it.operand(Role::Dst)?.register());
            let Some(dst) = dst.filter(|_| step.site.level == Level::First) else {
                return;
            };
            let wave = &step.group.waves[step.wave];
            let words = match dst.file {
                RegisterFile::Sgpr => wave.sgprs(),
                RegisterFile::Ttmp | RegisterFile::M0 => wave.file(dst.file),
                _ => return,
            };
            let result = (
                Register::new(dst.file, dst.index, 1),
                words[usize::from(dst.index)],
            );
            results.insert(step.site.offset, result);
        })?;
    }
    Ok(results)
}

impl<'a> Source<'a> {
    pub(super) fn new(handler: &'a Handler) -> Result<Self> {
        let results = results(handler)?;
        let line = |(offset, instruction): (usize, Instruction)| Line {
            text: match instruction.branch_target(offset as u64) {
                Some(target) => format!("{} L{target}", instruction.mnemonic().name()),
                None => print::text(&instruction),
            },
            result: results.get(&offset).copied(),
            offset,
            instruction,
        };
        let lines = handler.instructions().into_iter().map(line).collect();
        let source = Self { handler, lines };
        let same = source.assemble(&Edit {
            lines: 0..0,
            text: String::new(),
            appendix: String::new(),
        });
        ensure!(
            same.is_some_and(|it| handler.bytes().starts_with(&it)),
            "the handler does not assemble to its own bytes"
        );
        Ok(source)
    }

    fn assemble(&self, edit: &Edit) -> Option<Vec<u8>> {
        let mut text = String::new();
        for (index, line) in self.lines.iter().enumerate() {
            let own = match edit.lines.contains(&index) {
                true if index == edit.lines.start => edit.text.clone(),
                true => String::new(),
                false => line.exact(),
            };
            writeln!(text, "L{}: {own}", line.offset).ok()?;
        }
        let assembly = Assembler::new(self.handler.target()).assemble(&(text + &edit.appendix));
        Some(assembly.ok()?.code().ok()?.to_vec())
    }

    /// The handler after an edit, if that assembles and changes anything.
    pub(super) fn edited(&self, edit: &Edit) -> Option<Handler> {
        let bytes = self.assemble(edit)?;
        let is_changed = edit.text != self.lines[edit.lines.start].text
            && !self.handler.bytes().starts_with(&bytes);
        let handler = Handler::new(self.handler.target(), bytes).ok();
        handler.filter(|_| is_changed)
    }

    pub(super) fn describe(&self, edit: &Edit) -> String {
        let lines = &self.lines[edit.lines.clone()];
        let old: Vec<_> = lines.iter().map(|it| it.text.as_str()).collect();
        let new = edit.text.replace('\n', " ; ");
        format!("{:#06x}  {} => {new}", lines[0].offset, old.join(" ; "))
    }
}
