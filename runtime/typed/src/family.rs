//! The families of [`targets`](crate::targets) as bounds, for code that is generic over their members.
//!
//! Each family is a trait here and a type in [`targets`](crate::targets). Import this module and not its items,
//! so that `family::Gfx9Plus` is always the bound and a plain `Gfx9Plus` is always the type.
//! Code that takes an `Asm` of the type needs no bound, and
//! [`Asm::as_family`](crate::Asm::as_family) calls it for any member.
//!
//! ```
//! use wavetrap::typed::{Asm, family, targets::Gfx1100, ttmp};
//!
//! fn clear<T: family::Gfx9Plus>(asm: &mut Asm<T>) {
//!     asm.s_mov_b32(ttmp![15], 0);
//! }
//! clear(&mut Asm::<Gfx1100>::new());
//! ```

pub use crate::generated::family::*;
