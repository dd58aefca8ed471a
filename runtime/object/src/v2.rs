//! Code object v2, which has its own notes, descriptors and metadata.
//!
//! The source is LLVM's AMDGPUUsage, "Code Object V2 Note Records" and "Code Object V2 Metadata".

use heck::ToSnakeCase;
use object::elf::{NoteType, SymbolType};
use serde::Deserialize;
use wavetrap_isa::Target;
use wavetrap_isa::registers::{KernelDescriptor, kernel_code_properties};

use crate::error::{Error, Result, damaged};
use crate::{Argument, CodeObject, KernelMetadata, TargetId, tables};

/// `STT_AMDGPU_HSA_KERNEL`.
pub(crate) const KERNEL_SYMBOL: SymbolType = SymbolType(10);
/// The size of `amd_kernel_code_t`, which a kernel's symbol points to.
pub(crate) const KERNEL_CODE_SIZE: usize = 256;

const NOTE_OWNER: &[u8] = b"AMD";
const ISA_VERSION_NOTE: NoteType = NoteType(3);
const METADATA_NOTE: NoteType = NoteType(10);
/// `EF_AMDGPU_FEATURE_XNACK_V2`, and the bit of v3, which LLVM set in its last objects of v2.
const XNACK_FLAGS: [u32; 2] = [0x1, 0x100];

/// Early objects have no processor in their flags, so `flagged` may be an error.
pub(crate) fn target_id(file: &[u8], flags: u32, flagged: Result<Target>) -> Result<TargetId> {
    if let Ok(target) = flagged {
        return Ok(TargetId::fixed(target, flags & XNACK_FLAGS[1] != 0, false));
    }
    let notes = tables::notes(file, NOTE_OWNER, ISA_VERSION_NOTE)?;
    // The lengths of two names come first.
    let words = notes.first().map(|note| note.as_chunks::<4>().0);
    let Some(&[_, major, minor, stepping, ..]) = words else {
        return flagged.map(Into::into);
    };
    let version = [major, minor, stepping].map(u32::from_le_bytes);
    let Some((target, is_xnack_on)) = Target::from_isa_version(version) else {
        let [major, minor, stepping] = version;
        return Err(Error::Unsupported(format!(
            "the code is for gfx{major}{minor}{stepping:x}, which is not among `wavetrap targets`"
        )));
    };
    Ok(TargetId::fixed(
        target,
        is_xnack_on || flags & XNACK_FLAGS[0] != 0,
        false,
    ))
}

/// The bits of `code_properties` that later versions keep in the same place.
const KEPT_PROPERTIES: u16 = 0x047f;
/// The bits that ask for the grid's count of workgroups in SGPRs, which later versions dropped.
const WORKGROUP_COUNTS: u32 = 0x0380;
const DYNAMIC_CALL_STACK: u32 = 1 << 20;

/// An `amd_kernel_code_t`.
struct KernelCode<'a>(&'a [u8; KERNEL_CODE_SIZE]);

impl KernelCode<'_> {
    fn word(&self, offset: usize) -> u32 {
        u32::from_le_bytes(self.0.as_chunks().0[offset / 4])
    }

    fn properties(&self) -> u32 {
        self.word(56)
    }
}

/// What an `amd_kernel_code_t` says, as a descriptor of later versions.
pub(crate) fn descriptor(bytes: &[u8; KERNEL_CODE_SIZE]) -> KernelDescriptor {
    let code = KernelCode(bytes);
    let mut properties = code.properties() as u16 & KEPT_PROPERTIES;
    if code.properties() & DYNAMIC_CALL_STACK != 0 {
        properties |= kernel_code_properties::USES_DYNAMIC_STACK.mask(Target::ALL[0]) as u16;
    }
    KernelDescriptor::default()
        .with_kernel_code_entry_byte_offset(i64::from_le_bytes(bytes.as_chunks().0[2]))
        .with_compute_pgm_rsrc1(code.word(48))
        .with_compute_pgm_rsrc2(code.word(52))
        .with_kernel_code_properties(properties)
        .with_private_segment_fixed_size(code.word(60))
        .with_group_segment_fixed_size(code.word(64))
        .with_kernarg_size(code.word(72))
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Metadata {
    #[serde(default)]
    kernels: Vec<Kernel>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Kernel {
    name: String,
    #[serde(default)]
    attrs: Attributes,
    #[serde(default)]
    args: Vec<Arg>,
    #[serde(default)]
    code_props: CodeProperties,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Attributes {
    reqd_work_group_size: Option<[u32; 3]>,
}

/// LLVM leaves out what is zero.
#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct CodeProperties {
    kernarg_segment_align: u32,
    #[serde(rename = "NumSGPRs")]
    sgprs: u32,
    #[serde(rename = "NumVGPRs")]
    vgprs: u32,
    max_flat_work_group_size: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Arg {
    name: Option<String>,
    type_name: Option<String>,
    size: u32,
    align: u32,
    value_kind: String,
    addr_space_qual: Option<String>,
    pointee_align: Option<u32>,
}

/// The metadata of the kernels that can be launched, in the terms of later versions.
pub(crate) fn metadata(object: &CodeObject<'_>) -> Result<Vec<KernelMetadata>> {
    let mut described = std::collections::HashMap::new();
    for note in tables::notes(object.file, NOTE_OWNER, METADATA_NOTE)? {
        let text = String::from_utf8_lossy(note);
        let metadata: Metadata = serde_saphyr::from_str(text.trim_end_matches('\0'))
            .map_err(|error| damaged(format!("its metadata: {error}")))?;
        described.extend(metadata.kernels.into_iter().map(|it| (it.name.clone(), it)));
    }
    let mut kernels = Vec::new();
    for symbol in object.symbols().iter().filter(|it| it.is_v2_kernel) {
        let code = object.bytes_of(symbol)?;
        if KernelCode(&code).properties() & WORKGROUP_COUNTS != 0 {
            return Err(Error::Unsupported(format!(
                "`{}` asks for the count of workgroups in SGPRs; build it for code object v3 or later",
                symbol.name.escape_debug()
            )));
        }
        if let Some(kernel) = described.remove(&*symbol.name) {
            kernels.push(kernel.translate(&code, object.target())?);
        }
    }
    Ok(kernels)
}

impl Kernel {
    fn translate(self, code: &[u8; KERNEL_CODE_SIZE], target: Target) -> Result<KernelMetadata> {
        let descriptor = descriptor(code);
        let mut args = Vec::new();
        let mut end = 0u32;
        for arg in self.args {
            let offset = end.checked_next_multiple_of(arg.align);
            let next = offset.and_then(|offset| offset.checked_add(arg.size));
            end = next.ok_or_else(|| damaged("an argument has a wrong size or alignment"))?;
            args.push(Argument {
                name: arg.name,
                type_name: arg.type_name,
                offset: end - arg.size,
                size: arg.size,
                value_kind: arg
                    .value_kind
                    .to_snake_case()
                    .replace("multi_grid", "multigrid"),
                address_space: arg.addr_space_qual.map(|it| it.to_snake_case()),
                pointee_align: arg.pointee_align,
            });
        }
        Ok(KernelMetadata {
            agpr_count: None,
            symbol: self.name.clone(),
            name: self.name,
            args,
            kernarg_segment_size: descriptor.kernarg_size().max(end),
            kernarg_segment_align: self.code_props.kernarg_segment_align,
            group_segment_fixed_size: descriptor.group_segment_fixed_size(),
            private_segment_fixed_size: descriptor.private_segment_fixed_size(),
            uses_dynamic_stack: KernelCode(code).properties() & DYNAMIC_CALL_STACK != 0,
            max_flat_workgroup_size: self.code_props.max_flat_work_group_size,
            reqd_workgroup_size: self.attrs.reqd_work_group_size,
            cluster_dims: None,
            wavefront_size: descriptor.isa(target).wave_size().lanes() as u32,
            sgpr_count: self.code_props.sgprs,
            vgpr_count: self.code_props.vgprs,
        })
    }
}
