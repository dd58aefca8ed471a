//! Makes a kernel from its code: the descriptor, the metadata and the symbols.

use wavetrap_isa::registers::{
    COMPUTE_PGM_RSRC1, Field, KernelDescriptor, compute_pgm_rsrc1 as rsrc1,
    compute_pgm_rsrc2 as rsrc2, kernel_code_properties as properties,
};
use wavetrap_isa::{
    AddressSpace, Decoder, Feature, Instruction, Isa, Opcode, Register, RegisterFile, Request,
    VgprMsb, WaveSize,
};

use super::{
    Base, Binding, DescriptorBuilder, ENTRY_OFFSET, Error, Object, Place, RegisterCounts,
    Relocation, RelocationKind, Section, Symbol, SymbolKind, Visibility, note,
};
use crate::facts::Facts;
use crate::kernel::SUFFIX;
use crate::{Argument, KernelMetadata, TargetId};

const POINTER_SIZE: u32 = 8;
/// Both sources and results keep their subnormal numbers.
const KEEP_SUBNORMALS: u32 = 3;

/// One of the three directions of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// The first, along which work-items are numbered.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
}

/// Where a wave finds a number when it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LaunchBits {
    /// The register.
    pub register: Register,
    /// The lowest bit of the number in it.
    pub offset: u32,
    /// How many bits the number has.
    pub size: u32,
}

impl LaunchBits {
    fn new(file: RegisterFile, index: usize, mask: u32) -> Self {
        Self {
            register: Register::new(file, index as u8, 1),
            offset: mask.trailing_zeros(),
            size: mask.count_ones(),
        }
    }
}

/// All that a runtime must know about a kernel, apart from what its code shows.
///
/// Its waves start with the address of the arguments, and with the ids of their workgroup and of
/// their work-items along each axis. [`Object::add_kernel`] takes it with the code.
///
/// ```
/// use wavetrap::isa::{Target, WaveSize};
/// use wavetrap::object::CodeObject;
/// use wavetrap::object::write::{KernelBuilder, Object};
/// use wavetrap::typed::{Asm, s, targets::Gfx900};
///
/// let target = Target::Gfx900.into();
/// let mut kernel = KernelBuilder::new("idle", target, WaveSize::Wave64)?;
/// let count = kernel.value::<u32>("count");
///
/// let mut asm = Asm::<Gfx900>::new();
/// asm.s_load_dword(s![8], kernel.kernarg_pointer(), count);
/// asm.s_endpgm();
///
/// let mut object = Object::new(target);
/// object.add_kernel(&kernel, &asm.finish()?)?;
/// let file = object.link()?;
/// assert_eq!(CodeObject::parse(&file)?.kernels()?[0].name, "idle");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct KernelBuilder {
    target_id: TargetId,
    isa: Isa,
    metadata: KernelMetadata,
    modes: Vec<(&'static Field, u32)>,
    least_registers: RegisterCounts,
}

impl KernelBuilder {
    /// A kernel with no arguments, LDS or scratch memory, for workgroups of any size.
    ///
    /// # Errors
    ///
    /// If the name is empty, or if the target has no waves of that size.
    pub fn new(name: &str, target_id: TargetId, wave_size: WaveSize) -> Result<Self, Error> {
        if name.is_empty() {
            return Err(Error::new("a kernel needs a name"));
        }
        let target = target_id.target;
        let isa = Isa::with_wave_size(target, wave_size);
        Ok(Self {
            target_id,
            isa: isa.ok_or_else(|| Error::new(format!("{target} has no {wave_size}")))?,
            metadata: KernelMetadata {
                name: name.to_owned(),
                symbol: format!("{name}{SUFFIX}"),
                kernarg_segment_align: 4,
                max_flat_workgroup_size: Facts::of(target).most_work_items,
                wavefront_size: wave_size.lanes() as u32,
                ..KernelMetadata::default()
            },
            modes: vec![(&rsrc1::FLOAT_MODE_DENORM_F32, KEEP_SUBNORMALS)],
            least_registers: RegisterCounts::default(),
        })
    }

    /// The processor and the wave size that its code must be for.
    pub fn isa(&self) -> Isa {
        self.isa
    }

    /// Adds an argument that points to global memory, and gives its offset in bytes.
    pub fn buffer(&mut self, name: &str) -> u32 {
        let argument = Argument {
            value_kind: "global_buffer".into(),
            address_space: Some("global".into()),
            ..Argument::default()
        };
        self.add_argument(name, argument, POINTER_SIZE, POINTER_SIZE)
    }

    /// Adds an argument with the size and the alignment of `T`, and gives its offset in bytes.
    pub fn value<T: Copy>(&mut self, name: &str) -> u32 {
        let argument = Argument {
            value_kind: "by_value".into(),
            ..Argument::default()
        };
        let size = u32::try_from(size_of::<T>()).unwrap_or(u32::MAX);
        self.add_argument(name, argument, size, align_of::<T>() as u32)
    }

    fn add_argument(&mut self, name: &str, argument: Argument, size: u32, alignment: u32) -> u32 {
        let metadata = &mut self.metadata;
        let offset = (metadata.kernarg_segment_size).checked_next_multiple_of(alignment);
        let offset = offset.unwrap_or(u32::MAX);
        metadata.kernarg_segment_size = offset.saturating_add(size);
        metadata.kernarg_segment_align = metadata.kernarg_segment_align.max(alignment);
        metadata.args.push(Argument {
            name: Some(name.to_owned()),
            offset,
            size,
            ..argument
        });
        offset
    }

    /// Allows only workgroups of this many work-items along each axis.
    pub fn workgroup_size(&mut self, size: [u32; 3]) -> &mut Self {
        self.metadata.reqd_workgroup_size = Some(size);
        self.metadata.max_flat_workgroup_size = size.into_iter().fold(1, u32::saturating_mul);
        self
    }

    /// Gives each workgroup this many bytes of LDS.
    pub fn lds_bytes(&mut self, bytes: u32) -> &mut Self {
        self.metadata.group_segment_fixed_size = bytes;
        self
    }

    /// Gives each work-item this many bytes of scratch memory, on a target whose launch sets that up.
    pub fn scratch_bytes(&mut self, bytes: u32) -> &mut Self {
        self.metadata.private_segment_fixed_size = bytes;
        self
    }

    /// Sets a mode in COMPUTE_PGM_RSRC1, such as the rounding of floats.
    pub fn mode(&mut self, field: &'static Field, value: u32) -> &mut Self {
        self.modes.retain(|&(known, _)| known != field);
        self.modes.push((field, value));
        self
    }

    /// Gives it at least these registers. Code that indexes registers may use more than it names.
    pub fn least_registers(&mut self, counts: RegisterCounts) -> &mut Self {
        self.least_registers = counts;
        self
    }

    /// The SGPRs that hold the address of the arguments when a wave starts.
    pub fn kernarg_pointer(&self) -> Register {
        Register::new(RegisterFile::Sgpr, 0, 2)
    }

    /// Where a wave finds its workgroup's id when it starts.
    ///
    /// # Panics
    /// Only if the spec gives the target no register for this id, which is a fault in wavetrap.
    pub fn workgroup_id(&self, axis: Axis) -> LaunchBits {
        let facts = self.facts();
        let name = ["group_x", "group_y", "group_z"][axis as usize];
        let find = |values: &[&str], name| values.iter().position(|&it| it == name);
        if let Some(position) = find(facts.system_sgprs, name) {
            let first = usize::from(self.kernarg_pointer().words);
            return LaunchBits::new(RegisterFile::Sgpr, first + position, u32::MAX);
        }
        let (name, mask) = match axis {
            Axis::X => (name, u32::MAX),
            Axis::Y => ("group_yz", facts.group_yz_y.0),
            Axis::Z => ("group_yz", facts.group_yz_z.0),
        };
        let place = facts.first_launch_ttmp.zip(find(facts.launch_ttmps, name));
        let (first, position) = place.expect("machine.yaml puts each id in an SGPR or a TTMP");
        LaunchBits::new(RegisterFile::Ttmp, first as usize + position, mask)
    }

    /// Where a lane finds its work-item's id in the workgroup when its wave starts.
    pub fn work_item_id(&self, axis: Axis) -> LaunchBits {
        match self.facts().packed_work_item_id_bits {
            Some(bits) => {
                let mask = ((1 << bits) - 1) << (bits * axis as u32);
                LaunchBits::new(RegisterFile::Vgpr, 0, mask)
            }
            None => LaunchBits::new(RegisterFile::Vgpr, axis as usize, u32::MAX),
        }
    }

    fn facts(&self) -> &'static Facts {
        Facts::of(self.isa.target())
    }

    /// The registers that `code` names, and those that the launch fills.
    fn count_registers(&self, code: &[u8]) -> Result<RegisterCounts, Error> {
        let end = |bits: LaunchBits, file| match bits.register.file == file {
            true => u32::from(bits.register.index) + 1,
            false => self.kernarg_pointer().words.into(),
        };
        let mut counts = self.least_registers.max(RegisterCounts {
            sgprs: end(self.workgroup_id(Axis::Z), RegisterFile::Sgpr),
            vgprs: end(self.work_item_id(Axis::Z), RegisterFile::Vgpr),
            agprs: 0,
        });
        let mut instructions = Vec::new();
        for (offset, instruction) in Decoder::new(self.isa, code) {
            let fault = |cause| Error::new(format!("the code at offset {offset:#x} {cause}"));
            let instruction = instruction.map_err(|it| fault(format!("is invalid: {it}")))?;
            if let Some(cause) = self.lacks_memory(&instruction) {
                return Err(fault(cause.into()));
            }
            instructions.push(instruction);
        }
        // A branch may bring any banks that the code sets to any instruction.
        let mut all_banks = Vec::from_iter(instructions.iter().filter_map(VgprMsb::set_by));
        all_banks.push(VgprMsb::ZERO);
        all_banks.sort_unstable();
        all_banks.dedup();
        for instruction in &instructions {
            for &banks in &all_banks {
                counts = counts.max(RegisterCounts::of(instruction, banks));
            }
        }
        match instructions.is_empty() {
            true => Err(Error::new("it has no code; end it with `s_endpgm`")),
            false => Ok(counts),
        }
    }

    /// What is wrong with an instruction that can only reach memory which the kernel lacks.
    fn lacks_memory(&self, instruction: &Instruction) -> Option<&'static str> {
        let uses = |space| instruction.loads_from(space) || instruction.stores_to(space);
        if uses(AddressSpace::Global) {
            None
        } else if uses(AddressSpace::Lds) && self.metadata.group_segment_fixed_size == 0 {
            Some("uses LDS; give the kernel some with `lds_bytes`")
        } else if uses(AddressSpace::Scratch) && self.metadata.private_segment_fixed_size == 0 {
            Some("uses scratch memory; give the kernel some with `scratch_bytes`")
        } else {
            None
        }
    }

    fn check_sizes(&self) -> Result<(), Error> {
        let (facts, metadata, target) = (self.facts(), &self.metadata, self.isa.target());
        let fault = if !(1..=facts.most_work_items).contains(&metadata.max_flat_workgroup_size) {
            let most = facts.most_work_items;
            format!("a workgroup must have from 1 to {most} work-items")
        } else if metadata.group_segment_fixed_size > facts.lds_size {
            format!("{target} has only {} bytes of LDS", facts.lds_size)
        } else if metadata.kernarg_segment_size > i32::MAX.cast_unsigned() {
            "its arguments are too large; pass them in a buffer".into()
        } else if metadata.private_segment_fixed_size > 0
            && !target.has(Feature::ArchitectedScratch)
        {
            format!("a kernel for {target} must set up its own scratch memory; use a buffer")
        } else {
            return Ok(());
        };
        Err(Error::new(fault))
    }

    fn descriptor(&self, counts: RegisterCounts) -> Result<KernelDescriptor, Error> {
        let (metadata, target) = (&self.metadata, self.isa.target());
        let mut builder = DescriptorBuilder::new(self.target_id, self.isa.wave_size());
        builder.set_registers(counts)?;
        let has_scratch = metadata.private_segment_fixed_size > 0;
        for (field, value) in [
            (&properties::ENABLE_SGPR_KERNARG_SEGMENT_PTR, 1),
            (&rsrc2::TGID_Y_EN, 1),
            (&rsrc2::TGID_Z_EN, 1),
            (&rsrc2::TIDIG_COMP_CNT, Axis::Z as u32),
            (&rsrc2::SCRATCH_EN, has_scratch.into()),
        ] {
            builder.set_field(field, value)?;
        }
        for &(field, value) in &self.modes {
            if field.layout() != &COMPUTE_PGM_RSRC1 {
                let name = field.name(target);
                return Err(Error::new(format!(
                    "{name} is no mode of COMPUTE_PGM_RSRC1"
                )));
            }
            builder.set_field(field, value)?;
        }
        Ok((builder.build()?)
            .with_group_segment_fixed_size(metadata.group_segment_fixed_size)
            .with_private_segment_fixed_size(metadata.private_segment_fixed_size)
            .with_kernarg_size(metadata.kernarg_segment_size))
    }

    /// `code` with the padding that a wave may fetch after it.
    fn padded(&self, code: &[u8]) -> Vec<u8> {
        let encode = |opcode: Opcode, args| {
            let request = Request::new(opcode.mnemonic(self.isa.target())?, args);
            request.encode(self.isa).ok()
        };
        let zero = [0.into()];
        let filler = encode(Opcode::SCodeEnd, &[]).or_else(|| encode(Opcode::SNop, &zero));
        let filler = Vec::from_iter(filler.iter().flat_map(Instruction::bytes));
        let facts = self.facts();
        let end = code
            .len()
            .next_multiple_of(facts.code_end_alignment as usize);
        let bytes = code.iter().chain(filler.iter().cycle()).copied();
        bytes.take(end + facts.code_end_padding as usize).collect()
    }
}

impl Object {
    /// Adds a kernel with its descriptor and metadata. It gets the registers that `code` names.
    ///
    /// # Errors
    ///
    /// If the object is for another target or has the name already, if the code is invalid, or if
    /// the kernel asks for more than the target has. The object is then unchanged.
    pub fn add_kernel(&mut self, kernel: &KernelBuilder, code: &[u8]) -> Result<(), Error> {
        let name = &kernel.metadata.name;
        let described = self.describe_kernel(kernel, code);
        let descriptor = described.map_err(|it| it.in_kernel(name))?;
        let mut define = |name: &str, kind, size: usize, section: Section| {
            self.symbols.push(Symbol {
                name: name.to_owned(),
                place: Place::Section {
                    index: self.sections.len(),
                    offset: 0,
                },
                size: size as u64,
                kind,
                binding: Binding::Global,
                visibility: Visibility::Protected,
            });
            self.sections.push(section);
            Base::Symbol(self.symbols.len() - 1)
        };
        let text = Section {
            alignment: kernel.facts().kernel_alignment.into(),
            bytes: kernel.padded(code),
            ..Section::new(&format!(".text.{name}"))
        };
        let entry = Relocation {
            offset: ENTRY_OFFSET,
            kind: RelocationKind::Rel64,
            base: define(name, SymbolKind::Function, code.len(), text),
            addend: ENTRY_OFFSET.cast_signed(),
        };
        let data = Section {
            alignment: KernelDescriptor::SIZE as u64,
            bytes: descriptor.to_bytes().into(),
            relocations: vec![entry],
            ..Section::new(&format!(".rodata.{name}"))
        };
        let symbol = &kernel.metadata.symbol;
        define(symbol, SymbolKind::Object, KernelDescriptor::SIZE, data);
        Ok(())
    }

    /// Adds a kernel's metadata and gives its descriptor, once all else has been checked.
    fn describe_kernel(
        &mut self,
        kernel: &KernelBuilder,
        code: &[u8],
    ) -> Result<KernelDescriptor, Error> {
        let (own, target) = (self.target_id, self.target_id.target);
        if kernel.target_id != own {
            let other = kernel.target_id;
            return Err(Error::new(format!(
                "it is for {other}, and the object for {own}"
            )));
        }
        let names = [&kernel.metadata.name, &kernel.metadata.symbol];
        if self.symbols.iter().any(|it| names.contains(&&it.name)) {
            return Err(Error::new("the object has that name already"));
        }
        kernel.check_sizes()?;
        let counts = kernel.count_registers(code)?;
        counts.check_sgprs(target)?;
        let descriptor = kernel.descriptor(counts)?;
        let metadata = KernelMetadata {
            sgpr_count: counts.all_sgprs(target),
            vgpr_count: counts.all_vgprs(target),
            agpr_count: target.has(Feature::Agprs).then_some(counts.agprs),
            ..kernel.metadata.clone()
        };
        note::add_kernel(self, &metadata)?;
        Ok(descriptor)
    }
}
