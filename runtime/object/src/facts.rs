//! What `toolchain.yaml` says, and the numbers of `machine.yaml` that descriptors depend on.

use wavetrap_isa::registers::{self, Field};
use wavetrap_isa::{Target, TargetSet};

wavetrap_codegen::toolchain_facts!();

/// Some bits of a word.
#[derive(Clone, Copy, Debug)]
pub struct Mask(pub u32);

/// A directive of an `.amdhsa_kernel` block.
pub(crate) struct Directive {
    /// Its name without `.amdhsa_`.
    pub(crate) name: &'static str,
    /// The field that it sets, unless fields are worked out from it.
    pub(crate) field: Option<&'static Field>,
    pub(crate) targets: TargetSet,
    pub(crate) default: u32,
    /// Its largest value, if it has no field.
    pub(crate) most: u32,
}
