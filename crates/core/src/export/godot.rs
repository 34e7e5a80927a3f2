//! Puts an asset, or a whole scene, into a Godot project, as scenes that Blastlab's add-on plays.

use std::path::{Path, PathBuf};

use glam::DMat3;

use super::{Package, game, godot_files, receipt::Receipt, scene::CaseScene};
use crate::{
    diagnostic::FileError,
    disk::{DecodedText, OutputOwner},
    formats::{
        gltf::{
            self,
            extras::{to_precise_y_up, turn_to_y_up},
        },
        godot::{self, ImportSetting, PROJECT_FILE, SceneInstance},
        scene::portable_name,
    },
    study::Case,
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

    /// `objects` are those of `case`.
    pub fn package(
        &self,
        case: &Case,
        objects: &[CaseScene<'_>],
        owner: OutputOwner,
    ) -> Result<Package, FileError> {
        let mut package = Package::new(objects[0].scene.asset, owner);
        if case.scenario.is_scene() {
            self.add_level(&mut package, case, objects)?;
        } else {
            self.add_destructible(&mut package, &objects[0])?;
        }
        package.folder = Some(self.root.join(EXPORT_FOLDER));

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

    fn path_of(&self, name: &str, extension: &str) -> PathBuf {
        self.root.join(EXPORT_FOLDER).join(format!("{name}.{extension}"))
    }

    /// Adds the files of each object, once for all its copies, and a scene that places them.
    fn add_level(
        &self,
        package: &mut Package,
        case: &Case,
        objects: &[CaseScene<'_>],
    ) -> Result<(), FileError> {
        let mut instances: Vec<SceneInstance> = Vec::new();
        for (index, (built, object)) in objects.iter().zip(&case.scenario.objects).enumerate() {
            let is_original = |earlier: &usize| {
                let other = &case.scenario.objects[*earlier];
                std::ptr::eq(objects[*earlier].scene.asset, built.scene.asset)
                    && other.family == object.family
                    && other.is_fixed == object.is_fixed
            };
            let resource = match (0..index).find(is_original) {
                Some(original) => instances[original].resource.clone(),
                None if object.is_fixed || object.is_vehicle() => {
                    self.add_scenery(package, built)?
                }
                None => self.add_destructible(package, built)?,
            };
            if object.is_vehicle() {
                package.note("The runtime has no vehicles, so a fixed model stands in for each");
            } else if object.speed() > 0.0 {
                package.note("Objects start at rest in Godot; it is up to the game to move them");
            }

            // A model has the origin of its source mesh, and a place is that of the middle of its base.
            let pose = object.placement.pose();
            instances.push(SceneInstance {
                name: object.title(),
                resource,
                basis: DMat3::from_quat(turn_to_y_up(pose.rotation).as_dquat().normalize()),
                origin: to_precise_y_up(pose.to_world(-built.scene.base)),
            });
        }

        let name = portable_name(&case.name, "scene");
        let level = godot::level_scene(&name, &instances);
        package.add_sealed(&self.path_of(&name, "tscn"), level.into_bytes());
        Ok(())
    }

    /// Returns the `res://` path of the object's scene.
    fn add_destructible(
        &self,
        package: &mut Package,
        built: &CaseScene<'_>,
    ) -> Result<String, FileError> {
        let name = &built.scene.name;
        let asset = resource_of(name, "blastlab");
        let scene = godot::destructible_scene(name, &asset, &resource_of(name, "glb"));
        // Users add children and settings to the scene, and Godot saves it in its own way.
        package.add_unless_present(&self.path_of(name, "tscn"), scene.into_bytes(), |present| {
            godot::refers_to(&String::from_utf8_lossy(present), &asset)
        });
        game::add_to(package, built, &self.path_of(name, "blastlab"))?;
        let needed = [ImportSetting::NoLevelsOfDetail];
        godot_files::add_import_settings(package, &self.path_of(name, "glb"), &needed, None);
        Ok(resource_of(name, "tscn"))
    }

    /// Returns the `res://` path of the object's model.
    fn add_scenery(
        &self,
        package: &mut Package,
        built: &CaseScene<'_>,
    ) -> Result<String, FileError> {
        let path = self.path_of(&built.scene.name, "glb");
        let model =
            gltf::encode_scenery(&built.scene, &Receipt::in_file(&path, package.owner).text);
        package.add_sealed(&path, model.map_err(|error| error.at(&path))?);
        Ok(resource_of(&built.scene.name, "glb"))
    }
}

fn resource_of(name: &str, extension: &str) -> String {
    format!("res://{EXPORT_FOLDER}/{name}.{extension}")
}
