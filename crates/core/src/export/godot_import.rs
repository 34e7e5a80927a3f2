//! Sets up Godot's import of an exported GLB.

use std::path::Path;

use super::Package;
use crate::formats::godot::{self, ImportSetting};

/// Adds an `.import` file for the GLB at `model`. One that is there already holds the user's own
/// choices, so it is kept, and a note names each of the `needed` settings that it lacks.
pub(super) fn add_settings(package: &mut Package, model: &Path, needed: &[ImportSetting]) {
    let path = model.with_added_extension("import");
    let mut steps = Vec::new();
    package.add_unless_present(&path, godot::import_file().into_bytes(), |present| {
        let present = String::from_utf8_lossy(present);
        let missing = needed.iter().filter(|setting| !setting.is_in(&present));
        steps.extend(missing.map(|setting| setting.instruction()));
        true
    });
    if !steps.is_empty() {
        package.note(format!(
            "Godot's settings in {} distort the export; delete that file and export again, or in \
             Godot's Import dock {}",
            path.file_name().unwrap_or_default().display(),
            steps.join(", and ")
        ));
    }
}
