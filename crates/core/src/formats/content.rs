//! What a file can hold.

use crate::{
    document::{AssetFile, Configuration, Link, Scenario},
    material::Library,
    sections::Snapshot,
    study::Baseline,
};

pub(crate) const MOST_MATERIALS: usize = 100_000;

pub(crate) fn too_many_materials() -> String {
    format!("The library has more than the limit of {MOST_MATERIALS} materials")
}

/// One of the things that a file can hold.
pub trait FileKind: Sized {
    /// The kind's name in messages, and in the `kind` field of a RON file.
    const KIND: &'static str;

    /// The content, if it is of this kind.
    fn from_content(content: Content) -> Option<Self>;
}

/// Declares [`Content`] with a variant for each type, and makes each type a [`FileKind`].
macro_rules! kinds {
    ($($variant:ident: $name:literal),+) => {
        /// Whatever a file turned out to hold.
        #[derive(Clone, Debug)]
        pub enum Content {
            $($variant(Box<$variant>)),+
        }

        impl Content {
            pub fn kind(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $name),+
                }
            }
        }

        $(impl FileKind for $variant {
            const KIND: &'static str = $name;

            fn from_content(content: Content) -> Option<Self> {
                if let Content::$variant(inner) = content { Some(*inner) } else { None }
            }
        }

        impl From<$variant> for Content {
            fn from(inner: $variant) -> Self {
                Self::$variant(Box::new(inner))
            }
        })+
    };
}
kinds!(
    Library: "library",
    Configuration: "configuration",
    Scenario: "scenario",
    Snapshot: "snapshot",
    AssetFile: "asset",
    Baseline: "baseline",
    Link: "mesh"
);

/// A [`FileKind::KIND`] as it stands in a sentence: "a library".
pub(crate) fn with_article(kind: &str) -> String {
    match kind {
        Link::KIND => "a mesh or an engine's asset".to_owned(),
        AssetFile::KIND => format!("an {kind}"),
        _ => format!("a {kind}"),
    }
}
