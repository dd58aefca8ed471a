//! Turns metadata from YAML, as assembly holds it, into MessagePack, as objects do.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Error;
use crate::metadata::{self, Metadata, NOTE_OWNER, NOTE_TYPE};

/// The keys whose values are text, however they look.
const NAMES: &[&str] = &[".name", ".symbol", ".type_name"];

const ACCESSES: &str = "read_only write_only read_write";

/// The keys of an argument that take one of a few words, from LLVM's "AMDGPU Usage".
const CHOICES: &[(&str, &str)] = &[
    (".access", ACCESSES),
    (".actual_access", ACCESSES),
    (
        ".address_space",
        "private global constant local generic region",
    ),
    (
        ".value_kind",
        "by_value global_buffer dynamic_shared_pointer sampler image pipe queue \
         hidden_block_count_x hidden_block_count_y hidden_block_count_z \
         hidden_group_size_x hidden_group_size_y hidden_group_size_z \
         hidden_remainder_x hidden_remainder_y hidden_remainder_z \
         hidden_global_offset_x hidden_global_offset_y hidden_global_offset_z \
         hidden_grid_dims hidden_none hidden_printf_buffer hidden_hostcall_buffer hidden_heap_v1 \
         hidden_default_queue hidden_completion_action hidden_multigrid_sync_arg \
         hidden_dynamic_lds_size hidden_private_base hidden_shared_base hidden_queue_ptr",
    ),
];

/// The note for the text between `.amdgpu_metadata` and `.end_amdgpu_metadata`. It belongs in a
/// loaded section `.note`, aligned to 4 bytes.
///
/// Each kernel and argument must have the keys that the runtime needs. Other keys are kept.
pub fn metadata_note(yaml: &str) -> Result<Vec<u8>, Error> {
    let mut document: Value = parse(yaml)?;
    if document.get("amdhsa.version").is_none() {
        return Err(Error::new(
            "the metadata has no version; add `amdhsa.version: [1, 2]`",
        ));
    }
    normalise("", &mut document, yaml)?;
    document.sort_all_objects();
    let msgpack = rmp_serde::to_vec(&document).map_err(Error::new)?;
    if let Err(error) = metadata::decode(&msgpack) {
        // Reading the text as kernels puts a line to the fault.
        parse::<Metadata>(yaml)?;
        return Err(Error::new(error));
    }
    record(&msgpack)
}

fn parse<T: DeserializeOwned>(yaml: &str) -> Result<T, Error> {
    // The usual budget is that of a configuration file, and ends at a thousand kernels or so.
    let mut budget = serde_saphyr::Budget::default();
    budget.max_events += yaml.len();
    budget.max_nodes += yaml.len();
    budget.max_total_scalar_bytes += yaml.len();
    let options = serde_saphyr::options! {
        budget: Some(budget),
        legacy_octal_numbers: true,
        // `n` and `y` are common names of arguments.
        strict_booleans: true,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(yaml, options).map_err(|error| Error {
        message: error.to_string(),
        line: error.location().map(|place| place.line() as usize),
    })
}

/// Gives each scalar the type that LLVM does, for which quotes make no difference.
fn normalise(key: &str, value: &mut Value, yaml: &str) -> Result<(), Error> {
    match value {
        Value::Object(entries) => {
            for (key, value) in entries {
                normalise(key, value, yaml)?;
            }
        }
        Value::Array(items) => {
            for item in items {
                normalise(key, item, yaml)?;
            }
        }
        Value::String(_) if NAMES.contains(&key) => {}
        _ if NAMES.contains(&key) => *value = value.to_string().into(),
        Value::String(text) => {
            check_choice(key, text, yaml)?;
            if let Some(typed) = number_or_boolean(text) {
                *value = typed;
            }
        }
        _ => {}
    }
    Ok(())
}

fn number_or_boolean(text: &str) -> Option<Value> {
    match &*text.to_ascii_lowercase() {
        "true" | "yes" | "y" | "on" => Some(true.into()),
        "false" | "no" | "n" | "off" => Some(false.into()),
        digits => digits.parse::<i64>().ok().map(Value::from),
    }
}

fn check_choice(key: &str, word: &str, yaml: &str) -> Result<(), Error> {
    let choices = CHOICES.iter().find(|it| it.0 == key);
    let Some((_, choices)) = choices.filter(|it| !it.1.split(' ').any(|known| known == word))
    else {
        return Ok(());
    };
    let has_word = |line: &str| line.split([' ', ',', '}', '"', '\'']).any(|it| it == word);
    let line = yaml.lines().position(|it| it.contains(key) && has_word(it));
    Err(Error {
        message: format!(
            "`{word}` is no `{key}`; choose from {}",
            choices.replace(' ', ", ")
        ),
        line: line.map(|index| index + 1),
    })
}

fn record(msgpack: &[u8]) -> Result<Vec<u8>, Error> {
    let owner = [NOTE_OWNER, b"\0"].concat();
    let size = u32::try_from(msgpack.len()).map_err(Error::new)?;
    let header = [owner.len() as u32, size, NOTE_TYPE.0];
    let mut record = header.map(u32::to_le_bytes).concat();
    for part in [&owner, msgpack] {
        record.extend(part);
        record.resize(record.len().next_multiple_of(4), 0);
    }
    Ok(record)
}
