//! The output of `export --json`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::export::Package;

/// The files of an export.
#[derive(Serialize, JsonSchema)]
pub struct ExportJson<'a> {
    /// The number of chunks that are exported.
    chunks: usize,
    /// The number of bonds that are exported.
    bonds: usize,
    /// Every file of the export.
    files: Vec<ExportedFileJson>,
    /// What the export does not carry, and what is left for you to do.
    notes: &'a [String],
    /// The paths of the images that come from outside the project and the mesh's own folders.
    outside_images: Vec<String>,
    /// False with `--dry-run`.
    written: bool,
}

#[derive(Serialize, JsonSchema)]
struct ExportedFileJson {
    /// Where the file is written.
    path: String,
    /// The file's size, in bytes.
    bytes: usize,
    /// What writing does to the file's place. A `renewed` file replaces an earlier export that nobody has
    /// changed. An `extended` library keeps what it has, and gains a material. A `foreign` file replaces
    /// something that is not this export's, which needs `--replace`.
    #[schemars(extend("enum" = ["new", "unchanged", "renewed", "extended", "foreign"]))]
    state: &'static str,
}

impl<'a> ExportJson<'a> {
    pub fn of(package: &'a Package, written: bool) -> Self {
        let files = package.files.iter().map(|file| ExportedFileJson {
            path: file.path.display().to_string(),
            bytes: file.bytes.len(),
            state: file.state.key(),
        });
        let outside_images = package.outside_images.iter().map(|image| image.display().to_string());
        Self {
            chunks: package.chunk_count,
            bonds: package.bond_count,
            files: files.collect(),
            notes: &package.notes,
            outside_images: outside_images.collect(),
            written,
        }
    }
}
