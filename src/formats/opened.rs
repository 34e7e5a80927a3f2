use std::path::{Path, PathBuf};

use super::{
    FileError, disk::read_text, has_extension, is_geometry, locate, native, o3de, snapshot,
};
use crate::{
    material::{Library, MaterialId, Problem},
    project::{AssetFile, Configuration, Flaw, Link, Scenario, Step},
    sections::Snapshot,
};

/// Finding a line means parsing the file again, so only so many problems of a file are given one.
const MOST_LOCATED: usize = 100;

/// One of the things that a file can hold.
pub(crate) trait Kind: Sized {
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

        $(impl Kind for $variant {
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
    Link: "mesh"
);

/// A file that was read. It keeps the text, so that faults found later can be given a line.
#[derive(Clone, Debug)]
pub(crate) struct Opened<T> {
    pub path: PathBuf,
    pub content: T,
    text: String,
}

/// Reads any file that the product knows, but not the files that it refers to.
pub(crate) fn open(path: &Path) -> Result<Opened<Content>, FileError> {
    if is_geometry(path) {
        let content = Link::open(path)?.into();
        return Ok(Opened { path: path.to_owned(), content, text: String::new() });
    }
    Opened::parse(path, read_text(path)?)
}

/// Reads a file that must be of one kind.
pub(crate) fn open_as<T: Kind>(path: &Path) -> Result<Opened<T>, FileError> {
    open(path)?.narrow()
}

fn is_xml(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with('<') && !text.starts_with("<<")
}

fn is_json(path: &Path, text: &str) -> bool {
    has_extension(path, "json")
        || (text.trim_start().starts_with(['[', '{']) && !has_extension(path, "blastmaterial"))
}

impl Opened<Content> {
    pub(super) fn parse(path: &Path, text: String) -> Result<Self, FileError> {
        let mut content = if text.trim().is_empty() {
            return Err(FileError::new(path, "The file is empty").on_line(1));
        } else if is_xml(&text) {
            o3de::parse(path, &text)?.into()
        } else if is_json(path, &text) {
            snapshot::parse(path, &text)?.into()
        } else {
            native::parse(path, &text)?
        };
        if let Content::Library(library) = &mut content {
            for material in library.materials.iter_mut().filter(|material| material.id.is_nil()) {
                material.id = MaterialId::from_name(&material.name);
            }
        }
        Ok(Self { path: path.to_owned(), content, text })
    }

    pub fn narrow<T: Kind>(self) -> Result<Opened<T>, FileError> {
        let Self { path, content, text } = self;
        let cause = format!(
            "This is {}, but {} is needed here",
            with_article(content.kind()),
            with_article(T::KIND)
        );
        let content = T::from_content(content).ok_or_else(|| FileError::new(&path, cause))?;
        Ok(Opened { path, content, text })
    }

    /// Reads the mesh or the asset that it refers to.
    pub fn with_links(mut self) -> Self {
        match &mut self.content {
            Content::Scenario(scenario) => scenario.load_asset(),
            Content::AssetFile(asset) => asset.mesh.file.load(),
            _ => {}
        }
        self
    }

    /// All that is wrong with the file on its own.
    pub fn problems(&self) -> Vec<FileError> {
        self.locate(match &self.content {
            Content::Library(library) => flaws_of(library, library.problems()),
            Content::Configuration(configuration) => configuration.flaws(),
            Content::Scenario(scenario) => scenario.flaws(),
            Content::AssetFile(asset) => asset
                .mesh
                .flaws()
                .into_iter()
                .map(|flaw| flaw.inside(&[Step::Key("mesh")]))
                .collect(),
            Content::Snapshot(_) | Content::Link(_) => Vec::new(),
        })
    }
}

impl Opened<Library> {
    pub fn locate_problems(&self, problems: Vec<Problem>) -> Vec<FileError> {
        self.locate(flaws_of(&self.content, problems))
    }
}

impl<T> Opened<T> {
    /// Gives each flaw the name of this file and its line in it.
    pub fn locate(&self, flaws: Vec<Flaw>) -> Vec<FileError> {
        let line_of = if is_xml(&self.text) { o3de::line_of } else { locate::line_of };
        let locate = |(count, flaw): (usize, Flaw)| {
            let line = (count < MOST_LOCATED).then(|| line_of(&self.text, &flaw.path)).flatten();
            FileError::new(&self.path, flaw.message).on_line(line)
        };
        flaws.into_iter().enumerate().map(locate).collect()
    }

    pub fn locate_one(&self, flaw: Flaw) -> FileError {
        self.locate(vec![flaw]).remove(0)
    }

    /// The first of `flaws`, located, as an error.
    pub fn refuse(&self, mut flaws: Vec<Flaw>) -> Result<(), FileError> {
        flaws.truncate(1);
        self.locate(flaws).pop().map_or(Ok(()), Err)
    }
}

fn flaws_of(library: &Library, problems: Vec<Problem>) -> Vec<Flaw> {
    let flaw = |Problem { index, fault }| {
        let message = format!("Material {:?}: {fault}", library.materials[index].name);
        Flaw::at(fault.field().key(), message).inside(&[Step::Key("materials"), Step::Index(index)])
    };
    problems.into_iter().map(flaw).collect()
}

fn with_article(kind: &str) -> String {
    format!("{} {kind}", if kind.starts_with('a') { "an" } else { "a" })
}
