//! The files as they are written. `values.yaml` explains the keys.

use serde::Deserialize;

use crate::PerTarget;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct File {
    pub enums: Vec<EnumRow>,
    pub lists: Vec<ListRow>,
    pub groups: Vec<Group>,
    pub registers: Vec<LayoutRow>,
    pub kernel_descriptor: Vec<MemberRow>,
    pub messages: Vec<MessageRow>,
    pub counters: Vec<CounterRow>,
    pub lane_controls: Vec<LaneControlRow>,
    pub swizzles: Vec<SwizzleRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct EnumRow {
    pub name: String,
    pub doc: String,
    pub values: Vec<ValueRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ValueRow {
    pub name: String,
    pub at: Option<u8>,
    pub doc: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ListRow {
    pub name: String,
    pub names: PerTarget<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Group {
    pub name: String,
    pub fields: Vec<FieldRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LayoutRow {
    pub name: String,
    pub doc: String,
    pub hwreg: Option<PerTarget<u8>>,
    #[serde(default)]
    pub text: PerTarget<String>,
    #[serde(default)]
    pub address: PerTarget<u32>,
    #[serde(default)]
    pub aliases: Vec<String>,
    pub size: Option<u8>,
    pub on: Option<String>,
    #[serde(default)]
    pub like: Vec<String>,
    #[serde(default)]
    pub fields: Vec<FieldRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FieldRow {
    pub name: String,
    pub doc: String,
    pub bits: PerTarget<String>,
    pub on: Option<String>,
    #[serde(default)]
    pub renamed: PerTarget<String>,
    pub values: Option<String>,
    pub parts: Option<String>,
    pub counts: Option<CountsRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CountsRow {
    pub of: String,
    #[serde(default)]
    pub plus: u32,
    pub each: PerTarget<u32>,
    #[serde(default)]
    pub twice_in_wave32: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MemberRow {
    pub name: String,
    pub at: usize,
    pub r#type: Option<super::MemberType>,
    pub layout: Option<String>,
    pub doc: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct MessageRow {
    pub name: String,
    pub doc: String,
    pub id: PerTarget<u8>,
    #[serde(default)]
    pub operations: Vec<OperationRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OperationRow {
    pub name: String,
    pub id: u8,
    pub on: Option<String>,
    #[serde(default)]
    pub stream: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct CounterRow {
    pub name: String,
    pub doc: String,
    pub field: String,
    pub on: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LaneControlRow {
    pub name: String,
    pub doc: String,
    #[serde(default)]
    pub text: PerTarget<String>,
    pub at: u16,
    pub first: Option<u8>,
    pub last: Option<u8>,
    pub on: Option<String>,
    #[serde(default)]
    pub wide: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SwizzleRow {
    pub name: String,
    pub tag: u16,
    pub mask: u16,
    pub on: Option<String>,
}
