//! Puts the new code into the object, and makes all that refers to it follow.

use std::collections::BTreeMap;
use std::fmt;

use wavetrap_hazards::Rule;
use wavetrap_isa::registers::KernelDescriptor;
use wavetrap_object::write::{self, Base, Object, RegisterCounts, Section, SectionType};
use wavetrap_object::{CodeObject, Kernel};

use crate::layout::Layout;
use crate::program::{base_address, relocated_address};
use crate::{Error, Place};

/// A code object that a [`Rewriter`](crate::Rewriter) has written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rewritten {
    /// The file, which a runtime can load.
    pub bytes: Vec<u8>,
    /// What its user should be told.
    pub notices: Vec<Notice>,
    /// The old and the new address of each instruction.
    addresses: Vec<(u64, u64)>,
}

impl Rewritten {
    /// Where a wave now goes that went to the instruction at `address`. That is the start of
    /// whatever was inserted before it. Data outside the code's section keeps its address.
    pub fn address_of(&self, address: u64) -> Option<u64> {
        let position = self.addresses.binary_search_by_key(&address, |it| it.0);
        Some(self.addresses[position.ok()?].1)
    }
}

/// Something that a rewritten object has lost or still lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// These sections, such as debug information, described the old code and were left out.
    Dropped(Vec<String>),
    /// A kernel's waves take more VGPRs, so fewer of them fit a compute unit.
    MoreVgprs {
        /// The kernel's name.
        kernel: String,
        /// How many each wave took.
        old: u32,
        /// How many it takes now.
        new: u32,
    },
    /// The original breaks a rule that no wait mends.
    Unmended {
        /// Where it does.
        place: Place,
        /// The rule.
        rule: &'static Rule,
    },
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dropped(sections) => write!(
                f,
                "debug information and other sections that describe the old code were dropped: {}",
                sections.join(", ").escape_debug()
            ),
            Self::MoreVgprs { kernel, old, new } => write!(
                f,
                "`{}` now takes {new} VGPRs, not {old}, so its largest workgroups may no longer fit",
                kernel.escape_debug()
            ),
            Self::Unmended { place, rule } => {
                write!(f, "{place}: the original breaks a rule: {}", rule.text)
            }
        }
    }
}

pub(crate) fn write(
    mut object: Object,
    layout: &Layout,
    counts: &BTreeMap<String, RegisterCounts>,
    mut notices: Vec<Notice>,
) -> Result<Rewritten, Error> {
    let program = layout.program;
    move_relocations(&mut object, layout);
    move_symbols(&mut object, layout);
    let text = &mut object.sections[program.text.index];
    text.address = Some(layout.start());
    text.bytes = layout.bytes();
    let is_changed = text.bytes != program.bytes();
    for kernel in program.kernels() {
        move_entry(&mut object, layout, kernel);
    }
    if !counts.is_empty() {
        object.raise_register_counts(counts)?;
    }
    if is_changed {
        let dropped = object.remove_sections(may_describe_code)?;
        notices.extend((!dropped.is_empty()).then_some(Notice::Dropped(dropped)));
    }
    let bytes = object.link()?;
    if !counts.is_empty() {
        notices.extend(more_vgprs(program.kernels(), &CodeObject::parse(&bytes)?)?);
    }
    let addresses = program.instructions().map(|it| it.address);
    Ok(Rewritten {
        bytes,
        notices,
        addresses: addresses.map(|it| (it, layout.moved(it))).collect(),
    })
}

fn move_relocations(object: &mut Object, layout: &Layout) {
    let (original, text) = (&layout.program.object, &layout.program.text);
    let new_base = |base| match base {
        Base::Section(index) if index == text.index => Some(layout.start()),
        _ => Some(layout.moved(base_address(original, base)?)),
    };
    for (index, section) in object.sections.iter_mut().enumerate() {
        for relocation in &mut section.relocations {
            let address = relocated_address(original, relocation);
            if let Some((address, base)) = address.zip(new_base(relocation.base)) {
                relocation.addend = layout.moved(address).wrapping_sub(base).cast_signed();
            }
            if index == text.index {
                let place = layout.moved(text.addresses.start + relocation.offset);
                relocation.offset = place - layout.start();
            }
        }
    }
}

fn move_symbols(object: &mut Object, layout: &Layout) {
    let text = &layout.program.text;
    for symbol in &mut object.symbols {
        if let write::Place::Section { index, offset } = &mut symbol.place
            && *index == text.index
        {
            let old = text.addresses.start.wrapping_add(*offset);
            let new = layout.moved_in_code(old);
            *offset = new.wrapping_sub(layout.start());
            if symbol.size > 0 && text.addresses.contains(&old) {
                let end = old.saturating_add(symbol.size).min(text.addresses.end);
                symbol.size = layout.moved_end(end).saturating_sub(new);
            }
        }
    }
}

/// Points a kernel's descriptor to its new first instruction.
fn move_entry(object: &mut Object, layout: &Layout, kernel: &Kernel) {
    let address = layout.moved(kernel.descriptor_address);
    let distance = layout.moved(kernel.entry).wrapping_sub(address);
    let descriptor = (kernel.descriptor).with_kernel_code_entry_byte_offset(distance.cast_signed());
    for section in &mut object.sections {
        let offset = section.address.and_then(|it| address.checked_sub(it));
        let bytes = offset.and_then(|it| section.bytes.get_mut(it as usize..));
        if let Some(bytes) = bytes.and_then(|it| it.first_chunk_mut::<{ KernelDescriptor::SIZE }>())
        {
            *bytes = descriptor.to_bytes();
        }
    }
}

/// What is not loaded has no relocations left, so any address in it would be stale.
fn may_describe_code(section: &Section) -> bool {
    let is_neutral = section.name == ".comment" || section.section_type == SectionType::NOTE;
    let is_loaded = section.address.is_some();
    section.name.starts_with(".eh_frame")
        || section.name == ".note.gnu.build-id"
        || !(is_loaded || is_neutral || section.bytes.is_empty())
}

fn more_vgprs(kernels: &[Kernel], object: &CodeObject) -> Result<Vec<Notice>, Error> {
    let vgprs = |kernel: &Kernel| kernel.descriptor.vgprs(object.target());
    let pairs = kernels.iter().zip(object.kernels()?);
    let grown = pairs.filter(|(old, new)| vgprs(new) > vgprs(old));
    let notices = grown.map(|(old, new)| Notice::MoreVgprs {
        kernel: old.name.clone(),
        old: vgprs(old),
        new: vgprs(&new),
    });
    Ok(notices.collect())
}
