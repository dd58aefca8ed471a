//! Takes machine code out of whichever format holds it.

use anyhow::{Context, Result, bail, ensure};
use wavetrap::asm::c_array::{self, CArray};
use wavetrap::asm::dump::{self, Unit};
use wavetrap::isa::Isa;
use wavetrap::object::{self, CodeObject, PartKind};

use super::{Input, LeftOut, TargetArgs, arrays, objects};

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// Raw machine code
    Bin,
    /// Hexadecimal bytes, as llvm-mc takes them
    Bytes,
    /// Hexadecimal 32-bit words, as dumps print them
    Words,
    /// C arrays
    C,
    /// A code object, an offload bundle, or a host's program, object or archive that holds bundles
    Elf,
}

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct CodeArgs {
    #[command(flatten)]
    pub target: TargetArgs,
    /// How the code is stored [default: by content]
    #[arg(long, value_enum, ignore_case = true)]
    pub format: Option<Format>,
    /// One array of a C file, by its full name (cwsr_trap_gfx9_hex) or its middle (gfx9)
    #[arg(long, value_name = "NAME")]
    pub array: Option<String>,
    /// Leave out this array of a C file, such as one for a chip that is not supported
    #[arg(long, value_name = "NAME", conflicts_with = "array")]
    pub skip: Vec<String>,
}

/// A piece of machine code.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// The name of its array, or else of its file.
    pub name: String,
    pub is_array: bool,
    pub isa: Isa,
    pub bytes: Vec<u8>,
}

/// The code in a file that the options choose.
#[derive(Debug, Default)]
pub(crate) struct Programs {
    pub known: Vec<Program>,
    /// The arrays whose processor neither their name nor `--target` gives.
    pub unknown_arrays: Vec<CArray>,
    unread_entries: Vec<LeftOut>,
}

impl Programs {
    /// What is not known. It is an error if that is all.
    pub(crate) fn left_out(&self, input: &Input) -> Result<Vec<LeftOut>> {
        let arrays = self.unknown_arrays.iter().map(|array| {
            let name = array.short_name();
            LeftOut {
                name: name.into(),
                reason: format!(
                    "the name `{}` tells no processor that is known; \
                     add `--array {name} --target NAME`, or `--skip {name}`",
                    array.name
                ),
            }
        });
        let all: Vec<_> = arrays.chain(self.unread_entries.clone()).collect();
        match all.first() {
            Some(first) if self.known.is_empty() => bail!("{}: {}", input.name(), first.reason),
            _ => Ok(all),
        }
    }
}

/// The text of a dump, without the colours of the terminal that it was copied from.
fn uncoloured(text: &str) -> std::borrow::Cow<'_, str> {
    match text.contains('\x1b') {
        true => anstream::adapter::strip_str(text).to_string().into(),
        false => text.into(),
    }
}

impl CodeArgs {
    /// For one program that is meant for `target`.
    pub(crate) fn for_target(target: TargetArgs) -> Self {
        Self {
            target,
            format: None,
            array: None,
            skip: Vec::new(),
        }
    }

    /// The format asked for or found. Any dump counts as words, and `None` is other text, which may be source.
    pub(crate) fn format_of(&self, input: &Input) -> Option<Format> {
        if self.format.is_some() {
            return self.format;
        }
        if object::is_container(input.bytes()) {
            return Some(Format::Elf);
        }
        if !input.is_text() {
            return Some(Format::Bin);
        }
        let Ok(text) = input.text() else {
            // Reading it as any text says what is wrong with it.
            return Some(Format::C);
        };
        if dump::is_present(&uncoloured(&text)) {
            return Some(Format::Words);
        }
        c_array::is_present(&text).then_some(Format::C)
    }

    /// The code in `input` that the options choose. There is at least one program, known or not.
    pub(crate) fn programs(&self, input: &Input) -> Result<Programs> {
        self.read(input).with_context(|| input.name().to_owned())
    }

    /// For an input that has no arrays.
    pub(crate) fn refuse_array_options(&self) -> Result<()> {
        ensure!(
            self.array.is_none() && self.skip.is_empty(),
            "`--array` and `--skip` choose among C arrays, and there are none here"
        );
        Ok(())
    }

    fn read(&self, input: &Input) -> Result<Programs> {
        ensure!(!input.bytes().is_empty(), "the input is empty");
        let format = self.format_of(input).context(
            "this text holds no C array, and does not begin as a hexadecimal dump; remove what \
             comes before the first address or word, or if it is source, use `wavetrap asm`",
        )?;
        if format != Format::C {
            self.refuse_array_options()?;
        }
        let dump = |unit: Unit| -> Result<_> {
            Ok(dump::read(
                &uncoloured(&input.text()?),
                self.format.and(Some(unit)),
            )?)
        };
        let bytes = match format {
            Format::Bin => input.bytes().to_vec(),
            Format::Bytes => dump(Unit::Byte)?,
            Format::Words => dump(Unit::Word)?,
            Format::C => return self.arrays(&input.text()?),
            Format::Elf => return self.objects(input),
        };
        ensure!(!bytes.is_empty(), "there is no code in it");
        let program = Program {
            name: input.name().into(),
            is_array: false,
            isa: self.target.required()?,
            bytes,
        };
        Ok(Programs {
            known: vec![program],
            ..Programs::default()
        })
    }

    fn objects(&self, input: &Input) -> Result<Programs> {
        let mut known = Vec::new();
        let unread_entries = objects::each(input, &self.target, |object| {
            known.push(Program {
                name: input.name().into(),
                is_array: false,
                isa: objects::isa_of(&object, object.wave_size()?, &self.target),
                bytes: whole_code(&object)?,
            });
            Ok(())
        })?;
        Ok(Programs {
            known,
            unread_entries,
            ..Programs::default()
        })
    }

    fn arrays(&self, text: &str) -> Result<Programs> {
        let mut arrays = c_array::read(text)?;
        ensure!(!arrays.is_empty(), "there is no array of integers");
        for name in &self.skip {
            arrays.remove(arrays::position(name, &arrays)?);
        }
        ensure!(!arrays.is_empty(), "`--skip` leaves no array");
        if let Some(name) = &self.array {
            arrays = vec![arrays.swap_remove(arrays::position(name, &arrays)?)];
        } else if let Some(target) = self.target.processor() {
            arrays = arrays::suited_to(target, arrays)?;
        }
        let mut programs = Programs::default();
        for array in arrays {
            match self
                .target
                .processor()
                .or_else(|| arrays::target_of(&array))
            {
                Some(target) => programs.known.push(Program {
                    name: array.name,
                    is_array: true,
                    isa: self.target.isa_of(target),
                    bytes: array.bytes,
                }),
                None => programs.unknown_arrays.push(array),
            }
        }
        Ok(programs)
    }
}

/// The code of an object that is one run of instructions, complete as it stands.
fn whole_code(object: &CodeObject) -> Result<Vec<u8>> {
    let ranges = object.code()?;
    let [code] = &ranges[..] else {
        ensure!(!ranges.is_empty(), "a code object has no code");
        bail!(
            "the code is in {} pieces, and a handler is one; put it in one section",
            ranges.len()
        );
    };
    let parts = object.parts()?;
    let mut relocations = parts.iter().filter(|it| it.kind == PartKind::Relocations);
    ensure!(
        !relocations.any(|it| it.name.ends_with(&*code.section.name)),
        "the code has relocations, so it is not complete; link it with `ld.lld -shared`"
    );
    Ok(code.bytes.to_vec())
}
