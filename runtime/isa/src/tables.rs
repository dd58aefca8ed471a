//! The instruction set, as the macro expands it.

use crate::bits::{Bit, Field, Flag, ShiftedRun};
use crate::constant::{Element, InlineFloat, IntegerRun};
use crate::decode::Groups;
use crate::layout::{Choice, Layout, Modifiers, Origin, Setting, Sign, Slot, TypeFacts};
use crate::register::{FileFacts, Shape};
use crate::screen::Screen;
use crate::selector::{AGPR_DISTANCE, Class, FIRST_VGPR, Meanings};
use crate::sizing::{Dimension, Sizing};
use crate::target::ByTarget;
use crate::{Access, Flow, Suffix, Target, TargetSet};

wavetrap_codegen::instructions!();
