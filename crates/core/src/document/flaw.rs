//! A fault in a document's values, with its place in the document.

/// One step of the way from the top of a document to a value in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathStep {
    Key(&'static str),
    Index(usize),
}

/// A value that cannot be used. Its `path` leads to it from the top of the document, so that its
/// line in the file can be found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Flaw {
    pub path: Vec<PathStep>,
    pub message: String,
}

impl Flaw {
    pub fn at(key: &'static str, message: impl Into<String>) -> Self {
        Self { path: vec![PathStep::Key(key)], message: message.into() }
    }

    /// The same flaw, with `outer` put in front of its path.
    pub fn inside(mut self, outer: &[PathStep]) -> Self {
        self.path.splice(0..0, outer.iter().copied());
        self
    }
}
