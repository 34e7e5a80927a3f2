//! Puts an asset into a Godot project, as a scene that Blastlab's add-on plays.

use std::path::{Path, PathBuf};

use super::{Package, game, godot_files, scene::CaseScene};
use crate::{
    diagnostic::FileError,
    disk::{DecodedText, OutputOwner},
    formats::godot::{self, ImportSetting, PROJECT_FILE},
};

/// Where exports go, relative to the project's root.
const EXPORT_FOLDER: &str = "destructibles";
const ADD_ON_FOLDER: &str = "addons/blastlab";

/// The Godot project that is exported into.
pub(super) struct GodotProject {
    root: PathBuf,
    uses_jolt: bool,
}

impl GodotProject {
    pub fn open(root: &Path) -> Result<Self, FileError> {
        let file = root.join(PROJECT_FILE);
        if !file.is_file() {
            let cause =
                format!("There is no {PROJECT_FILE} here; give the folder of a Godot 4 project");
            return Err(FileError::new(root, cause));
        }
        let uses_jolt = godot::selects_jolt(&DecodedText::read(&file)?.text);
        Ok(Self { root: root.to_owned(), uses_jolt })
    }

    pub fn package(&self, built: &CaseScene<'_>, owner: OutputOwner) -> Result<Package, FileError> {
        let name = &built.scene.name;
        let folder = self.root.join(EXPORT_FOLDER);
        let path_of = |extension: &str| folder.join(format!("{name}.{extension}"));
        let resource_of = |extension: &str| format!("res://{EXPORT_FOLDER}/{name}.{extension}");

        let mut package = Package::new(built.scene.asset, owner);
        let asset = resource_of("blastlab");
        let scene = godot::destructible_scene(name, &asset, &resource_of("glb"));
        // Users add children and settings to the scene, and Godot saves it in its own way.
        package.add_unless_present(&path_of("tscn"), scene.into_bytes(), |present| {
            godot::refers_to(&String::from_utf8_lossy(present), &asset)
        });
        game::add_to(&mut package, built, &path_of("blastlab"))?;
        let needed = [ImportSetting::NoLevelsOfDetail];
        godot_files::add_import_settings(&mut package, &path_of("glb"), &needed, None);
        package.folder = Some(folder);

        if !self.root.join(ADD_ON_FOLDER).is_dir() {
            package.note(format!(
                "The scene needs Blastlab's add-on; unpack blastlab-godot.zip into the project, so \
                 that it has {ADD_ON_FOLDER}"
            ));
        }
        if !self.uses_jolt {
            package.note(
                "The add-on needs Jolt; in Godot's Project Settings, set Physics > 3D > Physics \
                 Engine to Jolt Physics",
            );
        }
        Ok(package)
    }
}
