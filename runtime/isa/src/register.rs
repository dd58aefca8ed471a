//! The registers that operands name.

use core::fmt;

use crate::target::{ByTarget, Feature, Target, TargetSet};

wavetrap_codegen::register_files!();

struct FileFacts {
    text: &'static str,
    aliases: &'static [&'static str],
    shape: Shape,
    is_vector: bool,
    alignment: u8,
    /// The first selector and the last.
    selectors: ByTarget<(u16, u16)>,
}

/// Each file's first selector and its last, by target, which spares the encoder a search.
static SELECTORS: [[Option<(u16, u16)>; RegisterFile::ALL.len()]; Target::ALL.len()] = {
    let (mut table, mut target) = ([[None; _]; _], 0);
    while target < Target::ALL.len() {
        let mut file = 0;
        while file < RegisterFile::ALL.len() {
            table[target][file] = FILES[file].selectors.get(Target::ALL[target]);
            file += 1;
        }
        target += 1;
    }
    table
};

impl RegisterFile {
    const fn facts(self) -> &'static FileFacts {
        &FILES[self as usize]
    }

    /// Its name in assembly, such as `s` or `vcc`.
    pub const fn text(self) -> &'static str {
        self.facts().text
    }

    /// Its other names in assembly.
    pub const fn aliases(self) -> &'static [&'static str] {
        self.facts().aliases
    }

    #[doc(hidden)]
    pub const fn shape(self) -> Shape {
        self.facts().shape
    }

    /// The targets that have it.
    pub fn targets(self) -> TargetSet {
        self.facts().selectors.targets()
    }

    /// How many registers of it `target` has.
    pub const fn count(self, target: Target) -> u16 {
        match self.facts().selectors.get(target) {
            Some((first, last)) => last - first + 1,
            None => 0,
        }
    }

    /// For a file that lies at the top of a wave's SGPRs, how many registers before the end of VCC it starts.
    #[doc(hidden)]
    pub const fn below_end_of_vcc(self, target: Target) -> Option<u16> {
        match (
            self.facts().selectors.get(target),
            Self::Vcc.facts().selectors.get(target),
        ) {
            (Some((first, _)), Some((_, last))) => (last + 1).checked_sub(first),
            _ => None,
        }
    }

    /// Whether each lane has its own value.
    pub const fn is_vector(self) -> bool {
        self.facts().is_vector
    }

    /// What the first of `words` registers must be a multiple of on every target.
    pub const fn alignment(self, words: u8) -> u8 {
        let most = self.facts().alignment;
        match words {
            0..=2 if words < most => words + (words == 0) as u8,
            _ => most,
        }
    }
}

/// One register, or several in a row.
///
/// ```
/// use wavetrap::isa::{Register, RegisterFile, Target};
///
/// let pair = Register::new(RegisterFile::Ttmp, 12, 2);
/// assert_eq!(pair.to_string(), "ttmp[12:13]");
/// assert_eq!(pair.selector(Target::Gfx900), Ok(120));
/// assert!(pair.selector(Target::Gfx803).is_err());
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Register {
    /// The file that it is in.
    pub file: RegisterFile,
    /// The number of the first register in that file.
    pub index: u8,
    /// How many registers there are.
    pub words: u8,
}

impl Register {
    /// `words` registers of `file`, from `index` on.
    pub const fn new(file: RegisterFile, index: u8, words: u8) -> Self {
        Self { file, index, words }
    }

    /// The number that selects it on `target`. VGPRs start at 256 and AGPRs at 512.
    ///
    /// # Errors
    /// If the target lacks one of its registers, or it is misaligned.
    #[inline(always)]
    pub const fn selector(self, target: Target) -> Result<u16, RegisterError> {
        let Some((first, last)) = SELECTORS[target as usize][self.file as usize] else {
            return Err(RegisterError::Missing(self, target));
        };
        let selector = first + self.index as u16;
        let words = match self.file.shape() {
            Shape::Source => 1,
            _ => self.words as u16,
        };
        // A tuple may run on into the next bank.
        let has_banks = matches!(self.file, RegisterFile::Vgpr) && target.has(Feature::VgprMsb);
        if words == 0 || (selector + words - 1 > last && !has_banks) {
            return Err(RegisterError::Missing(self, target));
        }
        let alignment = self.file.alignment(self.words);
        if self.index & (alignment - 1) != 0 {
            return Err(RegisterError::Misaligned(self, alignment));
        }
        Ok(selector)
    }

    /// Whether the two have a register in common.
    pub const fn overlaps(self, other: Self) -> bool {
        self.file as u8 == other.file as u8
            && (self.index as u16) < other.index as u16 + other.words as u16
            && (other.index as u16) < self.index as u16 + self.words as u16
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (text, first) = (self.file.text(), i32::from(self.index));
        match (self.file.shape(), self.index, self.words) {
            (Shape::Numbered, _, 1) => write!(f, "{text}{first}"),
            (Shape::Pair, 0, 1) => write!(f, "{text}_lo"),
            (Shape::Pair, 1, 1) => write!(f, "{text}_hi"),
            (Shape::Pair, 0, 2) | (Shape::Single, 0, 1) | (Shape::Source, 0, _) => f.pad(text),
            _ => write!(f, "{text}[{first}:{}]", first + i32::from(self.words) - 1),
        }
    }
}

impl fmt::Debug for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Why a register cannot be named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegisterError {
    /// The target lacks it.
    Missing(Register, Target),
    /// Its first register must be a multiple of this.
    Misaligned(Register, u8),
}

impl fmt::Display for RegisterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Missing(register, target) => {
                write!(f, "`{register}` does not exist on {target}")?;
                let (file, text) = (register.file, register.file.text());
                match (file.shape(), file.count(target)) {
                    (_, 0) => write!(f, "; it is on {}", file.targets()),
                    (Shape::Numbered, count) => {
                        write!(f, "; {target} has {text}0 to {text}{}", count - 1)
                    }
                    _ => Ok(()),
                }
            }
            Self::Misaligned(register, alignment) => write!(
                f,
                "`{register}` is misaligned; start it on a multiple of {alignment}"
            ),
        }
    }
}

impl core::error::Error for RegisterError {}
