//! Values that differ from target to target.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};

use crate::targets::{TargetSet, Targets};

/// A YAML mapping that keeps its order and its duplicate keys, which the validator then sees.
#[derive(Clone, Debug)]
pub struct Pairs<T>(pub Vec<(String, T)>);

impl<T> Default for Pairs<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pairs<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Mapping<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Mapping<T> {
            type Value = Pairs<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a mapping")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Pairs<T>, A::Error> {
                let mut pairs = Vec::new();
                while let Some(pair) = map.next_entry()? {
                    pairs.push(pair);
                }
                Ok(Pairs(pairs))
            }
        }

        deserializer.deserialize_map(Mapping(PhantomData))
    }
}

/// One value for all targets (`31`), or one for each set of them (`{ gfx8-9: 31, gfx10: 34 }`).
#[derive(Clone, Debug)]
pub enum PerTarget<T> {
    /// One value for every target.
    All(T),
    /// Keyed by sets of targets. Targets not named have no value.
    Each(Pairs<T>),
}

impl<T> Default for PerTarget<T> {
    fn default() -> Self {
        Self::Each(Pairs::default())
    }
}

impl<T> PerTarget<T> {
    /// The value on the target at `index`, in a spec that has been validated.
    pub fn on(&self, targets: &Targets, index: usize) -> Option<&T> {
        let mut values = self.resolve(targets).ok()?.into_iter();
        values.find_map(|(set, value)| set.contains(index).then_some(value))
    }

    /// The values with their targets, in a spec that has been validated.
    ///
    /// # Panics
    /// If [`Self::resolve`] fails, which loading the spec rules out.
    pub fn values(&self, targets: &Targets) -> Vec<(TargetSet, &T)> {
        let values = self.resolve(targets);
        values.expect("loading the spec checks each set of targets")
    }

    /// The values with their targets.
    ///
    /// # Errors
    /// If a key is no set of targets, or two keys share a target.
    pub fn resolve(&self, targets: &Targets) -> Result<Vec<(TargetSet, &T)>, String> {
        let pairs = match self {
            Self::All(value) => return Ok(vec![(targets.all(), value)]),
            Self::Each(pairs) => &pairs.0,
        };
        let mut seen = TargetSet::EMPTY;
        let mut values = Vec::with_capacity(pairs.len());
        for (key, value) in pairs {
            let set = targets.set(key)?;
            if !(seen & set).is_empty() {
                return Err(format!(
                    "two values for {}; remove those targets from one key with `!`",
                    targets.describe(seen & set)
                ));
            }
            seen |= set;
            values.push((set, value));
        }
        Ok(values)
    }
}

// Written out because an untagged enum would lose the line and the cause of an error.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for PerTarget<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = PerTarget<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a value, or a mapping from targets to values")
            }

            fn visit_bool<E: de::Error>(self, value: bool) -> Result<Self::Value, E> {
                T::deserialize(value.into_deserializer()).map(PerTarget::All)
            }

            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self::Value, E> {
                T::deserialize(value.into_deserializer()).map(PerTarget::All)
            }

            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self::Value, E> {
                T::deserialize(value.into_deserializer()).map(PerTarget::All)
            }

            fn visit_str<E: de::Error>(self, value: &str) -> Result<Self::Value, E> {
                T::deserialize(value.into_deserializer()).map(PerTarget::All)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Self::Value, A::Error> {
                T::deserialize(SeqAccessDeserializer::new(seq)).map(PerTarget::All)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                Pairs::deserialize(MapAccessDeserializer::new(map)).map(PerTarget::Each)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}
