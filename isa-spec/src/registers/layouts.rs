//! Registers, and the kernel descriptor that holds several.

use serde::Deserialize;

use super::rows::{Group, LayoutRow, MemberRow};
use super::{ByTarget, Field, Loader, Registers, clashes, covered, find};
use crate::targets::TargetSet;

const HWREG_IDS: u8 = 64;
const KERNEL_DESCRIPTOR_BYTES: usize = 64;

/// A register or a packed operand.
#[derive(Clone, Debug)]
pub struct Layout {
    /// Its name in upper case.
    pub name: String,
    /// What it is for.
    pub doc: String,
    /// Its other names.
    pub aliases: Vec<String>,
    /// The targets that have it.
    pub on: TargetSet,
    /// How many bits it has.
    pub size: u8,
    /// Its id for `s_getreg_b32`. Empty unless it is a hwreg.
    pub hwreg: ByTarget<u8>,
    /// What assemblers call the hwreg. The first name is printed.
    pub text: ByTarget<Vec<String>>,
    /// Its byte address.
    pub address: ByTarget<u32>,
    /// Its fields, each followed by its parts.
    pub fields: Vec<Field>,
}

/// A number in the kernel descriptor.
#[derive(Clone, Debug)]
pub struct DescriptorMember {
    /// Its name in lower case.
    pub name: String,
    /// What it means.
    pub doc: String,
    /// Its first byte.
    pub at: usize,
    /// Its type.
    pub ty: MemberType,
    /// The register whose value it is.
    pub layout: Option<String>,
}

/// The type of a [`DescriptorMember`].
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MemberType {
    /// Two bytes.
    U16,
    /// Four bytes.
    U32,
    /// Eight bytes with a sign.
    I64,
}

impl MemberType {
    /// Its size.
    pub fn bytes(self) -> usize {
        match self {
            Self::U16 => 2,
            Self::U32 => 4,
            Self::I64 => 8,
        }
    }
}

impl Registers {
    pub(super) fn add_layout(&mut self, loader: &mut Loader, row: &LayoutRow, groups: &[Group]) {
        let place = loader.source.row(&row.name);
        loader.require_new(&row.name, self.layout(&row.name).is_ok());
        let mut on = loader.on(place, row.on.as_deref());
        let mut hwreg = Vec::new();
        if let Some(ids) = &row.hwreg {
            hwreg = loader.values(place, ids, on);
            on = covered(&hwreg);
        }
        if hwreg.iter().any(|&(_, id)| id >= HWREG_IDS) {
            let message = format!("a hwreg's id is below {HWREG_IDS}");
            loader.problems.add(place, message);
        }
        let text = loader.values(place, &row.text, on).into_iter();
        let words = |text: String| text.split_whitespace().map(str::to_owned).collect();
        let mut layout = Layout {
            name: row.name.clone(),
            doc: row.doc.clone(),
            aliases: row.aliases.clone(),
            on,
            size: row.size.unwrap_or(32),
            hwreg,
            text: text.map(|(on, text)| (on, words(text))).collect(),
            address: loader.values(place, &row.address, on),
            fields: Vec::new(),
        };
        if !(1..=32).contains(&layout.size) {
            loader.problems.add(place, "a register has 1 to 32 bits");
            return;
        }
        let shared = row.like.iter().filter_map(|name| {
            let group = find("group", name, groups, |group| &group.name);
            loader.problems.check(place, group)
        });
        let shared: Vec<_> = shared.flat_map(|group| &group.fields).collect();
        for field in shared.into_iter().chain(&row.fields) {
            self.add_field(loader, &mut layout, field, groups);
        }
        // A shared field may be for later targets than the register is.
        layout.fields.retain(|field| !field.masks.is_empty());
        for other in &self.layouts {
            let same_id = clashes(&layout.hwreg, &other.hwreg, u8::eq);
            loader.forbid(place, same_id, || {
                format!("`{}` has the same id", other.name)
            });
            let same_address = clashes(&layout.address, &other.address, u32::eq);
            loader.forbid(place, same_address, || {
                format!("`{}` has the same address", other.name)
            });
        }
        self.layouts.push(layout);
    }

    pub(super) fn add_kernel_descriptor(&mut self, loader: &mut Loader, rows: &[MemberRow]) {
        let mut end = 0;
        for row in rows {
            let place = loader.source.row(&row.name);
            let Some(member) = loader.problems.check(place, self.member_of(row)) else {
                continue;
            };
            if member.at < end {
                loader
                    .problems
                    .add(place, "it overlaps the member before it");
            }
            end = member.at.saturating_add(member.ty.bytes());
            if end > KERNEL_DESCRIPTOR_BYTES {
                loader.problems.add(place, "it ends outside the descriptor");
            }
            self.kernel_descriptor.push(member);
        }
    }

    fn member_of(&self, row: &MemberRow) -> Result<DescriptorMember, String> {
        let (ty, doc) = match (row.r#type, &row.doc, &row.layout) {
            (Some(ty), Some(doc), None) => (ty, doc),
            (None, None, Some(name)) => match self.layout(name)? {
                Layout { size: 16, doc, .. } => (MemberType::U16, doc),
                Layout { doc, .. } => (MemberType::U32, doc),
            },
            _ => return Err("give either a `type` and a `doc`, or a `layout`".to_owned()),
        };
        Ok(DescriptorMember {
            name: row.name.clone(),
            doc: doc.clone(),
            at: row.at,
            ty,
            layout: row.layout.clone(),
        })
    }
}
