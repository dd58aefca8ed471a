//! The instructions and their forms, as the macro expands them.

use crate::bits::{Bit, Bits, Flag, ShiftedRun, ShortNumber};
use crate::fields::{ModifierField, OperandField};
use crate::form_test::FormTest;
use crate::format::{Format, ModifierSet, Suffix};
use crate::group::Group;
use crate::operand::Access;
use crate::selector::{AGPR_DISTANCE, Class, FIRST_VGPR};
use crate::target::{Target, TargetSet};
use crate::values::{Lookup, Place};
use crate::vocabulary::{Encoding, Flow, Modifier, Origin, Role, Type};

/// Where [`GROUPS`] has the second halves of VOPD pairs: after a group for each prefix of a first word.
pub(crate) const SECOND_HALVES: usize = 1 << (32 - PREFIX_SHIFT);

wavetrap_codegen::instructions!();
