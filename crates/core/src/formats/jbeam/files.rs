//! Lists and reads a vehicle's files, in a folder or in a zip. No link is followed out of either.
//!
//! A zip counts as a folder, so a file in it has a path such as `mod.zip/vehicles/cart/long.pc`.
//! Nothing is unpacked to the disk.

use std::{
    cell::RefCell,
    ffi::OsStr,
    fmt::Display,
    fs,
    io::{BufReader, Read},
    path::{Path, PathBuf},
    rc::Rc,
};

use walkdir::WalkDir;
use zip::ZipArchive;

use super::{
    syntax,
    value::Value,
    warnings::{VehicleWarnings, WarningKind},
};
use crate::{
    diagnostic::FileError,
    disk::{self, DecodedText, Sources, has_extension, refuse_conflict},
    formats::texture::IMAGE_EXTENSIONS,
};

/// The most files and folders of any kind in one folder or zip.
const MOST_ENTRIES: usize = 50_000;
/// The most bytes in all the `.jbeam` files of a vehicle, once they are unpacked.
const MOST_BYTES: u64 = 128 << 20;
const LARGEST_FILE: u64 = 16 << 20;
/// The limit for a mesh or an image.
const LARGEST_ARTWORK: u64 = 256 << 20;

pub(super) const INFO_FILE: &str = "info.json";

type Archive = Rc<RefCell<ZipArchive<BufReader<fs::File>>>>;

#[derive(Clone)]
pub(super) struct VehicleFile {
    pub path: PathBuf,
    /// In bytes, unpacked.
    pub size: u64,
    /// The zip that holds the file, and the file's index in it.
    zipped: Option<(Archive, usize)>,
}

impl VehicleFile {
    pub fn on_disk(path: PathBuf) -> Self {
        // A file that cannot be looked at is reported when it is read.
        let size = fs::metadata(&path).map_or(0, |metadata| metadata.len());
        Self { path, size, zipped: None }
    }

    fn size_limit(&self) -> u64 {
        if is_artwork(&self.path) { LARGEST_ARTWORK } else { LARGEST_FILE }
    }

    fn refuse_too_large(&self) -> Result<(), FileError> {
        if self.size > self.size_limit() {
            let cause =
                format!("The file is larger than the limit of {} MiB", self.size_limit() >> 20);
            return Err(FileError::new(&self.path, cause));
        }
        Ok(())
    }

    fn unpack(&self, archive: &Archive, index: usize) -> Result<Vec<u8>, FileError> {
        let failed = |cause: &dyn Display| {
            let cause = format!("Cannot be unpacked ({cause}); unpack the zip and open its folder");
            FileError::new(&self.path, cause)
        };
        let mut archive = archive.borrow_mut();
        let entry = archive.by_index(index).map_err(|error| failed(&error))?;
        // The limits were checked against the size that the zip states, which need not be true.
        let mut bytes = Vec::new();
        entry.take(self.size + 1).read_to_end(&mut bytes).map_err(|error| failed(&error))?;
        if bytes.len() as u64 > self.size {
            return Err(failed(&"it is larger than the zip says"));
        }
        Ok(bytes)
    }
}

pub(super) struct VehicleFiles<'a> {
    sources: &'a mut Sources,
    warnings: &'a VehicleWarnings,
    /// The size of all the `.jbeam` files that have been listed.
    bytes_listed: u64,
}

impl<'a> VehicleFiles<'a> {
    pub fn new(sources: &'a mut Sources, warnings: &'a VehicleWarnings) -> Self {
        Self { sources, warnings, bytes_listed: 0 }
    }

    /// The parts, configurations, meshes, materials and images under `folder`, in the order of their paths.
    /// Parts that are past the limits of size are refused here, before any is read.
    pub fn list(&mut self, folder: &Path) -> Result<Vec<VehicleFile>, FileError> {
        let mut files = match zip_around(folder) {
            Some(zip) => self.list_in_zip(zip, folder)?,
            None => self.list_on_disk(folder)?,
        };
        files.sort_by(|a, b| a.path.cmp(&b.path));
        for file in files.iter().filter(|file| has_extension(&file.path, "jbeam")) {
            file.refuse_too_large()?;
            self.bytes_listed += file.size;
        }
        if self.bytes_listed > MOST_BYTES {
            let cause = format!(
                "The vehicle's files come to more than the limit of {} MiB",
                MOST_BYTES >> 20
            );
            return Err(FileError::new(folder, cause));
        }
        Ok(files)
    }

    /// Like [`Self::list`], for a folder or a zip that the user has not named. It need not exist.
    pub fn list_if_present(&mut self, folder: &Path) -> Result<Vec<VehicleFile>, FileError> {
        if folder.is_symlink() {
            self.warn_of_link(folder);
            Ok(Vec::new())
        } else if folder.is_dir() || zip_around(folder).is_some() {
            self.list(folder)
        } else {
            // The vehicle is read again if the folder appears.
            self.sources.note(folder);
            Ok(Vec::new())
        }
    }

    fn list_on_disk(&mut self, folder: &Path) -> Result<Vec<VehicleFile>, FileError> {
        let mut files = Vec::new();
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(|entry| !is_macos_metadata(entry.file_name()));
        for (count, entry) in entries.enumerate() {
            if count > MOST_ENTRIES {
                return Err(too_many_entries(folder));
            }
            let entry = entry
                .map_err(|error| FileError::new(folder, format!("Cannot be read: {error}")))?;
            let path = entry.path();
            if entry.file_type().is_dir() {
                // A folder's stamp changes when a file is added to it.
                self.sources.note(path);
            } else if entry.file_type().is_file() {
                if is_vehicle_file(path) {
                    files.push(VehicleFile::on_disk(entry.into_path()));
                }
            } else if is_vehicle_file(path) || path.is_dir() {
                self.warn_of_link(path);
            }
        }
        Ok(files)
    }

    fn list_in_zip(&mut self, zip: &Path, folder: &Path) -> Result<Vec<VehicleFile>, FileError> {
        self.sources.note(zip);
        let damaged =
            |error| FileError::new(zip, format!("The zip is damaged or cut off: {error}"));
        let file =
            fs::File::open(zip).map_err(|error| FileError::io(zip, "Cannot be read", &error))?;
        let archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        if archive.len() > MOST_ENTRIES {
            return Err(too_many_entries(zip));
        }
        let archive = Rc::new(RefCell::new(archive));
        let entries = archive.borrow();
        let mut files = Vec::new();
        for index in 0..entries.len() {
            let entry = entries.by_index_data(index).map_err(damaged)?;
            // Some programs on Windows write backslashes.
            let name = entry.name().map_err(damaged)?.replace('\\', "/");
            let steps = name.split('/').filter(|step| !matches!(*step, "" | "."));
            if steps.clone().any(|step| step == ".." || is_macos_metadata(step.as_ref())) {
                continue;
            }
            let mut path = zip.to_owned();
            path.extend(steps);
            let Some(inside) = strip_prefix_in_any_case(&path, folder) else { continue };
            let path = folder.join(inside);
            if entry.is_symlink() {
                self.warn_of_link(&path);
            } else if entry.is_file() && is_vehicle_file(&path) {
                files.push(VehicleFile {
                    path,
                    size: entry.size(),
                    zipped: Some((archive.clone(), index)),
                });
            }
        }
        Ok(files)
    }

    fn warn_of_link(&self, link: &Path) {
        self.warnings.add_at(
            WarningKind::Links,
            &FileError::new(link, "This is a link, and is not followed"),
        );
    }

    pub fn read_bytes(&mut self, file: &VehicleFile) -> Result<Vec<u8>, FileError> {
        // A file that is too large is noted too, so that the vehicle is read again once it has shrunk.
        if file.zipped.is_none() {
            self.sources.note(&file.path);
        }
        file.refuse_too_large()?;
        match &file.zipped {
            Some((archive, index)) => file.unpack(archive, *index),
            None => disk::read_bytes(&file.path, file.size_limit()),
        }
    }

    /// The file's text, with a line feed at the end of each line.
    pub fn read_text(&mut self, file: &VehicleFile) -> Result<String, FileError> {
        Ok(DecodedText::of(&self.read_bytes(file)?).with_line_feeds().text.into_owned())
    }

    /// Reads a configuration, an `info.json` or a file of materials.
    pub fn read_value(&mut self, file: &VehicleFile) -> Result<Value, FileError> {
        let text = self.read_text(file)?;
        refuse_conflict(&file.path, &text)?;
        syntax::parse(&file.path, &text)
    }
}

fn too_many_entries(folder: &Path) -> FileError {
    FileError::new(folder, format!("It holds more than the limit of {MOST_ENTRIES} files"))
}

/// The zip that `path` names, or leads into.
pub(super) fn zip_around(path: &Path) -> Option<&Path> {
    path.ancestors().find(|ancestor| has_extension(ancestor, "zip") && ancestor.is_file())
}

/// macOS keeps a file's attributes in `._name` on other systems' disks, and under `__MACOSX` in zips.
pub(super) fn is_macos_metadata(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b"._") || name == "__MACOSX"
}

fn is_vehicle_file(path: &Path) -> bool {
    has_extension(path, "jbeam")
        || has_extension(path, "pc")
        || is_named(path, INFO_FILE)
        || is_materials_file(path)
        || is_artwork(path)
}

/// Whether the file is named as in `main.materials.json`.
pub(super) fn is_materials_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.to_lowercase().ends_with("materials.json")
}

fn is_artwork(path: &Path) -> bool {
    has_extension(path, "dae") || IMAGE_EXTENSIONS.iter().any(|kind| has_extension(path, kind))
}

/// Whether the last step of `path` is `name`, in any letter case.
pub(super) fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// The game runs on Windows, so its files name each other in any letter case.
fn strip_prefix_in_any_case<'a>(path: &'a Path, prefix: &Path) -> Option<&'a Path> {
    let lowercase = |step: &OsStr| step.to_string_lossy().to_lowercase();
    let mut steps = path.iter();
    for wanted in prefix {
        if lowercase(steps.next()?) != lowercase(wanted) {
            return None;
        }
    }
    Some(steps.as_path())
}

/// The file with exactly this path, or else the first with it in another letter case.
pub(super) fn find_in_any_case<'a>(
    files: &'a [VehicleFile],
    path: &Path,
) -> Option<&'a VehicleFile> {
    let is_alike =
        |file: &&VehicleFile| strip_prefix_in_any_case(&file.path, path) == Some(Path::new(""));
    files.iter().find(|file| file.path == path).or_else(|| files.iter().find(is_alike))
}
