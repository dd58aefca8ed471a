//! Compares code objects part by part.

use anyhow::{Context, Result};
use wavetrap::isa::Isa;
use wavetrap::object::{self, CodeObject, Contents, Part, PartKind};

use super::file::File;
use super::{Comparison, Report, Side, ensure_one_target, paired};
use crate::input::{Piece, TargetArgs, objects};

/// The name of an entry, its bytes, and the piece that knows its source.
type Entry<'a> = (&'a str, &'a [u8], Option<&'a Piece>);

/// A code object, taken apart.
struct Parts<'a> {
    isa: Isa,
    piece: Option<&'a Piece>,
    parts: Vec<Part<'a>>,
}

impl<'a> Parts<'a> {
    fn read((_, bytes, piece): Entry<'a>, chosen: &TargetArgs) -> Result<Self, object::Error> {
        let object = CodeObject::parse(bytes)?;
        let mut parts = object.parts()?;
        // Assemblers make a `.text` whether or not anything goes into it.
        parts.retain(|it| it.kind != PartKind::Code || it.contents != Contents::Bytes(&[]));
        let isa = objects::isa_of(&object, object.wave_size()?, chosen);
        Ok(Self { isa, piece, parts })
    }

    fn side<'s>(&'s self, part: &'s Part) -> Side<'s> {
        match &part.contents {
            Contents::Bytes(code) if part.kind == PartKind::Code => {
                Side::Code(self.isa, code, self.piece.filter(|it| it.bytes == *code))
            }
            Contents::Bytes(data) => Side::Words(data),
            Contents::Lines(lines) => Side::Table(lines),
        }
    }

    /// The position of the section of code, if there is just one.
    fn only_code(&self) -> Option<usize> {
        let mut code = (0..self.parts.len()).filter(|&it| self.parts[it].kind == PartKind::Code);
        code.next().filter(|_| code.next().is_none())
    }
}

pub(super) struct Comparer<'a> {
    /// What the comparisons are named after.
    pub name: &'a str,
    /// What errors call the old and the new file.
    pub files: [&'a str; 2],
    pub target: &'a TargetArgs,
    pub report: &'a mut Report,
}

impl Comparer<'_> {
    /// Compares every object of two files. In source, a label's name makes no difference.
    pub(super) fn all(&mut self, old: &File, new: &File, with_local_symbols: bool) -> Result<()> {
        let (old, new) = (old.objects(), new.objects());
        if let ([old], [new]) = (&old[..], &new[..]) {
            return self.one(self.name, *old, *new, with_local_symbols);
        }
        anyhow::ensure!(with_local_symbols, super::SEVERAL);
        for (name, old, new) in paired(&old, &new, |entry| entry.0) {
            let name = format!("{}: {name}", self.name);
            match (old, new) {
                (Some(old), Some(new)) if old.1 != new.1 => self.one(&name, *old, *new, true)?,
                _ => self.as_words(&name, old, new)?,
            }
        }
        Ok(())
    }

    fn as_words(&mut self, name: &str, old: Option<&Entry>, new: Option<&Entry>) -> Result<()> {
        let [old, new] = [old.map(|it| it.1), new.map(|it| it.1)].map(|it| it.map(Side::Words));
        self.report.add(&Comparison::new(name, old, new))
    }

    fn one(&mut self, name: &str, old: Entry, new: Entry, with_local_symbols: bool) -> Result<()> {
        let [mut old, mut new] =
            match [Parts::read(old, self.target), Parts::read(new, self.target)] {
                [Ok(old), Ok(new)] => [old, new],
                [Err(error @ object::Error::Damaged(_)), _] => {
                    return Err(error).context(self.files[0].to_owned());
                }
                [_, Err(error @ object::Error::Damaged(_))] => {
                    return Err(error).context(self.files[1].to_owned());
                }
                _ => return self.as_words(name, Some(&old), Some(&new)),
            };
        ensure_one_target(
            Side::Code(old.isa, &[], None),
            Side::Code(new.isa, &[], None),
        )?;
        if let Some((a, b)) = old.only_code().zip(new.only_code()) {
            let (a, b) = (old.parts.remove(a), new.parts.remove(b));
            self.report.add(&Comparison::new(
                name,
                Some(old.side(&a)),
                Some(new.side(&b)),
            ))?;
        }
        for side in [&mut old, &mut new] {
            side.parts
                .retain(|it| with_local_symbols || it.kind != PartKind::LocalSymbols);
        }
        for (part, a, b) in paired(&old.parts, &new.parts, |it| &it.name) {
            let name = format!("{name}: {}", part.escape_debug());
            let comparison =
                Comparison::new(&name, a.map(|it| old.side(it)), b.map(|it| new.side(it)));
            if comparison.differs() || b.is_some_and(|it| it.kind == PartKind::Code) {
                self.report.add(&comparison)?;
            }
        }
        Ok(())
    }

    /// Compares bare code with an object. Whatever else the object loads is a difference.
    pub(super) fn beside_program(
        &mut self,
        program: Side,
        entry: Entry,
        is_object_new: bool,
    ) -> Result<()> {
        let file = self.files[usize::from(is_object_new)];
        let object = Parts::read(entry, self.target).with_context(|| file.to_owned())?;
        let first_code = object.parts.iter().position(|it| it.kind == PartKind::Code);
        let mut add =
            |name: &str, program: Option<Side<'_>>, part: Option<Side<'_>>| match is_object_new {
                true => self.report.add(&Comparison::new(name, program, part)),
                false => self.report.add(&Comparison::new(name, part, program)),
            };
        ensure_one_target(program, Side::Code(object.isa, &[], None))?;
        add(
            self.name,
            Some(program),
            first_code.map(|it| object.side(&object.parts[it])),
        )?;
        for (index, part) in object.parts.iter().enumerate() {
            let is_loaded = matches!(
                part.kind,
                PartKind::Code | PartKind::Data | PartKind::Relocations
            );
            if is_loaded && Some(index) != first_code {
                let name = format!("{}: {}", self.name, part.name.escape_debug());
                add(&name, None, Some(object.side(part)))?;
            }
        }
        Ok(())
    }

    /// Where all objects are equal, compares what holds them, unless `--target` has chosen some.
    pub(super) fn containers(&mut self, old: &File, new: &File, files: [&[u8]; 2]) -> Result<()> {
        let is_bare =
            |file: &File, bytes: &[u8]| matches!(file.objects()[..], [(_, it, _)] if it == bytes);
        let are_bare = is_bare(old, files[0]) && is_bare(new, files[1]);
        if are_bare || self.report.differs || self.target.target.is_some() || files[0] == files[1] {
            return Ok(());
        }
        let offset = files[0]
            .iter()
            .zip(files[1])
            .take_while(|(a, b)| a == b)
            .count();
        let [old, new] = files.map(|file| match file.get(offset) {
            Some(byte) => [format!(
                "the first byte that differs, at {offset:#x}, is {byte:#04x}"
            )],
            None => [format!("the file ends at {offset:#x}")],
        });
        let name = format!("{}: outside the GPU code", self.name);
        self.report.add(&Comparison::new(
            &name,
            Some(Side::Table(&old)),
            Some(Side::Table(&new)),
        ))
    }
}
