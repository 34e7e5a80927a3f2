//! What is remembered of a document's O3DE file.

use serde::{Deserialize, Serialize};

/// The kinds of O3DE file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// A `.blastmaterial` with a list of materials; up to 22.05.
    Library,
    /// A `.blastmaterial` with one material; from 22.10.
    Single,
    /// A configuration that names a library; up to 22.05.
    WithLibrary,
    /// A configuration with only the iterations; from 22.10.
    IterationsOnly,
}

/// What a document remembers of the O3DE file that it came from, so that it is written back alike.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Origin {
    pub form: Form,
    /// Whether the file has Windows line ends.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub crlf: bool,
    /// The file's XML without its materials, if it holds anything that would not be written anyway.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept: Option<String>,
}
