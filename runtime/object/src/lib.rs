//! AMD GPU code objects, offload bundles and kernel descriptors.
//!
//! [`code_objects`] finds the code objects in a file, and [`bundles`] groups them so that one can
//! be chosen for a processor. [`CodeObject`] reads and loads one, and [`write`](mod@write) makes one.
//!
//! ```no_run
//! use wavetrap::object::{CodeObject, code_objects};
//!
//! let library = std::fs::read("libkernels.so")?;
//! for embedded in code_objects(&library)? {
//!     let embedded = embedded?;
//!     let object = CodeObject::parse(embedded.bytes())?;
//!     for kernel in object.kernels()? {
//!         println!("{}: {}", object.target_id(), kernel.name);
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bundle;
mod code;
mod code_object;
mod container;
mod convert;
mod core_file;
mod error;
#[doc(hidden)]
pub mod facts;
mod header;
mod image;
mod kernel;
mod lines;
mod metadata;
mod pal;
mod parts;
mod relocation;
mod tables;
mod target_id;
mod v2;
pub mod write;

pub use bundle::{Bundle, Embedded};
pub use code::{CodeKind, CodeRange};
pub use code_object::{CodeObject, Section, Symbol, SymbolKind};
pub use container::{Bundles, CodeObjects, bundles, code_objects, is_container};
pub use core_file::{CoreFile, Queue};
pub use error::Error;
pub use image::{Image, Segment};
pub use kernel::Kernel;
pub use lines::{LineTable, SourceLine};
pub use metadata::{Argument, KernelMetadata};
pub use parts::{Contents, Part, PartKind};
pub use tables::Note;
pub use target_id::{Setting, TargetId};
