//! The note in which a compiler describes its kernels.

use object::elf::NoteType;
use serde::{Deserialize, Serialize};

use crate::CodeObject;
use crate::error::{Result, damaged};
use crate::tables;

pub(crate) const NOTE_OWNER: &[u8] = b"AMDGPU";
pub(crate) const NOTE_TYPE: NoteType = NoteType(32);
/// Real metadata nests five deep.
pub(crate) const NESTING_LIMIT: usize = 32;

#[derive(Deserialize)]
pub(crate) struct Metadata {
    #[serde(rename = "amdhsa.kernels", default)]
    kernels: Vec<KernelMetadata>,
    #[serde(rename = "amdhsa.printf", default)]
    printf: Vec<String>,
}

/// What the compiler says about a kernel. Sizes are in bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct KernelMetadata {
    /// The name in the source language.
    #[serde(rename(deserialize = ".name"))]
    pub name: String,
    /// The symbol of the kernel's descriptor.
    #[serde(rename(deserialize = ".symbol"))]
    pub symbol: String,
    /// The arguments, hidden ones last.
    #[serde(rename(deserialize = ".args"), default)]
    pub args: Vec<Argument>,
    /// The size of all arguments together.
    #[serde(rename(deserialize = ".kernarg_segment_size"))]
    pub kernarg_segment_size: u32,
    /// Their alignment.
    #[serde(rename(deserialize = ".kernarg_segment_align"))]
    pub kernarg_segment_align: u32,
    /// The LDS of a workgroup, apart from what arguments add.
    #[serde(rename(deserialize = ".group_segment_fixed_size"))]
    pub group_segment_fixed_size: u32,
    /// The scratch memory of a work-item.
    #[serde(rename(deserialize = ".private_segment_fixed_size"))]
    pub private_segment_fixed_size: u32,
    /// Whether the stack may need more than that.
    #[serde(rename(deserialize = ".uses_dynamic_stack"), default)]
    pub uses_dynamic_stack: bool,
    /// The most work-items that a workgroup may have.
    #[serde(rename(deserialize = ".max_flat_workgroup_size"))]
    pub max_flat_workgroup_size: u32,
    /// The only workgroup size allowed, if there is just one.
    #[serde(rename(deserialize = ".reqd_workgroup_size"))]
    pub reqd_workgroup_size: Option<[u32; 3]>,
    /// How many workgroups a cluster has in each direction, if the kernel runs in clusters.
    #[serde(rename(deserialize = ".cluster_dims"), default)]
    pub cluster_dims: Option<[u32; 3]>,
    /// The lanes of a wave.
    #[serde(rename(deserialize = ".wavefront_size"))]
    pub wavefront_size: u32,
    /// The scalar registers in use.
    #[serde(rename(deserialize = ".sgpr_count"))]
    pub sgpr_count: u32,
    /// The vector registers in use.
    #[serde(rename(deserialize = ".vgpr_count"))]
    pub vgpr_count: u32,
}

/// One argument of a kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Argument {
    /// Its name in the source.
    #[serde(rename(deserialize = ".name"))]
    pub name: Option<String>,
    /// Its type in the source.
    #[serde(rename(deserialize = ".type_name"))]
    pub type_name: Option<String>,
    /// Where it starts among the arguments.
    #[serde(rename(deserialize = ".offset"))]
    pub offset: u32,
    /// Its size in bytes.
    #[serde(rename(deserialize = ".size"))]
    pub size: u32,
    /// What to pass: `by_value`, `global_buffer`, `hidden_block_count_x` and so on.
    #[serde(rename(deserialize = ".value_kind"))]
    pub value_kind: String,
    /// What a pointer points into: `global`, `local` and so on.
    #[serde(rename(deserialize = ".address_space"))]
    pub address_space: Option<String>,
    /// The alignment of the LDS that it points to.
    #[serde(rename(deserialize = ".pointee_align"))]
    pub pointee_align: Option<u32>,
}

impl Argument {
    /// Whether the runtime supplies it, and not the caller.
    pub fn is_hidden(&self) -> bool {
        self.value_kind.starts_with("hidden_")
    }
}

impl CodeObject<'_> {
    /// The kernels of every note. Each object that was linked in brings its own.
    pub(crate) fn metadata(&self) -> Result<Vec<KernelMetadata>> {
        Ok(self
            .notes()?
            .into_iter()
            .flat_map(|it| it.kernels)
            .collect())
    }

    /// What the metadata says about each call of `printf`, in the compiler's words.
    pub fn printf_formats(&self) -> Result<Vec<String>> {
        Ok(self.notes()?.into_iter().flat_map(|it| it.printf).collect())
    }

    fn notes(&self) -> Result<Vec<Metadata>> {
        let notes = tables::notes(self.file, NOTE_OWNER, NOTE_TYPE)?.into_iter();
        let decoded = notes.map(|it| decode(it).map_err(|e| damaged(format!("its metadata: {e}"))));
        decoded.collect()
    }
}

pub(crate) fn decode(msgpack: &[u8]) -> std::result::Result<Metadata, rmp_serde::decode::Error> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(msgpack);
    reader.set_max_depth(NESTING_LIMIT);
    Metadata::deserialize(&mut reader)
}
