//! Serialization. It goes by names, since a variant's number changes when the spec grows.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::constant::InlineConstant;
use crate::decode::decode;
use crate::instruction::Instruction;
use crate::mnemonic::Mnemonic;
use crate::register::RegisterFile;
use crate::registers::{Counter, Message};
use crate::tables::Opcode;
use crate::target::{Isa, Target, TargetSet, WaveSize};
use crate::vocabulary::{Encoding, Flow, Modifier, Role, Type, Unit};

/// Writes each type as the first function's text, and reads it with the second.
macro_rules! as_text {
    ($($type:ty: $write:expr, $read:expr;)*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(&$write(*self))
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                let unknown = || Error::custom(format!("`{text}` is no {}", stringify!($type)));
                $read(text.as_str()).ok_or_else(unknown)
            }
        }
    )*};
}

macro_rules! by_name {
    ($($type:ty),*) => {$(
        as_text! {
            $type: <$type>::name, |name| <$type>::ALL.iter().copied().find(|it| it.name() == name);
        }
    )*};
}

by_name!(
    Counter,
    Encoding,
    Flow,
    Message,
    Modifier,
    Opcode,
    RegisterFile,
    Role,
    Type,
    Unit
);

as_text! {
    Target: Target::name, |text: &str| text.parse().ok();
    Mnemonic: Mnemonic::name, Mnemonic::from_name;
    InlineConstant: core::convert::identity, inline_constant;
}

fn inline_constant(text: &str) -> Option<InlineConstant> {
    match text.parse() {
        Ok(integer) => InlineConstant::from_integer(integer),
        Err(_) => InlineConstant::from_float(text.parse().ok()?),
    }
}

impl Serialize for TargetSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Vec::from_iter(self.iter()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TargetSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<Target>::deserialize(deserializer).map(Self::from_iter)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Isa")]
struct IsaFields {
    target: Target,
    wave_size: WaveSize,
}

impl Serialize for Isa {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (target, wave_size) = (self.target(), self.wave_size());
        IsaFields { target, wave_size }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Isa {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let IsaFields { target, wave_size } = IsaFields::deserialize(deserializer)?;
        let isa = Self::with_wave_size(target, wave_size);
        isa.ok_or_else(|| Error::custom(format!("{target} has no {wave_size}")))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Instruction")]
struct InstructionFields {
    isa: Isa,
    words: Vec<u32>,
    /// Whether it is what [`Instruction::second`] gives for these words.
    #[serde(default)]
    second: bool,
}

impl Serialize for Instruction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = InstructionFields {
            isa: self.isa(),
            words: self.words().into(),
            second: self.is_second_half(),
        };
        fields.serialize(serializer)
    }
}

/// The words are decoded, and must be exactly one valid instruction.
impl<'de> Deserialize<'de> for Instruction {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let fields = InstructionFields::deserialize(deserializer)?;
        let bytes = Vec::from_iter(fields.words.iter().flat_map(|word| word.to_le_bytes()));
        let whole = decode(fields.isa, &bytes).map_err(Error::custom)?;
        if whole.size() < bytes.len() {
            return Err(Error::custom(format!(
                "there are more words after `{whole}`"
            )));
        }
        let no_pair = || Error::custom(format!("`{whole}` has no second half"));
        match fields.second {
            true => whole.second().ok_or_else(no_pair),
            false => Ok(whole),
        }
    }
}
