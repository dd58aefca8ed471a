//! Makes and changes the note of metadata. Assembly holds it as YAML, and objects as MessagePack.

use object::LittleEndian as LE;
use object::elf::NoteType;
use object::read::elf::NoteIterator;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Error, Object, Section, SectionFlags, SectionType};
use crate::KernelMetadata;
use crate::header::Header;
use crate::metadata::{self, Metadata, NOTE_OWNER, NOTE_TYPE};

const KERNELS: &str = "amdhsa.kernels";
const ALIGNMENT: u64 = 4;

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
///
/// # Errors
/// If the text is not YAML, has no `amdhsa.version`, lacks a key that the runtime needs, or has a
/// value of the wrong type.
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
    if let Err(error) = metadata::decode::<Metadata>(&msgpack) {
        // Reading the text as kernels puts a line to the fault.
        parse::<Metadata>(yaml)?;
        return Err(Error::new(error));
    }
    record(NOTE_OWNER, NOTE_TYPE, &msgpack)
}

/// Adds a kernel to an object's first note of metadata, or to a new one.
pub(super) fn add_kernel(object: &mut Object, kernel: &KernelMetadata) -> Result<(), Error> {
    let mut entry = serde_json::to_value(kernel).map_err(Error::new)?;
    remove_nulls(&mut entry);
    entry.sort_all_objects();
    let mut entry = Some(entry);
    edit_documents(&mut object.sections, |document| {
        if let Some(kernels) = document.get_mut(KERNELS).and_then(Value::as_array_mut) {
            kernels.extend(entry.take());
        }
    })?;
    let Some(entry) = entry else {
        return Ok(());
    };
    let document = json!({
        KERNELS: [entry],
        "amdhsa.target": format!("amdgcn-amd-amdhsa--{}", object.target_id),
        "amdhsa.version": [1, if object.version < 5 { 1 } else { 2 }],
    });
    let msgpack = rmp_serde::to_vec(&document).map_err(Error::new)?;
    object.sections.push(Section {
        flags: SectionFlags::ALLOC,
        alignment: ALIGNMENT,
        bytes: record(NOTE_OWNER, NOTE_TYPE, &msgpack)?,
        ..Section::new(".note")
    });
    Ok(())
}

fn remove_nulls(value: &mut Value) {
    match value {
        Value::Object(entries) => {
            entries.retain(|_, it| !it.is_null());
            entries.values_mut().for_each(remove_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_nulls),
        _ => {}
    }
}

/// Lets `edit` change the map of each kernel.
pub(super) fn edit_kernels(
    sections: &mut [Section],
    mut edit: impl FnMut(&mut Value),
) -> Result<(), Error> {
    edit_documents(sections, |document| {
        let kernels = document.get_mut(KERNELS).and_then(Value::as_array_mut);
        let kernels = kernels.into_iter().flatten();
        kernels.filter(|it| it.is_object()).for_each(&mut edit);
    })
}

fn edit_documents(sections: &mut [Section], mut edit: impl FnMut(&mut Value)) -> Result<(), Error> {
    let damaged = |cause: &dyn ToString| {
        Error::new(format!("the metadata is damaged: {}", cause.to_string()))
    };
    for section in sections {
        if section.section_type != SectionType::NOTE || section.alignment > ALIGNMENT {
            continue;
        }
        let notes = NoteIterator::<Header>::new(LE, ALIGNMENT, &section.bytes);
        let mut bytes = Vec::new();
        for note in notes.map_err(|it| damaged(&it))? {
            let note = note.map_err(|it| damaged(&it))?;
            let mut contents = note.desc().to_vec();
            if note.name() == NOTE_OWNER && note.n_type(LE) == NOTE_TYPE {
                let mut document = metadata::decode(&contents).map_err(|it| damaged(&it))?;
                edit(&mut document);
                contents = rmp_serde::to_vec(&document).map_err(Error::new)?;
            }
            bytes.extend(record(note.name(), note.n_type(LE), &contents)?);
        }
        // Nothing refers to a note by its address, so one that has grown can move.
        section.address = section
            .address
            .filter(|_| bytes.len() <= section.bytes.len());
        section.bytes = bytes;
    }
    Ok(())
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

fn record(owner: &[u8], kind: NoteType, contents: &[u8]) -> Result<Vec<u8>, Error> {
    let owner = [owner, b"\0"].concat();
    let size = u32::try_from(contents.len()).map_err(Error::new)?;
    let header = [owner.len() as u32, size, kind.0];
    let mut record = header.map(u32::to_le_bytes).concat();
    for part in [&owner, contents] {
        record.extend(part);
        record.resize(record.len().next_multiple_of(4), 0);
    }
    Ok(record)
}
