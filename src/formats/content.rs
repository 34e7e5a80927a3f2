//! What a file can hold.

use crate::{
    material::Library,
    project::{AssetFile, Configuration, Link, Scenario},
    sections::Snapshot,
    study::Baseline,
};

pub(super) const MOST_MATERIALS: usize = 100_000;

pub(super) fn too_many_materials() -> String {
    format!("The library has more than the limit of {MOST_MATERIALS} materials")
}

/// One of the things that a file can hold.
pub(crate) trait FileKind: Sized {
    const KIND: &'static str;

    /// The content, if it is of this kind.
    fn from_content(content: Content) -> Option<Self>;
}

macro_rules! kinds {
    ($($variant:ident: $name:literal),+) => {
        /// Whatever a file turned out to hold.
        #[derive(Clone, Debug)]
        pub(crate) enum Content {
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

pub(super) fn with_article(kind: &str) -> String {
    match kind {
        Link::KIND => "a mesh or an engine's asset".to_owned(),
        AssetFile::KIND => format!("an {kind}"),
        _ => format!("a {kind}"),
    }
}
