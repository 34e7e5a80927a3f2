//! Blastlab's own files: RON that names its kind and format version.
//!
//! Files are always written in the newest version. [`migration`] brings older ones up to date as they
//! are read, so nothing else needs to know about them.

mod header;
pub(super) mod migration;
mod objects;
mod syntax;

pub(crate) use header::{claimed_kind, newer_version};

use std::path::Path;

use blastlab_runtime::DebrisBudget;
use serde::{Deserialize, Serialize};

use self::{
    header::{VERSION, read_kind, unknown_kind},
    objects::ObjectEntry,
    syntax::{read, write},
};
use super::{
    Content, FileKind,
    link_paths::{make_absolute, make_relative},
    locate::line_of,
};
use crate::{
    diagnostic::FileError,
    document::{
        AssetFile, AssetSource, Configuration, Expectation, Family, Force, Link, MeshAsset,
        Scenario, Target, Targets, Weapon,
    },
    material::{Library, Material, Origin, RuleSet},
    sections::SeverityBands,
};

/// A document that has a RON form.
pub trait Native: FileKind {
    /// The text of the document's file. Paths in the text are relative to that file, which is at `path`.
    fn to_ron(&self, path: &Path) -> Result<String, ron::Error>;
}

/// Reads whichever kind of document `text` says that it is.
pub(crate) fn parse(path: &Path, text: &str) -> Result<Content, FileError> {
    match read_kind(path, text)?.as_str() {
        Library::KIND => Ok(parse_library(path, text)?.into()),
        Configuration::KIND => Ok(parse_configuration(path, text)?.into()),
        Scenario::KIND => Ok(parse_scenario(path, text)?.into()),
        AssetFile::KIND => Ok(parse_asset(path, text)?.into()),
        other => Err(unknown_kind(path, text, other)),
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LibraryFile {
    kind: String,
    version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    o3de: Option<Origin>,
    materials: Vec<Material>,
}

fn parse_library(path: &Path, text: &str) -> Result<Library, FileError> {
    let mut file: LibraryFile = read(path, text)?;
    for image in file.materials.iter_mut().filter_map(Material::image_mut) {
        make_absolute(image, path);
    }
    Ok(Library { materials: file.materials, origin: file.o3de })
}

impl Native for Library {
    fn to_ron(&self, path: &Path) -> Result<String, ron::Error> {
        let Self { mut materials, origin } = self.clone();
        for image in materials.iter_mut().filter_map(Material::image_mut) {
            make_relative(image, path);
        }
        write(&LibraryFile {
            kind: Self::KIND.to_owned(),
            version: VERSION,
            o3de: origin,
            materials,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigurationFile {
    kind: String,
    version: u32,
    library: String,
    #[serde(default = "default_iterations")]
    stress_solver_iterations: u32,
    #[serde(default)]
    rules: RuleSet,
    #[serde(default)]
    severity_bands: SeverityBands,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weapons: Option<Vec<Weapon>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    targets: Vec<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    test_assets: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    o3de: Option<Origin>,
}

fn default_iterations() -> u32 {
    Configuration::default().stress_solver_iterations
}

fn parse_configuration(path: &Path, text: &str) -> Result<Configuration, FileError> {
    let file: ConfigurationFile = read(path, text)?;
    Ok(Configuration {
        library: file.library,
        stress_solver_iterations: file.stress_solver_iterations,
        rules: file.rules,
        severity_bands: file.severity_bands,
        weapons: file.weapons,
        targets: Targets { list: file.targets, test_assets: file.test_assets },
        origin: file.o3de,
    })
}

impl Native for Configuration {
    fn to_ron(&self, _: &Path) -> Result<String, ron::Error> {
        let Self {
            library,
            stress_solver_iterations,
            rules,
            severity_bands,
            weapons,
            targets,
            origin,
        } = self.clone();
        write(&ConfigurationFile {
            kind: Self::KIND.to_owned(),
            version: VERSION,
            library,
            stress_solver_iterations,
            rules,
            severity_bands,
            weapons,
            targets: targets.list,
            test_assets: targets.test_assets,
            o3de: origin,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ScenarioFile {
    kind: String,
    version: u32,
    #[serde(default)]
    description: String,
    duration: f64,
    #[serde(default)]
    seed: u64,
    #[serde(default = "default_self_weight")]
    self_weight: bool,
    #[serde(default, skip_serializing_if = "DebrisBudget::is_off")]
    debris: DebrisBudget,
    /// Only read. See [`migration::update_import`].
    #[serde(default, skip_serializing)]
    plain_mesh: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    family: Option<Family>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    objects: Vec<ObjectEntry>,
    #[serde(default)]
    forces: Vec<Force>,
    #[serde(default)]
    expectations: Vec<Expectation>,
}

fn default_self_weight() -> bool {
    true
}

fn parse_scenario(path: &Path, text: &str) -> Result<Scenario, FileError> {
    let file: ScenarioFile = read(path, text)?;
    let objects = objects::read(file.family, file.objects).map_err(|flaw| {
        let error = FileError::new(path, flaw.message);
        match line_of(text, &flaw.path) {
            Some(line) => error.on_line(line),
            None => error,
        }
    })?;
    let mut scenario = Scenario {
        description: file.description,
        duration: file.duration,
        seed: file.seed,
        self_weight: file.self_weight,
        debris: file.debris,
        objects,
        active: Default::default(),
        forces: file.forces,
        expectations: file.expectations,
    };
    for family in scenario.families_mut() {
        if let AssetSource::Mesh(mesh) = &mut family.asset {
            migration::update_import(&mut mesh.import, file.version, file.plain_mesh);
        }
    }
    for linked in scenario.links_mut().flat_map(Link::paths_mut) {
        make_absolute(linked, path);
    }
    Ok(scenario)
}

impl Native for Scenario {
    fn to_ron(&self, path: &Path) -> Result<String, ron::Error> {
        let mut scenario = self.clone();
        for linked in scenario.links_mut().flat_map(Link::paths_mut) {
            make_relative(linked, path);
        }
        let (family, objects) = if scenario.has_short_form() {
            (Some(scenario.family().clone()), Vec::new())
        } else {
            (None, objects::entries_of(&scenario.objects))
        };
        write(&ScenarioFile {
            kind: Self::KIND.to_owned(),
            version: VERSION,
            description: scenario.description,
            duration: scenario.duration,
            seed: scenario.seed,
            self_weight: scenario.self_weight,
            debris: scenario.debris,
            plain_mesh: false,
            family,
            objects,
            forces: scenario.forces,
            expectations: scenario.expectations,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MeshAssetFile {
    kind: String,
    version: u32,
    #[serde(default)]
    seed: u64,
    mesh: MeshAsset,
}

fn parse_asset(path: &Path, text: &str) -> Result<AssetFile, FileError> {
    let MeshAssetFile { version, seed, mut mesh, .. } = read(path, text)?;
    migration::update_import(&mut mesh.import, version, false);
    for linked in mesh.file.paths_mut() {
        make_absolute(linked, path);
    }
    Ok(AssetFile { mesh, seed })
}

impl Native for AssetFile {
    fn to_ron(&self, path: &Path) -> Result<String, ron::Error> {
        let Self { mut mesh, seed } = self.clone();
        for linked in mesh.file.paths_mut() {
            make_relative(linked, path);
        }
        write(&MeshAssetFile { kind: Self::KIND.to_owned(), version: VERSION, seed, mesh })
    }
}

/// The settings of an O3DE project for which the engine's configuration has no place.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SettingsFile {
    kind: String,
    version: u32,
    rules: RuleSet,
    #[serde(default)]
    severity_bands: SeverityBands,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weapons: Option<Vec<Weapon>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    targets: Vec<Target>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    test_assets: Vec<String>,
}

/// Reads the settings file of an O3DE project into its `configuration`.
pub(crate) fn read_settings(
    path: &Path,
    text: &str,
    configuration: &mut Configuration,
) -> Result<(), FileError> {
    read_kind(path, text)?;
    let file: SettingsFile = read(path, text)?;
    configuration.rules = file.rules;
    configuration.severity_bands = file.severity_bands;
    configuration.weapons = file.weapons;
    configuration.targets = Targets { list: file.targets, test_assets: file.test_assets };
    Ok(())
}

/// The text of the settings file of an O3DE project.
pub(crate) fn settings_text(configuration: &Configuration) -> Result<String, ron::Error> {
    let Configuration { rules, severity_bands, weapons, targets, .. } = configuration.clone();
    write(&SettingsFile {
        kind: "settings".to_owned(),
        version: VERSION,
        rules,
        severity_bands,
        weapons,
        targets: targets.list,
        test_assets: targets.test_assets,
    })
}
