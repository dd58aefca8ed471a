//! Processors and wave sizes.

use alloc::string::String;
use core::fmt;
use core::str::FromStr;

struct Facts {
    name: &'static str,
    aliases: &'static [&'static str],
    generation: Generation,
    version: [u8; 3],
    elf_machine: u8,
    is_generic: bool,
    runs_on: TargetSet,
}

wavetrap_codegen::targets!();

impl Target {
    /// LLVM's name for the processor, such as `gfx90a`.
    pub const fn name(self) -> &'static str {
        FACTS[self as usize].name
    }

    /// Its other names, such as `fiji`.
    pub const fn aliases(self) -> &'static [&'static str] {
        FACTS[self as usize].aliases
    }

    /// The generation that it belongs to.
    pub const fn generation(self) -> Generation {
        FACTS[self as usize].generation
    }

    /// Its major version, minor version and stepping: 9, 0 and 10 for `gfx90a`.
    pub const fn version(self) -> [u8; 3] {
        FACTS[self as usize].version
    }

    /// Whether it has `feature`.
    #[inline]
    pub const fn has(self, feature: Feature) -> bool {
        feature.targets().contains(self)
    }

    /// The wave size that compilers and assemblers assume.
    pub const fn default_wave_size(self) -> WaveSize {
        if self.has(Feature::Wave32) {
            WaveSize::Wave32
        } else {
            WaveSize::Wave64
        }
    }

    /// The machine number in the low byte of a code object's `e_flags`.
    pub const fn elf_machine(self) -> u8 {
        FACTS[self as usize].elf_machine
    }

    /// The processor with that [machine number](Self::elf_machine).
    pub fn from_elf_machine(machine: u8) -> Option<Self> {
        let mut all = Self::ALL.iter().copied();
        all.find(|target| target.elf_machine() == machine)
    }

    /// The processor that code object v2 means by a version, and whether that switches XNACK on.
    pub fn from_isa_version(version: [u32; 3]) -> Option<(Self, bool)> {
        if let Some(&(_, target, xnack)) = ISA_VERSIONS.iter().find(|it| it.0 == version) {
            return Some((target, xnack));
        }
        let mut processors = Self::ALL.iter().filter(|it| !it.is_generic());
        let target = processors.find(|it| it.version().map(u32::from) == version)?;
        Some((*target, false))
    }

    /// Whether it stands for several processors, as `gfx11-generic` does.
    pub const fn is_generic(self) -> bool {
        FACTS[self as usize].is_generic
    }

    /// Whether `device` runs code that is built for this target.
    pub const fn runs_on(self, device: Self) -> bool {
        FACTS[self as usize].runs_on.contains(device)
    }

    /// Whether Linux gives the two processors the same trap handler.
    pub fn shares_trap_handler(self, other: Self) -> bool {
        let has_both = |set: &TargetSet| set.contains(self) && set.contains(other);
        TRAP_HANDLERS.iter().any(has_both)
    }

    fn is_called(self, name: &str) -> bool {
        let mut names = self.aliases().iter().copied().chain([self.name()]);
        names.any(|known| known.eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Reads a processor name, an alias or a target id, in any letter case.
///
/// ```
/// use wavetrap::isa::Target;
///
/// assert_eq!("Fiji".parse(), Ok(Target::Gfx803));
/// assert_eq!("gfx90a:xnack+".parse(), Ok(Target::Gfx90a));
/// ```
impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(text: &str) -> Result<Self, UnknownTarget> {
        let mut parts = text.split(':');
        let name = parts.next().unwrap_or(text);
        let mut all = Self::ALL.iter().copied();
        all.find(|target| target.is_called(name))
            .filter(|_| parts.all(is_target_id_setting))
            .ok_or_else(|| UnknownTarget(text.into()))
    }
}

/// The modifiers of a target id choose between code objects. They change no encoding.
fn is_target_id_setting(field: &str) -> bool {
    let name = field.strip_suffix(['+', '-']).unwrap_or_default();
    name.eq_ignore_ascii_case("xnack") || name.eq_ignore_ascii_case("sramecc")
}

/// A name that is no supported processor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownTarget(String);

impl fmt::Display for UnknownTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (oldest, newest) = (Target::OLDEST, Target::NEWEST);
        write!(
            f,
            "unknown target `{}`; name a processor from {oldest} to {newest}, \
             such as `gfx900`, `fiji` or `gfx90a:xnack+`",
            self.0
        )
    }
}

impl core::error::Error for UnknownTarget {}

/// A set of processors.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct TargetSet(u64);

impl TargetSet {
    /// For generated code: bit `n` stands for `Target::ALL[n]`.
    #[doc(hidden)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The members of either set.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether `target` is a member.
    pub const fn contains(self, target: Target) -> bool {
        self.0 >> target as u8 & 1 == 1
    }

    /// The members, oldest generation first.
    pub fn iter(self) -> impl Iterator<Item = Target> + Clone {
        let all = Target::ALL.iter().copied();
        all.filter(move |&target| self.contains(target))
    }
}

impl FromIterator<Target> for TargetSet {
    fn from_iter<I: IntoIterator<Item = Target>>(targets: I) -> Self {
        let bits = targets.into_iter().map(|target| 1 << target as u8);
        Self(bits.fold(0, |set, bit| set | bit))
    }
}

impl fmt::Debug for TargetSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// Whole generations by their names and the rest by processor: `gfx8, gfx900, gfx902`.
impl fmt::Display for TargetSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        let mut list = |name| write!(f, "{}{name}", core::mem::replace(&mut separator, ", "));
        for members in Target::ALL.chunk_by(|a, b| a.generation() == b.generation()) {
            if members.iter().all(|&target| self.contains(target)) {
                list(members[0].generation().name())?;
            } else {
                let mut present = members.iter().filter(|&&target| self.contains(target));
                present.try_for_each(|target| list(target.name()))?;
            }
        }
        Ok(())
    }
}

/// A value of the spec that differs between targets, or that some lack.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct ByTarget<T: 'static>(&'static [(TargetSet, T)]);

impl<T: Copy> ByTarget<T> {
    pub const fn new(values: &'static [(TargetSet, T)]) -> Self {
        Self(values)
    }

    #[inline]
    pub const fn get(&self, target: Target) -> Option<T> {
        let mut rest = self.0;
        while let [(set, value), later @ ..] = rest {
            if set.contains(target) {
                return Some(*value);
            }
            rest = later;
        }
        None
    }

    pub fn targets(&self) -> TargetSet {
        TargetSet(self.0.iter().fold(0, |all, (set, _)| all | set.0))
    }
}

/// How many lanes a wave has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum WaveSize {
    /// 32 lanes: a lane mask is one register.
    Wave32,
    /// 64 lanes: a lane mask is a pair.
    Wave64,
}

impl WaveSize {
    /// 32 or 64.
    pub const fn lanes(self) -> usize {
        32 * self.mask_words() as usize
    }

    /// How many scalar registers hold a lane mask.
    pub const fn mask_words(self) -> u8 {
        match self {
            Self::Wave32 => 1,
            Self::Wave64 => 2,
        }
    }
}

impl fmt::Display for WaveSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wave{}", self.lanes())
    }
}

/// A processor and a wave size: all that is needed to read or write an instruction.
///
/// A [`Target`] converts into its default wave size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Isa {
    target: Target,
    wave_size: WaveSize,
}

impl Isa {
    /// `target` at its default wave size.
    pub const fn new(target: Target) -> Self {
        Self {
            target,
            wave_size: target.default_wave_size(),
        }
    }

    /// `target` with its widest waves. They have 64 lanes, or 32 without [`Feature::Wave64`].
    pub const fn wave64(target: Target) -> Self {
        match Self::with_wave_size(target, WaveSize::Wave64) {
            Some(isa) => isa,
            None => Self::new(target),
        }
    }

    /// `target` at `wave_size`, if it supports that.
    pub const fn with_wave_size(target: Target, wave_size: WaveSize) -> Option<Self> {
        match wave_size {
            WaveSize::Wave32 if !target.has(Feature::Wave32) => None,
            WaveSize::Wave64 if !target.has(Feature::Wave64) => None,
            _ => Some(Self { target, wave_size }),
        }
    }

    /// The processor.
    pub const fn target(self) -> Target {
        self.target
    }

    /// The wave size.
    pub const fn wave_size(self) -> WaveSize {
        self.wave_size
    }
}

impl From<Target> for Isa {
    fn from(target: Target) -> Self {
        Self::new(target)
    }
}
