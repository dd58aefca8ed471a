//! Takes machine code out of whichever format holds it.

use anyhow::{Context, Result, bail, ensure};
use wavetrap::asm::Recipes;
use wavetrap::asm::c_array::{self, CArray};
use wavetrap::asm::dump::{self, Unit};
use wavetrap::isa::{Feature, Isa, Opcode, Target};
use wavetrap::object;

use super::{Input, TargetArgs, did_you_mean, objects};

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
    /// A code object, an offload bundle, or a host program that holds bundles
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
}

/// A piece of machine code.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// The name of its array, or else of its file.
    pub name: String,
    pub isa: Isa,
    pub bytes: Vec<u8>,
}

impl CodeArgs {
    /// The format asked for or found. `None` is any other text, which may be source.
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
        match dump::unit_of(&text) {
            Some(Unit::Byte) => Some(Format::Bytes),
            Some(_) => Some(Format::Words),
            None => c_array::is_present(&text).then_some(Format::C),
        }
    }

    /// The code in `input` that the options choose. There is at least one program.
    pub(crate) fn programs(&self, input: &Input) -> Result<Vec<Program>> {
        self.read(input).with_context(|| input.name().to_owned())
    }

    fn read(&self, input: &Input) -> Result<Vec<Program>> {
        ensure!(!input.bytes().is_empty(), "the input is empty");
        let format = self.format_of(input).context(
            "this text holds no C array and no hexadecimal dump; \
             if it is machine code after all, name its `--format`",
        )?;
        ensure!(
            format == Format::C || self.array.is_none(),
            "`--array` chooses among C arrays, and there are none here"
        );
        let bytes = match format {
            Format::Bin => input.bytes().to_vec(),
            Format::Bytes => dump::read(&input.text()?, Unit::Byte)?,
            Format::Words => dump::read(&input.text()?, Unit::Word)?,
            Format::C => return self.arrays(&input.text()?),
            Format::Elf => return self.objects(input),
        };
        Ok(vec![Program {
            name: input.name().into(),
            isa: self.target.required()?,
            bytes,
        }])
    }

    fn objects(&self, input: &Input) -> Result<Vec<Program>> {
        let mut programs = Vec::new();
        objects::each(input, &self.target, |object| {
            let mut sections = object.sections().iter();
            let code = sections.find(|it| it.executable && !it.bytes.is_empty());
            programs.push(Program {
                name: input.name().into(),
                isa: objects::isa_of(object, &self.target)?,
                bytes: code.context("a code object has no code")?.bytes.to_vec(),
            });
            Ok(())
        })?;
        Ok(programs)
    }

    fn arrays(&self, text: &str) -> Result<Vec<Program>> {
        let mut arrays = c_array::read(text)?;
        ensure!(!arrays.is_empty(), "there is no array of integers");
        if let Some(name) = &self.array {
            arrays = vec![array_called(name, arrays)?];
        } else if let Some(target) = self.target.processor().filter(|_| arrays.len() > 1) {
            arrays = arrays_for(target, arrays)?;
        }
        let programs = arrays.into_iter().map(|array| {
            let target = self.target.processor().or_else(|| named_target(&array));
            let target = target.with_context(|| {
                let name = &array.name;
                format!("the name `{name}` tells no processor; add `--array {name} --target NAME`")
            })?;
            Ok(Program {
                name: array.name,
                isa: self.target.isa_of(target),
                bytes: array.bytes,
            })
        });
        programs.collect()
    }
}

fn named_target(array: &CArray) -> Option<Target> {
    let recipe = Recipes::default().get(&array.name).map(|it| it.target);
    recipe.or_else(|| array.short_name().parse().ok())
}

fn array_called(name: &str, mut arrays: Vec<CArray>) -> Result<CArray> {
    let exact = arrays.iter().position(|array| array.name == name);
    let Some(index) = exact.or_else(|| arrays.iter().position(|array| array.is_called(name)))
    else {
        let names = arrays.iter().flat_map(|a| [a.short_name(), &a.name]);
        let hint = did_you_mean(name, names);
        bail!("there is no array `{name}` among {}{hint}", list(&arrays));
    };
    Ok(arrays.swap_remove(index))
}

/// Among several arrays, `--target` passes over those that are named for another processor.
fn arrays_for(target: Target, mut arrays: Vec<CArray>) -> Result<Vec<CArray>> {
    let names = list(&arrays);
    let has_own = arrays
        .iter()
        .any(|array| named_target(array) == Some(target));
    let suits = |named: Target| named == target || (!has_own && are_akin(named, target));
    arrays.retain(|array| named_target(array).is_none_or(suits));
    ensure!(
        !arrays.is_empty(),
        "no array is named for {target}; choose one of {names} with `--array`"
    );
    Ok(arrays)
}

/// Whether two processors differ in nothing that a trap handler deals with.
pub(crate) fn are_akin(a: Target, b: Target) -> bool {
    let features = [
        Feature::Agprs,
        Feature::UnifiedVgprs,
        Feature::ArchitectedScratch,
    ];
    let stores_scalars = |target| Opcode::SStoreDword.mnemonic(target).is_some();
    a.generation() == b.generation()
        && features.iter().all(|&it| a.has(it) == b.has(it))
        && stores_scalars(a) == stores_scalars(b)
}

fn list(arrays: &[CArray]) -> String {
    let names: Vec<_> = arrays.iter().map(CArray::short_name).collect();
    names.join(", ")
}
