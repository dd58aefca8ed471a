//! Why a kernel does not start, or does not finish.

use std::fmt;

use crate::{AllocationError, Fault, MapError};

/// Why a kernel cannot be dispatched.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what each is")]
pub enum LaunchError {
    #[error(transparent)]
    Object(#[from] wavetrap_object::Error),
    #[error("there is no kernel `{name}`; the object has {}", list(known))]
    UnknownKernel { name: String, known: Vec<String> },
    #[error(
        "the kernel has no metadata to say where its arguments go; build it as a code object of version 4 or later, or give them as one block"
    )]
    NoMetadata,
    #[error("the grid and the block must be at least 1 in each direction")]
    EmptyGrid,
    #[error("the kernel runs in clusters of {0:?} workgroups; give a grid of whole clusters")]
    PartialCluster([u32; 3]),
    #[error(
        "the kernel asks for clusters of {asked} workgroups, and its target has at most {most}"
    )]
    ClusterTooLarge { asked: u64, most: u64 },
    #[error("a block of {asked} work-items is more than the {most} that are allowed")]
    GroupTooLarge { asked: u64, most: u64 },
    #[error("the kernel was built for a block of {0:?} and no other")]
    WrongBlock([u32; 3]),
    #[error("the kernel takes {} argument(s) and {given} are given; it wants {}", wanted.len(), list(wanted))]
    ArgumentCount { given: usize, wanted: Vec<String> },
    #[error(
        "argument {index} is {given}, but the kernel wants {wanted}; in all it wants {}",
        list(all)
    )]
    WrongArgument {
        index: usize,
        given: String,
        wanted: String,
        all: Vec<String>,
    },
    #[error(
        "the block of arguments has {given} bytes, and the kernel takes {least} to {most}; it wants {}",
        list(wanted)
    )]
    KernargSize {
        given: usize,
        least: u64,
        most: u64,
        wanted: Vec<String>,
    },
    #[error(
        "argument {index} has no place in the block of arguments; give it an offset below {size}"
    )]
    Misplaced { index: usize, size: u64 },
    #[error("the kernel asks for {asked} bytes of {what}, and the limit is {most}")]
    TooLarge {
        what: &'static str,
        asked: u64,
        most: u64,
    },
    #[error("the buffers are more than the limit of {0}; pass null for those that are not used")]
    TooManyBuffers(usize),
    #[error("the kernel does not fit the target: {0}")]
    Allocation(#[from] AllocationError),
    #[error("the kernel's memory cannot be laid out: {0}")]
    Memory(#[from] MapError),
}

fn list(names: &[String]) -> String {
    const SHOWN: usize = 100;
    match names.len() {
        0 => "none".into(),
        count if count > SHOWN => {
            format!("{} and {} more", names[..SHOWN].join(", "), count - SHOWN)
        }
        _ => names.join(", "),
    }
}

/// The buffer that a stray address is closest to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nearest {
    /// What it is, such as "argument 1 (`y`)".
    pub name: String,
    /// How many bytes it has.
    pub size: u64,
    /// The address, counted from the buffer's start.
    pub offset: i64,
}

impl fmt::Display for Nearest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, size, offset } = self;
        write!(
            f,
            "that is offset {offset} of {name}, which has {size} bytes"
        )
    }
}

/// What has stopped a kernel. Of several faults, it is the one in the first workgroup.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelFault {
    /// The kernel's name.
    pub kernel: String,
    /// The workgroup's id.
    pub group: [u32; 3],
    /// The instruction's address, counted from the kernel's first.
    pub offset: i64,
    /// What the wave met.
    pub fault: Fault,
    /// For a memory fault, the closest buffer.
    pub nearest: Option<Nearest>,
}

impl fmt::Display for KernelFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.offset < 0 { '-' } else { '+' };
        write!(f, "{}{sign}{:#x}", self.kernel, self.offset.unsigned_abs())?;
        if let Some(instruction) = self.fault.instruction {
            write!(f, " (`{}`)", instruction.mnemonic())?;
        }
        write!(
            f,
            ", workgroup {:?}, wave {}: {}",
            self.group, self.fault.wave, self.fault.kind
        )?;
        self.nearest
            .iter()
            .try_for_each(|nearest| write!(f, "; {nearest}"))
    }
}

impl std::error::Error for KernelFault {}
