//! Reads the kind and the format version of a RON file, ahead of its content.

use std::{fmt, path::Path};

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, SeqAccess, Visitor},
};

use super::syntax::{options, read};
use crate::{
    diagnostic::FileError,
    document::{AssetFile, Configuration, PathStep, Scenario},
    formats::{FileKind, MOST_MATERIALS, locate::line_of, too_many_materials},
    material::Library,
};

/// The newest format version, in which every file is written.
pub(super) const VERSION: u32 = 3;

/// The kinds of document, as messages list them.
const KINDS: &str = "\"library\", \"configuration\", \"scenario\" or \"asset\"";

#[derive(Deserialize)]
struct Header {
    kind: Option<String>,
    version: Option<u32>,
    /// Materials are skipped like all other fields, but counted, so that too long a list fails early.
    #[serde(default, rename = "materials", deserialize_with = "count_materials")]
    _materials: (),
}

fn count_materials<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    struct Counter;

    impl<'de> Visitor<'de> for Counter {
        type Value = ();

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a list of materials")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut materials: A) -> Result<(), A::Error> {
            for _ in 0..=MOST_MATERIALS {
                if materials.next_element::<IgnoredAny>()?.is_none() {
                    return Ok(());
                }
            }
            Err(serde::de::Error::custom(too_many_materials()))
        }
    }
    deserializer.deserialize_any(Counter)
}

/// The kind that `text` says it is. Fails unless its format version is one that can be read.
pub(super) fn read_kind(path: &Path, text: &str) -> Result<String, FileError> {
    let error_at = |key, cause: String| {
        FileError::new(path, cause).on_line(line_of(text, &[PathStep::Key(key)]).unwrap_or(1))
    };
    let header: Header = read(path, text)?;
    let Some(kind) = header.kind else {
        return Err(error_at("kind", format!("The file has no `kind`; it must be {KINDS}")));
    };
    match header.version {
        Some(1..=VERSION) => Ok(kind),
        Some(0) | None => Err(error_at("version", format!("The file needs `version: {VERSION}`"))),
        Some(newer) => {
            let cause = format!(
                "The file has format version {newer}, and this Blastlab reads up to {VERSION}; \
                 use a newer Blastlab"
            );
            Err(error_at("version", cause))
        }
    }
}

pub(super) fn unknown_kind(path: &Path, text: &str, kind: &str) -> FileError {
    let cause = format!("The kind is {kind:?}; it must be {KINDS}");
    FileError::new(path, cause).on_line(line_of(text, &[PathStep::Key("kind")]))
}

/// The format version of `text`, if it is newer than this release reads.
pub(crate) fn newer_version(text: &str) -> Option<u32> {
    options().from_str::<Header>(text).ok()?.version.filter(|&version| version > VERSION)
}

/// The kind that `text` says it is, even if it cannot be parsed.
pub(crate) fn claimed_kind(text: &str) -> Option<&'static str> {
    let after_quote = text
        .split("kind")
        .skip(1)
        .find_map(|rest| rest.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"'))?;
    let claim = after_quote.split('"').next()?;
    let kinds = [Library::KIND, Configuration::KIND, Scenario::KIND, AssetFile::KIND];
    kinds.into_iter().find(|&kind| kind == claim)
}
