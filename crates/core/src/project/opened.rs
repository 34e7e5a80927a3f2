//! A document that has been read from a file, and the lines of the faults in it.

use std::path::{Path, PathBuf};

use crate::{
    diagnostic::{Diagnostic, FileError},
    disk::{
        CONFIGURATION_EXTENSION, DecodedText, MATERIAL_EXTENSION, has_extension, refuse_conflict,
    },
    document::{Flaw, PathStep},
    formats::{
        Content, FileKind, MOST_MATERIALS, MaterialTable, TABLE_EXTENSIONS, baseline, locate,
        native, o3de, snapshot, table, too_many_materials, with_article,
    },
    material::{Form, Library, LibraryProblem, MaterialId, MergeRow, Property, normalized_name},
};

/// A file that was read. It keeps the text, so that faults found later can be given a line.
#[derive(Clone, Debug)]
pub struct Opened<T> {
    pub path: PathBuf,
    pub content: T,
    /// What the reader has found. An error here marks a place where O3DE reads the file differently
    /// from what its author likely meant. `check` fails on it, and other commands go on.
    pub diagnostics: Vec<Diagnostic>,
    /// The hash of the file just before it was read.
    pub fingerprint: Option<u64>,
    pub source: SourceText,
}

/// What is kept of a file in order to find the line of a value.
#[derive(Clone, Debug)]
pub enum SourceText {
    Ron(String),
    Xml(String),
    /// A table, with the line of each material.
    Rows(Vec<usize>),
    Other,
}

pub fn is_table(path: &Path) -> bool {
    TABLE_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// Reads one table or document, with no regard to the files round it.
pub(crate) fn open_file(path: &Path) -> Result<Opened<Content>, FileError> {
    if is_table(path) { open_table(path) } else { open_document(path) }
}

fn open_table(path: &Path) -> Result<Opened<Content>, FileError> {
    let MaterialTable { rows, warning: remark } = table::read_material_table(path)?;
    let library = Library::new(rows.iter().map(MergeRow::material).collect());
    let source = SourceText::Rows(rows.iter().map(|row| row.line).collect());
    let mut opened = Opened::new(path, library.into(), source)?;

    if let Some(remark) = remark {
        opened.warn(remark, None);
    }
    if let Some(row) = rows.iter().find(|row| row.values.len() < Property::ALL.len()) {
        opened.warn("Values that are missing take their defaults", Some(row.line));
    }
    Ok(opened)
}

fn open_document(path: &Path) -> Result<Opened<Content>, FileError> {
    let text = DecodedText::read(path)?.with_line_feeds();
    // The engine tells its three kinds of stream apart by the very first byte.
    let bad_start = if text.has_bom {
        Some("a byte-order mark")
    } else if text.text.starts_with(char::is_whitespace) {
        Some("a blank line or a space")
    } else {
        None
    };
    let encoding_warning = text.encoding_warning();
    let mut opened = Opened::parse(path, text.text.into_owned())?;
    if let Some(warning) = encoding_warning {
        opened.warn(warning, None);
    }

    let SourceText::Xml(xml) = &opened.source else { return Ok(opened) };
    if let Some(start) = bad_start {
        let cause = format!(
            "O3DE cannot load a file that begins with {start}; saving it from Blastlab removes that"
        );
        opened.diagnostics.push(Diagnostic::error(FileError::new(path, cause).on_line(1)));
    }
    if let Some(index) = xml.lines().position(|line| line.contains("<!--")) {
        opened.warn(
            "Comments are not kept when the file is saved, by Blastlab or by O3DE",
            Some(index + 1),
        );
    }
    Ok(opened)
}

impl Opened<Content> {
    /// Refuses too long a library, and gives an id to each material that has none.
    pub fn new(path: &Path, mut content: Content, source: SourceText) -> Result<Self, FileError> {
        let mut diagnostics = Vec::new();
        if let Content::Library(library) = &mut content {
            if library.materials.len() > MOST_MATERIALS {
                return Err(FileError::new(path, too_many_materials()));
            }
            let is_o3de_library = matches!(source, SourceText::Xml(_))
                && library.origin.as_ref().is_some_and(|origin| origin.form == Form::Library);
            for material in library.materials.iter_mut().filter(|material| material.id.is_nil()) {
                material.id = MaterialId::from_name(&normalized_name(&material.name));
                if is_o3de_library {
                    let cause = format!(
                        "Material {:?} has no id, so nothing in O3DE can refer to it; saving gives it one",
                        material.name
                    );
                    diagnostics.push(Diagnostic::warning(FileError::new(path, cause)));
                }
            }
        }
        Ok(Self { path: path.to_owned(), content, diagnostics, fingerprint: None, source })
    }

    fn warn(&mut self, cause: impl Into<String>, line: Option<usize>) {
        self.diagnostics.push(Diagnostic::warning(FileError::new(&self.path, cause).on_line(line)));
    }

    /// Reads `text` in whichever format it turns out to have.
    pub fn parse(path: &Path, text: String) -> Result<Self, FileError> {
        refuse_conflict(path, &text)?;
        let start = text.trim_start();
        let refuse = |cause: &str| Err(FileError::new(path, cause).on_line(1));
        if start.is_empty() {
            refuse("The file is empty")
        } else if start.starts_with('<') {
            let (content, faults) = o3de::parse(path, &text)?;
            let mut opened = Self::new(path, content, SourceText::Xml(text))?;
            opened.diagnostics.extend(faults.into_iter().map(Diagnostic::error));
            Ok(opened)
        } else if start.starts_with('{') && text.contains("\"ObjectStream\"") {
            refuse("This is a JSON ObjectStream, which is not read; save it as XML")
        } else if baseline::is_baseline(&text) {
            Self::new(path, baseline::parse(path, &text)?.into(), SourceText::Other)
        } else if has_extension(path, "json") || start.starts_with(['[', '{']) {
            Self::new(path, snapshot::parse(path, &text)?.into(), SourceText::Other)
        } else if has_extension(path, MATERIAL_EXTENSION)
            || has_extension(path, CONFIGURATION_EXTENSION)
        {
            refuse("This is not an O3DE file: it should begin with <ObjectStream")
        } else {
            Self::new(path, native::parse(path, &text)?, SourceText::Ron(text))
        }
    }

    /// The same file as one kind of document, or an error if it holds another kind.
    pub fn narrow<T: FileKind>(self) -> Result<Opened<T>, FileError> {
        let Self { path, content, diagnostics, fingerprint, source } = self;
        let cause = format!(
            "This is {}, but {} is needed here",
            with_article(content.kind()),
            with_article(T::KIND)
        );
        let content = T::from_content(content).ok_or_else(|| FileError::new(&path, cause))?;
        Ok(Opened { path, content, diagnostics, fingerprint, source })
    }

    /// What the reader has found, and all that is wrong with the content on its own.
    pub fn all_diagnostics(&self) -> Vec<Diagnostic> {
        let flaws = self.locate(match &self.content {
            Content::Library(library) => flaws_of(library, library.problems()),
            Content::Configuration(configuration) => configuration.flaws(),
            Content::Scenario(scenario) => scenario.flaws(),
            Content::AssetFile(asset) => asset
                .mesh
                .flaws()
                .into_iter()
                .map(|flaw| flaw.inside(&[PathStep::Key("mesh")]))
                .collect(),
            Content::Snapshot(_) | Content::Baseline(_) | Content::Link(_) => Vec::new(),
        });
        self.diagnostics.iter().cloned().chain(flaws.into_iter().map(Diagnostic::error)).collect()
    }
}

impl Opened<Library> {
    pub fn locate_problems(&self, problems: Vec<LibraryProblem>) -> Vec<FileError> {
        self.locate(flaws_of(&self.content, problems))
    }
}

impl<T> Opened<T> {
    /// A document that is part of the program. `name` stands for its path in messages.
    pub(crate) fn built_in(name: &str, content: T) -> Self {
        Self {
            path: name.into(),
            content,
            diagnostics: Vec::new(),
            fingerprint: None,
            source: SourceText::Other,
        }
    }

    /// The same file with other content that was made from it. Flaws in that content get no line.
    pub fn with_content<U>(self, content: U) -> Opened<U> {
        let Self { path, diagnostics, fingerprint, .. } = self;
        Opened { path, content, diagnostics, fingerprint, source: SourceText::Other }
    }

    /// Gives each flaw the name of this file and its line in it.
    pub fn locate(&self, flaws: Vec<Flaw>) -> Vec<FileError> {
        let paths = flaws.iter().map(|flaw| flaw.path.as_slice());
        let row_of = |path: &[PathStep]| {
            if let [_, PathStep::Index(index), ..] = *path { Some(index) } else { None }
        };
        let lines: Vec<Option<usize>> = match &self.source {
            _ if flaws.is_empty() => Vec::new(),
            SourceText::Ron(text) => locate::lines_of(text, paths),
            SourceText::Xml(text) => o3de::lines_of(text, paths),
            SourceText::Rows(lines) => {
                paths.map(|path| lines.get(row_of(path)?).copied()).collect()
            }
            SourceText::Other => Vec::new(),
        };
        let lines = lines.into_iter().chain(std::iter::repeat(None));
        flaws
            .into_iter()
            .zip(lines)
            .map(|(flaw, line)| FileError::new(&self.path, flaw.message).on_line(line))
            .collect()
    }

    /// The line of the value at `path`, or of the nearest one around it. `None` if the file is not
    /// RON, or has not even the path's first step.
    pub fn line_of(&self, path: &[PathStep]) -> Option<usize> {
        let SourceText::Ron(text) = &self.source else { return None };
        locate::line_of(text, path)
    }

    pub fn locate_one(&self, flaw: Flaw) -> FileError {
        self.locate(vec![flaw]).remove(0)
    }

    /// Fails with the first of `flaws`, if there is one.
    pub fn refuse(&self, mut flaws: Vec<Flaw>) -> Result<(), FileError> {
        flaws.truncate(1);
        match self.locate(flaws).pop() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}

fn flaws_of(library: &Library, problems: Vec<LibraryProblem>) -> Vec<Flaw> {
    let flaw = |LibraryProblem { index, fault }| {
        let message = format!("Material {:?}: {fault}", library.materials[index].name);
        Flaw::at(fault.field().key(), message)
            .inside(&[PathStep::Key("materials"), PathStep::Index(index)])
    };
    problems.into_iter().map(flaw).collect()
}
