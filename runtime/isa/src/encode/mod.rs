//! From a mnemonic, operands and modifiers to an instruction, for a target chosen at run time.

mod arg;
mod constant;
mod draft;
mod error;
mod rules;

pub use arg::{Arg, ArgValue, Half};
pub use constant::inline_for_integer;
pub use error::{Culprit, EncodeError, Problem};

use crate::layout::{Form, Layout, Modifiers};
use crate::tables::Trait;
use crate::{Instruction, Isa, Mnemonic, Modifier, WaveSize};
use draft::{Draft, Failure};

/// What follows a mnemonic to choose among its forms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Suffix {
    /// Nothing: the first form that fits, which is the shortest.
    #[default]
    None,
    /// `_e32`
    E32,
    /// `_e64`
    E64,
    /// `_sdwa`
    Sdwa,
    /// `_dpp`
    Dpp,
    /// `_e64_dpp`
    E64Dpp,
}

impl Suffix {
    /// Its text, with the underscore.
    pub const fn text(self) -> &'static str {
        match self {
            Self::None => "",
            Self::E32 => "_e32",
            Self::E64 => "_e64",
            Self::Sdwa => "_sdwa",
            Self::Dpp => "_dpp",
            Self::E64Dpp => "_e64_dpp",
        }
    }

    #[inline]
    fn admits(self, layout: &Layout) -> bool {
        match (self, layout.suffix) {
            (Self::None, _) => !layout.has(Trait::NeedsSuffix),
            (Self::E32, Self::None) => true,
            (_, own) => self == own,
        }
    }
}

/// An instruction to encode. Nothing is checked until then, and nothing is truncated.
///
/// ```
/// # use wavetrap_isa::*;
/// let vgpr = |index| Arg::from(Register::new(RegisterFile::Vgpr, index, 1));
/// let args = [vgpr(0), Arg::from(1.0), -vgpr(2)];
/// let add = Request::new(Mnemonic::from_name("v_add_f32").unwrap(), &args)
///     .modifiers(&[(Modifier::Clamp, 1)])
///     .encode(Target::Gfx900)?;
/// assert_eq!(add.words(), [0xd101_8000, 0x4002_04f2]);
/// # Ok::<(), EncodeError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    mnemonic: Mnemonic,
    suffix: Suffix,
    args: &'a [Arg],
    modifiers: &'a [(Modifier, i64)],
}

impl<'a> Request<'a> {
    /// An instruction with its operands in the order of assembly.
    #[inline]
    pub const fn new(mnemonic: Mnemonic, args: &'a [Arg]) -> Self {
        Self {
            mnemonic,
            suffix: Suffix::None,
            args,
            modifiers: &[],
        }
    }

    /// Gives modifiers, in any order. A flag's value is 1.
    #[inline]
    #[must_use]
    pub const fn modifiers(self, modifiers: &'a [(Modifier, i64)]) -> Self {
        Self { modifiers, ..self }
    }

    /// Asks for one kind of form.
    #[inline]
    #[must_use]
    pub const fn suffix(self, suffix: Suffix) -> Self {
        Self { suffix, ..self }
    }

    /// Encodes it in the first form that fits.
    #[inline]
    pub fn encode(&self, isa: impl Into<Isa>) -> Result<Instruction, EncodeError> {
        let isa = isa.into();
        self.in_first_form(isa, |form| {
            let mut draft = Draft::new(isa, form);
            draft.fill(self)?;
            draft.finish(form)
        })
    }

    /// Encodes it as the first half of a VOPD pair.
    ///
    /// In an error, the operands of `second` are counted on from those of the first.
    pub fn encode_pair(
        &self,
        second: &Request<'_>,
        isa: impl Into<Isa>,
    ) -> Result<Instruction, EncodeError> {
        let isa = isa.into();
        if isa.wave_size() == WaveSize::Wave64 {
            return Err(self.error(isa, Failure::early(Problem::NeedsWave32)));
        }
        let first_form = self.half(isa, Trait::First)?;
        let second_form = second.half(isa, Trait::Second)?;
        let mut draft = Draft::new(isa, first_form);
        draft.fill(self).map_err(|it| self.error(isa, it))?;
        draft.continue_with(second_form);
        let filled = draft.fill(second);
        filled.map_err(|it| second.error(isa, it.after(self.args.len())))?;
        draft.finish(first_form).map_err(|it| self.error(isa, it))
    }

    fn half(&self, isa: Isa, which: Trait) -> Result<Form, EncodeError> {
        let mut forms = self.mnemonic.forms(isa.target());
        let problem = match forms.clone().next() {
            Some(_) => Problem::NotThisHalf,
            None => Problem::NotOnTarget,
        };
        let form = forms.find(|form| form.layout().has(which));
        form.ok_or_else(|| self.error(isa, Failure::early(problem)))
    }

    #[inline]
    fn in_first_form(
        &self,
        isa: Isa,
        attempt: impl Fn(Form) -> Result<Instruction, Failure>,
    ) -> Result<Instruction, EncodeError> {
        let mut best = Failure::early(Problem::NotOnTarget);
        for form in self.mnemonic.forms(isa.target()) {
            let failure = match self.suffix.admits(form.layout()) {
                false => Failure::early(Problem::NoSuchForm(self.suffix)),
                true if form.layout().has(Trait::First) || form.layout().has(Trait::Second) => {
                    Failure::early(Problem::Unpaired)
                }
                true => match attempt(form) {
                    Ok(instruction) => return Ok(instruction),
                    Err(failure) => failure,
                },
            };
            if best.progress == 0 || failure.progress > best.progress {
                best = failure;
            }
        }
        Err(self.error(isa, best))
    }

    fn error(&self, isa: Isa, failure: Failure) -> EncodeError {
        EncodeError {
            mnemonic: self.mnemonic,
            target: isa.target(),
            culprit: failure.culprit,
            problem: failure.problem,
        }
    }

    /// The modifiers that are given, or the first that is given twice.
    #[inline]
    fn given(&self) -> Result<Modifiers, Modifier> {
        let mut given = Modifiers::default();
        for &(modifier, _) in self.modifiers {
            if given.contains(modifier) {
                return Err(modifier);
            }
            given.0 |= 1 << modifier as u8;
        }
        Ok(given)
    }
}
