//! AMD GPU code objects, offload bundles and kernel descriptors.
//!
//! [`code_objects`] finds the code objects in a file, [`CodeObject`] reads and loads one, and
//! [`write`](mod@write) makes one.
//!
//! ```no_run
//! use wavetrap_object::{CodeObject, code_objects};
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
mod code_object;
mod error;
mod header;
mod image;
mod kernel;
mod metadata;
mod relocation;
mod target_id;
pub mod write;

pub use bundle::{CodeObjects, Embedded, code_objects, is_container};
pub use code_object::{CodeObject, Section, Symbol, SymbolKind};
pub use error::Error;
pub use image::{Image, Segment};
pub use kernel::Kernel;
pub use metadata::{Argument, KernelMetadata};
pub use target_id::{Setting, TargetId};
