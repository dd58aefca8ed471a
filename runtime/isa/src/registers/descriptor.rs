//! The descriptors of buffers and of kernels.

use core::fmt;

use super::{
    BUFFER_WORD0, BUFFER_WORD1, BUFFER_WORD2, BUFFER_WORD3, Field, FieldError,
    KERNEL_CODE_PROPERTIES, Layout, buffer_word1, buffer_word2, buffer_word3, compute_pgm_rsrc1,
    compute_pgm_rsrc3, kernarg_preload, kernel_code_properties,
};
use crate::register::RegisterFile;
use crate::target::{Isa, Target};

/// The four words that tell buffer instructions where a buffer is and how to address it.
///
/// ```
/// use wavetrap::isa::Target;
/// use wavetrap::isa::registers::{BufferDescriptor, buffer_word1};
///
/// let buffer = BufferDescriptor::new(Target::Gfx900, [0x1000, 0x7f, 256, 0]);
/// let buffer = buffer.with(&buffer_word1::STRIDE, 4)?;
/// assert_eq!(buffer.base(), 0x7f_0000_1000);
/// assert_eq!(buffer.words()[1], 0x4_007f);
/// # Ok::<(), wavetrap::isa::registers::FieldError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BufferDescriptor {
    target: Target,
    words: [u32; 4],
}

impl BufferDescriptor {
    /// The registers that describe its words.
    pub const LAYOUTS: [&'static Layout; 4] =
        [&BUFFER_WORD0, &BUFFER_WORD1, &BUFFER_WORD2, &BUFFER_WORD3];

    /// The descriptor with these words.
    pub const fn new(target: Target, words: [u32; 4]) -> Self {
        Self { target, words }
    }

    /// Its words, reserved bits included.
    pub const fn words(&self) -> [u32; 4] {
        self.words
    }

    /// The buffer's address.
    #[inline]
    pub const fn base(&self) -> u64 {
        let high = self.words[1] & buffer_word1::BASE_ADDRESS_HI.mask(self.target);
        (high as u64) << 32 | self.words[0] as u64
    }

    /// NUM_RECORDS, put together from its parts where it has several.
    pub fn num_records(&self) -> u64 {
        let parts = [
            &buffer_word3::NUM_RECORDS_HI,
            &buffer_word2::NUM_RECORDS_MID,
            &buffer_word1::NUM_RECORDS_LO,
            &buffer_word2::NUM_RECORDS,
        ];
        parts.into_iter().fold(0, |all, field| {
            all << field.mask(self.target).count_ones() | u64::from(self.get(field).unwrap_or(0))
        })
    }

    /// STRIDE, from whichever word has it.
    pub fn stride(&self) -> u32 {
        let stride = self.get(&buffer_word1::STRIDE);
        stride.or(self.get(&buffer_word3::STRIDE)).unwrap_or(0)
    }

    #[inline]
    fn word_of(field: &Field) -> Option<usize> {
        Self::LAYOUTS
            .iter()
            .position(|&word| word == field.layout())
    }

    /// The value of a field of any of its words, if the target has that field.
    #[inline]
    pub fn get(&self, field: &Field) -> Option<u32> {
        field.get(self.target, self.words[Self::word_of(field)?])
    }

    /// The descriptor with a field of any of its words set.
    ///
    /// # Errors
    /// If the field is not this descriptor's on its target, or cannot hold the value.
    pub fn with(mut self, field: &'static Field, value: u32) -> Result<Self, FieldError> {
        let Some(word) = Self::word_of(field) else {
            return Err(FieldError::foreign(field));
        };
        self.words[word] = field.with(self.target, self.words[word], value)?;
        Ok(self)
    }
}

impl fmt::Debug for BufferDescriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("BufferDescriptor");
        for field in Self::LAYOUTS
            .iter()
            .flat_map(|word| word.fields(self.target))
        {
            out.field(
                field.name(self.target),
                &self.get(field).unwrap_or_default(),
            );
        }
        out.finish()
    }
}

/// The 64 bytes that tell the command processor how to launch a kernel.
///
/// ```
/// use wavetrap::isa::Target;
/// use wavetrap::isa::registers::KernelDescriptor;
///
/// let kernel = KernelDescriptor::default().with_compute_pgm_rsrc1(3);
/// assert_eq!(kernel.vgprs(Target::Gfx900), 16);
/// assert_eq!(kernel.to_bytes()[48], 3);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KernelDescriptor([u8; Self::SIZE]);

/// A number in a [`KernelDescriptor`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its name, in lower case.
    pub name: &'static str,
    /// What it means.
    pub doc: &'static str,
    /// The register whose value it is.
    pub layout: Option<&'static Layout>,
    /// Its value.
    pub value: i64,
}

impl KernelDescriptor {
    /// Its size in bytes.
    pub const SIZE: usize = 64;

    /// The descriptor with these bytes.
    pub const fn from_bytes(bytes: [u8; Self::SIZE]) -> Self {
        Self(bytes)
    }

    /// Its bytes, reserved ones included.
    pub const fn to_bytes(&self) -> [u8; Self::SIZE] {
        self.0
    }

    /// `target` at the wave size that the kernel asks for.
    pub const fn isa(&self, target: Target) -> Isa {
        let properties = self.kernel_code_properties() as u32;
        match kernel_code_properties::ENABLE_WAVEFRONT_SIZE32.get(target, properties) {
            Some(1) => Isa::new(target),
            _ => Isa::wave64(target),
        }
    }

    /// How many vector registers each wave gets.
    pub const fn vgprs(&self, target: Target) -> u32 {
        match compute_pgm_rsrc1::VGPRS.count(self.isa(target), self.compute_pgm_rsrc1()) {
            Some(count) => count,
            None => 0,
        }
    }

    /// How many scalar registers each wave gets, on targets where a wave does not have them all.
    pub const fn sgprs(&self, target: Target) -> Option<u32> {
        compute_pgm_rsrc1::SGPRS.count(self.isa(target), self.compute_pgm_rsrc1())
    }

    /// How many registers of a file the kernel may name, if the descriptor limits them.
    /// The SGPRs include those at the top that hold VCC.
    pub fn register_count(&self, target: Target, file: RegisterFile) -> Option<u32> {
        let count = |field: &Field| field.count(self.isa(target), self.compute_pgm_rsrc3());
        let total = self.vgprs(target);
        match file {
            RegisterFile::Vgpr => {
                Some(total + count(&compute_pgm_rsrc3::SHARED_VGPR_CNT).unwrap_or(0))
            }
            RegisterFile::Agpr => {
                Some(total.saturating_sub(count(&compute_pgm_rsrc3::ACCUM_OFFSET).unwrap_or(0)))
            }
            RegisterFile::Sgpr => self.sgprs(target),
            _ => None,
        }
    }

    /// Whether the waves of a workgroup may run on different compute units, and so have different caches.
    pub fn spans_compute_units(&self, target: Target) -> bool {
        compute_pgm_rsrc1::WGP_MODE.get(target, self.compute_pgm_rsrc1()) == Some(1)
            || compute_pgm_rsrc3::TG_SPLIT.get(target, self.compute_pgm_rsrc3()) == Some(1)
    }

    /// How many SGPRs the dispatch must fill with what the kernel asks for.
    pub fn user_sgprs(&self, target: Target) -> u32 {
        let isa = self.isa(target);
        let asked = KERNEL_CODE_PROPERTIES.fields(target);
        let asked = asked.filter_map(|it| it.count(isa, self.kernel_code_properties().into()));
        let preloaded = kernarg_preload::LENGTH.count(isa, self.kernarg_preload().into());
        asked.chain(preloaded).sum()
    }

    pub(super) const fn member<const N: usize>(&self, at: usize) -> [u8; N] {
        let mut bytes = [0; N];
        bytes.copy_from_slice(self.0.split_at(at).1.split_at(N).0);
        bytes
    }

    pub(super) const fn with_member<const N: usize>(mut self, at: usize, bytes: [u8; N]) -> Self {
        let place = self.0.split_at_mut(at).1.split_at_mut(N).0;
        place.copy_from_slice(&bytes);
        self
    }
}

impl Default for KernelDescriptor {
    fn default() -> Self {
        Self([0; Self::SIZE])
    }
}

impl fmt::Debug for KernelDescriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("KernelDescriptor");
        for Member { name, value, .. } in self.members() {
            out.field(name, &format_args!("{value:#x}"));
        }
        out.finish()
    }
}
