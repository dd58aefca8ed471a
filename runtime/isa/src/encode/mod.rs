//! From a mnemonic, operands and modifiers to an instruction, for a target chosen at run time.

mod arg;
mod constant;
mod edit;
mod encoder;
mod error;
mod failure;
mod partial;
mod rules;

pub use arg::{Arg, ArgValue, Half};
pub use constant::inline_for_integer;
pub use error::{Culprit, EncodeError, Problem};

use crate::form::Form;
use crate::format::Suffix;
use crate::instruction::Instruction;
use crate::mnemonic::Mnemonic;
use crate::target::{Isa, WaveSize};
use crate::vocabulary::{Modifier, Trait};
use encoder::Encoder;
use failure::Failure;

/// An instruction to encode. Nothing is checked until then, and nothing is truncated.
///
/// ```
/// use wavetrap::isa::*;
///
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
    ///
    /// # Errors
    /// If no form fits. The error is that of the form that came closest.
    #[inline]
    pub fn encode(&self, isa: impl Into<Isa>) -> Result<Instruction, EncodeError> {
        let isa = isa.into();
        self.in_first_form(isa, |form| {
            let mut encoder = Encoder::new(isa, form);
            encoder.fill(self.args, self.modifiers)?;
            encoder.finish(form)
        })
    }

    /// Encodes it as the first half of a VOPD pair.
    ///
    /// # Errors
    /// If the two make no pair. The operands of `second` are counted on from those of the first.
    pub fn encode_pair(
        &self,
        second: &Request<'_>,
        isa: impl Into<Isa>,
    ) -> Result<Instruction, EncodeError> {
        let isa = isa.into();
        if isa.wave_size() == WaveSize::Wave64 {
            return Err(self.error(isa, Failure::early(Problem::NeedsWave32)));
        }
        let seconds = second.halves(isa, Trait::Second)?;
        let mut best: Option<(&Request, Failure)> = None;
        for first_form in self.halves(isa, Trait::First)? {
            let fits = |form: &Form| form.format().words == first_form.format().words;
            let Some(second_form) = seconds.clone().find(fits) else {
                continue;
            };
            let attempt = || {
                let mut encoder = Encoder::new(isa, first_form);
                let filled = encoder.fill(self.args, self.modifiers);
                filled.map_err(|it| (self, it))?;
                encoder.continue_with(second_form);
                let filled = encoder.fill(second.args, second.modifiers);
                filled.map_err(|it| (second, it.after(self.args.len())))?;
                encoder.finish(first_form).map_err(|it| (self, it))
            };
            match attempt() {
                Ok(pair) => return Ok(pair),
                Err(failure) if best.is_none_or(|it| failure.1.progress > it.1.progress) => {
                    best = Some(failure);
                }
                Err(_) => {}
            }
        }
        let (culprit, failure) = best.unwrap_or((second, Failure::early(Problem::NotThisHalf)));
        Err(culprit.error(isa, failure))
    }

    /// Its forms as one half of a pair, of which there is at least one.
    fn halves(
        &self,
        isa: Isa,
        which: Trait,
    ) -> Result<impl Iterator<Item = Form> + Clone, EncodeError> {
        let mut forms = self.mnemonic.forms(isa.target());
        let halves = forms.clone().filter(move |form| form.format().has(which));
        match (halves.clone().next(), forms.next()) {
            (Some(_), _) => Ok(halves),
            (None, Some(_)) => Err(self.error(isa, Failure::early(Problem::NotThisHalf))),
            (None, None) => Err(self.error(isa, Failure::early(Problem::NotOnTarget))),
        }
    }

    #[inline]
    fn in_first_form(
        &self,
        isa: Isa,
        attempt: impl Fn(Form) -> Result<Instruction, Failure>,
    ) -> Result<Instruction, EncodeError> {
        let mut best = Failure::early(Problem::NotOnTarget);
        for form in self.mnemonic.forms(isa.target()) {
            let failure = match self.suffix.admits(form.format()) {
                false => Failure::early(Problem::NoSuchForm(self.suffix)),
                true if form.format().has(Trait::First) || form.format().has(Trait::Second) => {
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
}
