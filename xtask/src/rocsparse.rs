//! The code objects in rocSPARSE.

use std::ops::Range;

use anyhow::Result;
use wavetrap::isa::Target;
use wavetrap::object::{CodeObject, code_objects};

use crate::oracle;

pub(crate) struct Library {
    file: Vec<u8>,
    /// The target and the bytes of each code object.
    objects: Vec<(Target, Range<usize>)>,
}

impl Library {
    pub(crate) fn open() -> Result<Self> {
        let file = std::fs::read(oracle::rocsparse()?)?;
        let mut objects = Vec::new();
        for embedded in code_objects(&file)? {
            let embedded = embedded?;
            // Its bundles are not compressed, so each object is a part of the file.
            let start = embedded.bytes().as_ptr().addr() - file.as_ptr().addr();
            objects.push((
                embedded.target_id()?.target,
                start..start + embedded.bytes().len(),
            ));
        }
        Ok(Self { file, objects })
    }

    /// The code objects for one target, or for all.
    pub(crate) fn files(&self, wanted: Option<Target>) -> Vec<&[u8]> {
        let chosen = self
            .objects
            .iter()
            .filter(|(target, _)| wanted.is_none_or(|it| it == *target));
        chosen.map(|(_, bytes)| &self.file[bytes.clone()]).collect()
    }

    pub(crate) fn objects(&self, wanted: Option<Target>) -> Result<Vec<CodeObject<'_>>> {
        self.files(wanted)
            .into_iter()
            .map(|file| Ok(CodeObject::parse(file)?))
            .collect()
    }
}
