//! The note in which a compiler describes its kernels.

use object::elf::NoteType;
use serde::de::DeserializeOwned;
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

/// What the compiler says about a kernel. Sizes are in bytes, and serde uses the note's own keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct KernelMetadata {
    /// The name in the source language.
    #[serde(rename = ".name")]
    pub name: String,
    /// The symbol of the kernel's descriptor.
    #[serde(rename = ".symbol")]
    pub symbol: String,
    /// The arguments, hidden ones last.
    #[serde(rename = ".args", default)]
    pub args: Vec<Argument>,
    /// The size of all arguments together.
    #[serde(rename = ".kernarg_segment_size")]
    pub kernarg_segment_size: u32,
    /// Their alignment.
    #[serde(rename = ".kernarg_segment_align")]
    pub kernarg_segment_align: u32,
    /// The LDS of a workgroup, apart from what arguments add.
    #[serde(rename = ".group_segment_fixed_size")]
    pub group_segment_fixed_size: u32,
    /// The scratch memory of a work-item.
    #[serde(rename = ".private_segment_fixed_size")]
    pub private_segment_fixed_size: u32,
    /// Whether the stack may need more than that.
    #[serde(rename = ".uses_dynamic_stack", default)]
    pub uses_dynamic_stack: bool,
    /// The most work-items that a workgroup may have.
    #[serde(rename = ".max_flat_workgroup_size")]
    pub max_flat_workgroup_size: u32,
    /// The only workgroup size allowed, if there is just one.
    #[serde(rename = ".reqd_workgroup_size")]
    pub reqd_workgroup_size: Option<[u32; 3]>,
    /// How many workgroups a cluster has in each direction, if the kernel runs in clusters.
    #[serde(rename = ".cluster_dims", default)]
    pub cluster_dims: Option<[u32; 3]>,
    /// The lanes of a wave.
    #[serde(rename = ".wavefront_size")]
    pub wavefront_size: u32,
    /// The scalar registers in use.
    #[serde(rename = ".sgpr_count")]
    pub sgpr_count: u32,
    /// The vector registers in use.
    #[serde(rename = ".vgpr_count")]
    pub vgpr_count: u32,
    /// The accumulation registers in use, on a target that has them.
    #[serde(rename = ".agpr_count")]
    pub agpr_count: Option<u32>,
}

/// One argument of a kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Argument {
    /// Its name in the source.
    #[serde(rename = ".name")]
    pub name: Option<String>,
    /// Its type in the source.
    #[serde(rename = ".type_name")]
    pub type_name: Option<String>,
    /// Where it starts among the arguments.
    #[serde(rename = ".offset")]
    pub offset: u32,
    /// Its size in bytes.
    #[serde(rename = ".size")]
    pub size: u32,
    /// What to pass: `by_value`, `global_buffer`, `hidden_block_count_x` and so on.
    #[serde(rename = ".value_kind")]
    pub value_kind: String,
    /// What a pointer points into: `global`, `local` and so on.
    #[serde(rename = ".address_space")]
    pub address_space: Option<String>,
    /// The alignment of the LDS that it points to.
    #[serde(rename = ".pointee_align")]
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
            .documents()?
            .into_iter()
            .flat_map(|it| it.kernels)
            .collect())
    }

    /// What the metadata says about each call of `printf`, in the compiler's words.
    ///
    /// # Errors
    /// If a note or the metadata in it is damaged.
    pub fn printf_formats(&self) -> Result<Vec<String>> {
        Ok(self
            .documents()?
            .into_iter()
            .flat_map(|it| it.printf)
            .collect())
    }

    fn documents(&self) -> Result<Vec<Metadata>> {
        let notes = tables::notes(self.file, NOTE_OWNER, NOTE_TYPE)?.into_iter();
        let decoded = notes.map(|it| decode(it).map_err(|e| damaged(format!("its metadata: {e}"))));
        decoded.collect()
    }
}

pub(crate) fn decode<T: DeserializeOwned>(
    msgpack: &[u8],
) -> std::result::Result<T, rmp_serde::decode::Error> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(msgpack);
    reader.set_max_depth(NESTING_LIMIT);
    T::deserialize(&mut reader)
}
