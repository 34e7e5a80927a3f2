//! The parts that a vehicle's folder offers. No link is followed out of it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use walkdir::WalkDir;

use super::{syntax, value::Value};
use crate::formats::{
    FileError, disk, has_extension,
    sources::Sources,
    text::{Text, refuse_conflict},
};

const MOST_ENTRIES: usize = 50_000;
/// Of all files that are read.
const MOST_BYTES: u64 = 128 << 20;
const LARGEST_FILE: u64 = 16 << 20;

pub(super) struct Part {
    pub name: String,
    pub file: PathBuf,
    pub sections: Value,
}

pub(super) struct Catalogue<'a> {
    pub sources: &'a mut Sources,
    pub remarks: Vec<String>,
    /// All plain files of the vehicle's own folder.
    pub files: Vec<PathBuf>,
    pub parts: BTreeMap<String, Rc<Part>>,
    /// The game's folder of shared parts, until one is needed.
    common: Option<PathBuf>,
    bytes_read: u64,
}

impl<'a> Catalogue<'a> {
    pub fn of(folder: &Path, sources: &'a mut Sources) -> Result<Self, FileError> {
        let common =
            folder.parent().filter(|it| it.ends_with("vehicles")).map(|it| it.join("common"));
        let common = common.filter(|it| it.is_dir() && !it.is_symlink());
        let (remarks, files, parts) = Default::default();
        let mut catalogue = Self { sources, remarks, files, parts, common, bytes_read: 0 };
        catalogue.files = catalogue.add(folder)?;
        Ok(catalogue)
    }

    /// Returns the folder's files. Of parts with one name, the first stays.
    fn add(&mut self, folder: &Path) -> Result<Vec<PathBuf>, FileError> {
        let mut files = Vec::new();
        for (count, entry) in WalkDir::new(folder).sort_by_file_name().into_iter().enumerate() {
            let entry =
                entry.map_err(|it| FileError::new(folder, format!("Cannot be read: {it}")))?;
            let (path, kind) = (entry.path(), entry.file_type());
            if count > MOST_ENTRIES {
                return Err(FileError::new(
                    folder,
                    format!("The folder holds more than the limit of {MOST_ENTRIES} files"),
                ));
            } else if kind.is_dir() {
                // Its stamp changes when a file is added.
                self.sources.note(path);
            } else if kind.is_file() {
                files.push(entry.into_path());
            } else if has_extension(path, "jbeam") || has_extension(path, "pc") || path.is_dir() {
                self.remarks.push(format!(
                    "{} is a link, and is not followed",
                    entry.file_name().display()
                ));
            }
        }
        for file in files.iter().filter(|it| has_extension(it, "jbeam")) {
            let Value::Object(parts, _) = self.read(file)? else { continue };
            for (name, sections) in parts.into_iter().filter(|it| it.1.object().is_some()) {
                let part = || Part { name: name.clone(), file: file.clone(), sections }.into();
                let known = self.parts.entry(name.clone()).or_insert_with(part);
                // The vehicle's own parts are meant to hide the common ones.
                if let (Ok(used), Ok(other)) =
                    (known.file.strip_prefix(folder), file.strip_prefix(folder))
                    && used != other
                {
                    let [used, other] = [used, other].map(Path::display);
                    self.remarks.push(format!(
                        "The part {name:?} is in both {used} and {other}; the first is used"
                    ));
                }
            }
        }
        Ok(files)
    }

    pub fn read(&mut self, file: &Path) -> Result<Value, FileError> {
        self.sources.note(file);
        let bytes = disk::read_bytes(file, LARGEST_FILE)?;
        self.bytes_read += bytes.len() as u64;
        if self.bytes_read > MOST_BYTES {
            return Err(FileError::new(
                file,
                format!(
                    "The vehicle's files come to more than the limit of {} MiB",
                    MOST_BYTES >> 20
                ),
            ));
        }
        let text = Text::of(&bytes).with_line_feeds().text;
        refuse_conflict(file, &text)?;
        syntax::parse(file, &text)
    }

    pub fn find(&mut self, name: &str) -> Result<Option<Rc<Part>>, FileError> {
        if let Some(common) = self.common.take_if(|_| !self.parts.contains_key(name)) {
            self.add(&common)?;
        }
        Ok(self.parts.get(name).cloned())
    }
}
