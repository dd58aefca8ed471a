//! Loads a compiled kernel and runs it over a grid, as a queue's command processor would.
//!
//! ```no_run
//! use wavetrap::machine::kernel::{Argument, Dispatch, Grid};
//! use wavetrap::object::CodeObject;
//!
//! let file = std::fs::read("squares.hsaco")?;
//! let grid = Grid::new([1024, 1, 1], [64, 1, 1])?;
//! let arguments = [Argument::Buffer(vec![0; 4096]), Argument::from(1024u32)];
//! let dispatch = Dispatch::new(&CodeObject::parse(&file)?, "squares", grid, &arguments)?;
//! dispatch.run()?;
//! let squares = dispatch.buffer(0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arguments;
mod dispatch;
mod error;
mod gangs;
mod grid;
mod hostcall;
mod launch;
mod layout;
mod packet;
mod printf;
mod printf_buffer;
mod regions;
mod schedule;

pub use arguments::{Argument, Kernarg};
pub use dispatch::{Dispatch, Statistics};
pub use error::{KernelFault, LaunchError, Nearest};
pub use grid::Grid;
pub use printf::Printed;
pub(crate) use regions::SPACING;
pub use schedule::Job;
