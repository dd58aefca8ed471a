//! Hardware registers, descriptors and packed operands, with their fields.
//!
//! Each register is a [`Layout`] such as [`STATUS`], and its fields are in a module of its name.
//! These take the target as a value. The typed layer has the same as types.
//!
//! ```
//! use wavetrap::isa::Target;
//! use wavetrap::isa::registers::{STATUS, status};
//!
//! assert_eq!(status::HALT.get(Target::Gfx900, 0x2000), Some(1));
//! assert_eq!(status::HALT.get(Target::Gfx1200, 0x2000), None);
//! assert_eq!(STATUS.hwreg(Target::Gfx900), Some(2));
//! ```

mod descriptor;
mod field;
mod lanes;
mod layout;
mod message;

pub use descriptor::{BufferDescriptor, KernelDescriptor, Member};
#[doc(hidden)]
pub use field::bit_ranges;
pub use field::{Field, FieldError};
pub use lanes::LanePattern;
#[doc(hidden)]
pub use lanes::pack_lanes;
pub use layout::Layout;
#[doc(hidden)]
pub use message::Operation;

use crate::target::{ByTarget, TargetSet};
use field::Counts;
use lanes::{ControlFacts, SwizzleFacts};
use message::MessageFacts;

wavetrap_codegen::registers!();
