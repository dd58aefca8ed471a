//! Turns metadata from YAML, as assembly holds it, into MessagePack, as objects do.

use serde::de::DeserializeOwned;

use super::Error;
use crate::metadata::{self, Metadata, NOTE_OWNER, NOTE_TYPE};

/// Encodes the text between `.amdgpu_metadata` and `.end_amdgpu_metadata`.
///
/// Each kernel and argument must have the keys that the runtime needs. Other keys are kept.
pub fn metadata(yaml: &str) -> Result<Vec<u8>, Error> {
    // Reading it as kernels first puts a line to what is missing.
    parse::<Metadata>(yaml)?;
    let document: serde_json::Value = parse(yaml)?;
    if document.get("amdhsa.version").is_none() {
        return Err(Error::new(
            "the metadata has no version; add `amdhsa.version: [1, 2]`",
        ));
    }
    let msgpack = rmp_serde::to_vec(&document).map_err(Error::new)?;
    // YAML lets a quoted number pass for a number, and the reverse. MessagePack does not.
    metadata::decode(&msgpack).map_err(Error::new)?;
    Ok(msgpack)
}

fn parse<T: DeserializeOwned>(yaml: &str) -> Result<T, Error> {
    let options = serde_saphyr::options! {
        // `n` and `y` are common names of arguments.
        strict_booleans: true,
        with_snippet: false,
    };
    serde_saphyr::from_str_with_options(yaml, options).map_err(|error| Error {
        message: error.to_string(),
        line: error.location().map(|place| place.line() as usize),
    })
}

/// The contents of the note section that holds `msgpack`.
pub(super) fn record(msgpack: &[u8]) -> Result<Vec<u8>, Error> {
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
