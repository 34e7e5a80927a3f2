//! Adds the files that Godot needs beside a model to import and play it as it was exported.
//!
//! The files name each other by relative paths, so they can be copied into a project together.

use std::path::{Path, PathBuf};

use super::{package::Package, receipt::Receipt};
use crate::{
    disk::resolved,
    formats::{
        godot::{self, ImportSetting, PROJECT_FILE, TexturePlayerFiles},
        scene::Movers,
    },
};

/// True if the file at `path` would lie in a Godot project.
pub(super) fn is_in_project(path: &Path) -> bool {
    resolved(path).ancestors().skip(1).any(|folder| folder.join(PROJECT_FILE).is_file())
}

/// For a model with keyframes.
pub(super) fn add_for_clip(package: &mut Package, model: &Path, movers: Movers) {
    let mut needed = vec![ImportSetting::EveryTick, ImportSetting::NoOptimizer];
    if movers == Movers::Bones {
        needed.push(ImportSetting::NoLevelsOfDetail);
    }
    add_import_settings(package, model, &needed, None);
}

/// For a GLB with physics bodies. glTF cannot say that a body is frozen, and Godot passes over its
/// friction, so a script sets both during the import.
pub(super) fn add_for_bodies(package: &mut Package, model: &Path, receipt: &mut Receipt) {
    let script = beside(model, "_import.gd");
    package.add_listed(&script, godot::FREEZING_SCRIPT.into(), receipt);
    add_import_settings(package, model, &[ImportSetting::Script], Some(&name_of(&script)));
}

/// Adds the two vertex animation textures of a GLB, and the scene that plays them.
pub(super) fn add_for_textures(
    package: &mut Package,
    model: &Path,
    textures: [Vec<u8>; 2],
    receipt: &mut Receipt,
) {
    let needed = [ImportSetting::NoLevelsOfDetail, ImportSetting::NoCompression];
    add_import_settings(package, model, &needed, None);

    let [positions, rotations, shader, script] =
        ["_positions.exr", "_rotations.exr", "_player.gdshader", "_player.gd"]
            .map(|ending| beside(model, ending));
    for (path, bytes) in [&positions, &rotations].into_iter().zip(textures) {
        package.add_listed(path, bytes, receipt);
        let needed = [ImportSetting::Lossless, ImportSetting::StaysLossless];
        add_import_file(package, path, godot::DATA_TEXTURE_IMPORT.to_owned(), &needed);
    }
    package.add_listed(&shader, godot::TEXTURE_PLAYER_SHADER.into(), receipt);
    package.add_listed(&script, godot::TEXTURE_PLAYER_SCRIPT.into(), receipt);

    let files = TexturePlayerFiles {
        model: name_of(model),
        positions: name_of(&positions),
        rotations: name_of(&rotations),
        shader: name_of(&shader),
        script: name_of(&script),
    };
    let name = model.file_stem().unwrap_or_default().to_string_lossy();
    let scene = godot::texture_player_scene(&name, &files);
    package.add_unless_present(&model.with_extension("tscn"), scene.into_bytes(), |present| {
        godot::refers_to(&String::from_utf8_lossy(present), &files.positions)
    });
}

/// `script` is the name of a file beside the model that Godot is to run on the imported scene.
pub(super) fn add_import_settings(
    package: &mut Package,
    model: &Path,
    needed: &[ImportSetting],
    script: Option<&str>,
) {
    add_import_file(package, model, godot::model_import(script), needed);
}

/// Adds the `.import` file of `source`. One that is there already holds the user's own choices, so it
/// is kept, and a note names each of the `needed` settings that it lacks.
fn add_import_file(package: &mut Package, source: &Path, text: String, needed: &[ImportSetting]) {
    let path = source.with_added_extension("import");
    let mut steps = Vec::new();
    package.add_unless_present(&path, text.into_bytes(), |present| {
        let present = String::from_utf8_lossy(present);
        let missing = needed.iter().filter(|setting| !setting.is_in(&present));
        steps.extend(missing.map(|setting| setting.instruction()));
        true
    });
    if !steps.is_empty() {
        package.note(format!(
            "The settings in {} do not suit this export; delete that file and export again, or in \
             Godot's Import dock {}",
            name_of(&path),
            steps.join(", and ")
        ));
    }
}

/// The path of `model`, with `ending` in place of its dot and extension.
fn beside(model: &Path, ending: &str) -> PathBuf {
    let mut name = model.file_stem().unwrap_or_default().to_owned();
    name.push(ending);
    model.with_file_name(name)
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
