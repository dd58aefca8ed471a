//! Checks an instruction of which some operands and modifiers are not known yet.

use alloc::vec::Vec;

use super::Request;
use super::encoder::Encoder;
use super::error::{Culprit, EncodeError, Problem};
use super::failure::Failure;
use crate::fields::OperandField;
use crate::target::{Isa, WaveSize};
use crate::vocabulary::Trait;

impl Request<'_> {
    /// For each form that fits, whatever values the `unknown` parts get, the field of each operand.
    /// With `half`, only forms with that trait of a pair are tried.
    ///
    /// The rules about several operands together are not applied.
    #[doc(hidden)]
    pub fn fitting_fields(
        &self,
        isa: Isa,
        half: Option<Trait>,
        unknown: &[Culprit],
    ) -> Result<Vec<Vec<&'static OperandField>>, EncodeError> {
        let mut fitting = Vec::new();
        let mut best = Failure::early(Problem::NotOnTarget);
        for form in self.mnemonic.forms(isa.target()) {
            let format = form.format();
            let is_half = format.has(Trait::First) || format.has(Trait::Second);
            let early = |problem| Err(Failure::early(problem));
            let attempt = match half {
                Some(_) if isa.wave_size() == WaveSize::Wave64 => early(Problem::NeedsWave32),
                Some(which) if !format.has(which) => early(Problem::NotThisHalf),
                None if is_half => early(Problem::Unpaired),
                _ if !self.suffix.admits(format) => early(Problem::NoSuchForm(self.suffix)),
                _ => Encoder::new(isa, form).fill_known(self.args, self.modifiers, unknown),
            };
            match attempt {
                Ok(fields) => fitting.push(fields),
                Err(failure) if best.progress == 0 || failure.progress > best.progress => {
                    best = failure;
                }
                Err(_) => {}
            }
        }
        match fitting.is_empty() {
            true => Err(self.error(isa, best)),
            false => Ok(fitting),
        }
    }
}
