use std::path::{Path, PathBuf};

use crate::{
    diagnostic::{Diagnostic, FileError},
    disk::{CONFIGURATION_EXTENSION, MATERIAL_EXTENSION, Text, has_extension, refuse_conflict},
    document::{Flaw, Step},
    formats::{
        Content, FileKind, MOST_MATERIALS, TABLE_EXTENSIONS, Table, baseline, locate, native, o3de,
        snapshot, table, too_many_materials, with_article,
    },
    material::{Form, Library, MaterialId, MergeRow, Problem, Property, plain_name},
};

/// A file that was read. It keeps the text, so that faults found later can be given a line.
#[derive(Clone, Debug)]
pub struct Opened<T> {
    pub path: PathBuf,
    pub content: T,
    /// What the reader has found. An error among them is a place where O3DE reads the file otherwise
    /// than its author likely meant: `check` fails on it, and other commands go on.
    pub diagnostics: Vec<Diagnostic>,
    /// The hash of the file just before it was read.
    pub fingerprint: Option<u64>,
    pub source: SourceText,
}

/// What a value's line can be found in.
#[derive(Clone, Debug)]
pub enum SourceText {
    Ron(String),
    Xml(String),
    /// The line of each material.
    Rows(Vec<usize>),
    Other,
}

pub fn is_table(path: &Path) -> bool {
    TABLE_EXTENSIONS.iter().any(|extension| has_extension(path, extension))
}

/// Reads one table or document, with no regard to the files round it.
pub(crate) fn open_file(path: &Path) -> Result<Opened<Content>, FileError> {
    let mut opened = if is_table(path) {
        let Table { rows, remark } = table::read_rows(path)?;
        let library = Library::new(rows.iter().map(MergeRow::material).collect());
        let source = SourceText::Rows(rows.iter().map(|row| row.line).collect());
        let gap = rows.iter().find(|row| row.values.len() < Property::ALL.len());
        let gap = gap.map(|row| {
            FileError::new(path, "Values that are missing take their defaults").on_line(row.line)
        });
        let remarks = remark.map(|remark| FileError::new(path, remark)).into_iter().chain(gap);
        Opened {
            diagnostics: remarks.map(Diagnostic::warning).collect(),
            ..Opened::new(path, library.into(), source)?
        }
    } else {
        let text = Text::read(path)?.with_line_feeds();
        // The engine tells the three kinds of stream apart by the very first byte.
        let start = match text.has_mark {
            true => Some("a byte-order mark"),
            false => {
                text.text.starts_with(char::is_whitespace).then_some("a blank line or a space")
            }
        };
        let remark = text.remark().map(|it| FileError::new(path, it));
        let mut opened = Opened::parse(path, text.text.into_owned())?;
        opened.diagnostics.extend(remark.map(Diagnostic::warning));
        if let (SourceText::Xml(_), Some(start)) = (&opened.source, start) {
            let cause = format!(
                "O3DE cannot load a file that begins with {start}; saving it from Blastlab removes that"
            );
            opened.diagnostics.push(Diagnostic::error(FileError::new(path, cause).on_line(1)));
        }
        opened
    };
    if let SourceText::Xml(text) = &opened.source
        && let Some(index) = text.lines().position(|line| line.contains("<!--"))
    {
        let remark = "Comments are not kept when the file is saved, by Blastlab or by O3DE";
        opened
            .diagnostics
            .push(Diagnostic::warning(FileError::new(path, remark).on_line(index + 1)));
    }
    Ok(opened)
}

impl Opened<Content> {
    pub fn new(path: &Path, mut content: Content, source: SourceText) -> Result<Self, FileError> {
        let mut remarks = Vec::new();
        if let Content::Library(library) = &mut content {
            if library.materials.len() > MOST_MATERIALS {
                return Err(FileError::new(path, too_many_materials()));
            }
            let is_the_engines = matches!(source, SourceText::Xml(_))
                && library.origin.as_ref().is_some_and(|it| it.form == Form::Library);
            for material in library.materials.iter_mut().filter(|material| material.id.is_nil()) {
                material.id = MaterialId::from_name(&plain_name(&material.name));
                let remark = || {
                    format!(
                        "Material {:?} has no id, so nothing in O3DE can refer to it; saving gives it one",
                        material.name
                    )
                };
                remarks.extend(is_the_engines.then(|| FileError::new(path, remark())));
            }
        }
        Ok(Self {
            path: path.to_owned(),
            content,
            diagnostics: remarks.into_iter().map(Diagnostic::warning).collect(),
            fingerprint: None,
            source,
        })
    }

    pub fn parse(path: &Path, text: String) -> Result<Self, FileError> {
        refuse_conflict(path, &text)?;
        let start = text.trim_start();
        let refuse = |cause: &str| Err(FileError::new(path, cause).on_line(1));
        if start.is_empty() {
            refuse("The file is empty")
        } else if start.starts_with('<') {
            let (content, doubts) = o3de::parse(path, &text)?;
            let mut opened = Self::new(path, content, SourceText::Xml(text))?;
            opened.diagnostics.extend(doubts.into_iter().map(Diagnostic::error));
            Ok(opened)
        } else if start.starts_with('{') && text.contains("\"ObjectStream\"") {
            refuse("This is a JSON ObjectStream, which is not read; save it as XML")
        } else if baseline::is_baseline(&text) {
            Self::new(path, baseline::parse(path, &text)?.into(), SourceText::Other)
        } else if has_extension(path, "json") || start.starts_with(['[', '{']) {
            Self::new(path, snapshot::parse(path, &text)?.into(), SourceText::Other)
        } else if [MATERIAL_EXTENSION, CONFIGURATION_EXTENSION]
            .iter()
            .any(|it| has_extension(path, it))
        {
            refuse("This is not an O3DE file: it should begin with <ObjectStream")
        } else {
            Self::new(path, native::parse(path, &text)?, SourceText::Ron(text))
        }
    }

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
                .map(|flaw| flaw.inside(&[Step::Key("mesh")]))
                .collect(),
            Content::Snapshot(_) | Content::Baseline(_) | Content::Link(_) => Vec::new(),
        });
        self.diagnostics.iter().cloned().chain(flaws.into_iter().map(Diagnostic::error)).collect()
    }
}

impl Opened<Library> {
    pub fn locate_problems(&self, problems: Vec<Problem>) -> Vec<FileError> {
        self.locate(flaws_of(&self.content, problems))
    }
}

impl<T> Opened<T> {
    /// Something that is part of the program. `name` stands for its path in messages.
    pub(crate) fn built_in(name: &str, content: T) -> Self {
        let (diagnostics, source) = (Vec::new(), SourceText::Other);
        Self { path: name.into(), content, diagnostics, fingerprint: None, source }
    }

    /// The same file, standing for something that was made from it and has no lines in it.
    pub fn with_content<U>(self, content: U) -> Opened<U> {
        let Self { path, diagnostics, fingerprint, .. } = self;
        Opened { path, content, diagnostics, fingerprint, source: SourceText::Other }
    }

    /// Gives each flaw the name of this file and its line in it.
    pub fn locate(&self, flaws: Vec<Flaw>) -> Vec<FileError> {
        let paths = flaws.iter().map(|flaw| flaw.path.as_slice());
        let row_of = |path: &[Step]| {
            if let [_, Step::Index(index), ..] = *path { Some(index) } else { None }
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
