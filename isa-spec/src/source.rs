//! Spec files, and the only call to the YAML parser.

use serde::de::DeserializeOwned;

use crate::{Place, Problems};

/// The text of one spec file.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The path below the `yaml` folder.
    pub path: &'a str,
    /// The file's contents.
    pub text: &'a str,
}

/// Embeds a file of the `yaml` folder, so that editing it rebuilds everything derived from it.
macro_rules! embed {
    ($path:literal) => {
        $crate::Source {
            path: $path,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/yaml/", $path)),
        }
    };
}
pub(crate) use embed;

impl<'a> Source<'a> {
    /// Parses the file, or records why it does not parse.
    pub(crate) fn parse<T: DeserializeOwned>(self, problems: &mut Problems) -> Option<T> {
        serde_yaml::from_str(self.text)
            .map_err(|error| {
                let line = error.location().map(|location| location.line());
                problems.at_line(self.path, line, error.to_string());
            })
            .ok()
    }

    /// The row of this file that is called `row`.
    pub(crate) fn row(self, row: &'a str) -> Place<'a> {
        Place {
            source: self,
            row,
            occurrence: 0,
        }
    }
}
