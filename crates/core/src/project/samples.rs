//! The sample project that is built into the program, and the files of a new project.

use std::{collections::BTreeMap, fs, path::Path, sync::LazyLock};

use super::{Opened, Permission, fingerprint};
use crate::{
    diagnostic::FileError,
    disk::{CONFIGURATION_FILE, Encoded, ProjectFolder, Transaction, undo_interrupted_save},
    document::{BodyKind, Configuration, Scenario, Weapon},
    formats::Native,
    material::{Library, Material, MaterialId, RuleSet},
};

const LIBRARY: &str = include_str!("../../../../libraries/starter.ron");
const SCENARIOS: &[(&str, &str)] = &[
    ("wall", include_str!("../../../../assets/scenarios/wall.ron")),
    ("tower", include_str!("../../../../assets/scenarios/tower.ron")),
    ("bridge", include_str!("../../../../assets/scenarios/bridge.ron")),
    ("house", include_str!("../../../../assets/scenarios/house.ron")),
    ("cover", include_str!("../../../../assets/scenarios/cover.ron")),
    ("car-front", include_str!("../../../../assets/scenarios/car-front.ron")),
    ("car-front-left", include_str!("../../../../assets/scenarios/car-front-left.ron")),
    ("car-front-right", include_str!("../../../../assets/scenarios/car-front-right.ron")),
    ("car-side-left", include_str!("../../../../assets/scenarios/car-side-left.ron")),
    ("car-rear", include_str!("../../../../assets/scenarios/car-rear.ron")),
    ("car-roof", include_str!("../../../../assets/scenarios/car-roof.ron")),
    ("street", include_str!("../../../../assets/scenarios/street.ron")),
    ("car-to-car", include_str!("../../../../assets/scenarios/car-to-car.ron")),
    ("car-through-wall", include_str!("../../../../assets/scenarios/car-through-wall.ron")),
];
/// The starter library's materials, with values for the engine's rules.
const ENGINE_LIBRARY: &str = include_str!("../../../../libraries/starter-o3de.ron");
/// Replacements for the samples whose wind, impact or weight does too little or too much under the
/// engine's rules.
const ENGINE_SCENARIOS: &[(&str, &str)] = &[
    ("wall", include_str!("../../../../assets/o3de/scenarios/wall.ron")),
    ("tower", include_str!("../../../../assets/o3de/scenarios/tower.ron")),
    ("bridge", include_str!("../../../../assets/o3de/scenarios/bridge.ron")),
    ("house", include_str!("../../../../assets/o3de/scenarios/house.ron")),
    ("car-front", include_str!("../../../../assets/o3de/scenarios/car-front.ron")),
    ("car-front-left", include_str!("../../../../assets/o3de/scenarios/car-front-left.ron")),
];

/// What a new project has besides its configuration and the starter library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProjectTemplate {
    WithSamples,
    Empty,
}

/// The sample project, which is part of the program.
pub struct Samples;

impl Samples {
    /// The scenario that is shown first.
    pub const FIRST: &str = SCENARIOS[0].0;

    /// A scenario with a vehicle.
    pub const VEHICLE: &str = "car-front";

    pub fn library() -> Result<Opened<Library>, FileError> {
        Opened::parse(Path::new("built-in starter library"), LIBRARY.to_owned())?.narrow()
    }

    /// The building materials of the starter library. Presets have ids of their own, as a project's
    /// copies may have been changed.
    pub fn presets() -> &'static [Material] {
        static PRESETS: LazyLock<Vec<Material>> = LazyLock::new(|| {
            let materials =
                Samples::library().map(|opened| opened.content.materials).unwrap_or_default();
            let preset = |material: Material| Material {
                id: MaterialId::from_name(&format!("preset {}", material.name)),
                ..material
            };
            materials
                .into_iter()
                .filter(|material| material.density.is_some())
                .map(preset)
                .collect()
        });
        &PRESETS
    }

    pub fn scenario_names() -> impl Iterator<Item = &'static str> {
        SCENARIOS.iter().map(|&(name, _)| name)
    }

    pub fn scenario(name: &str) -> Result<Opened<Scenario>, FileError> {
        let path = Path::new(name);
        let found = SCENARIOS.iter().find(|&&(sample, _)| sample == name);
        let (_, text) = found.ok_or_else(|| FileError::new(path, "There is no such sample"))?;
        Opened::parse(path, (*text).to_owned())?.narrow()
    }

    /// The files of a new project for `rules`, its configuration last.
    pub fn project_files(
        project: &ProjectFolder,
        start: ProjectTemplate,
        rules: RuleSet,
    ) -> Result<Encoded, FileError> {
        let weapons = Some(Weapon::standard().to_vec());
        let configuration = Configuration { weapons, rules, ..Configuration::default() };
        let (library, replacements) = match rules {
            RuleSet::Documented => (LIBRARY, &[][..]),
            RuleSet::O3de => (ENGINE_LIBRARY, ENGINE_SCENARIOS),
        };
        let mut files = vec![(project.resolve(&configuration.library), library.into())];
        if start == ProjectTemplate::WithSamples {
            // In the map, a replacement takes the place of the sample of the same name.
            for (name, text) in BTreeMap::from_iter(SCENARIOS.iter().chain(replacements).copied()) {
                let path = project.scenario_path(name);
                let text = match rules {
                    RuleSet::Documented => Some(text.to_owned()),
                    RuleSet::O3de => for_the_engine(&path, text)?,
                };
                files.extend(text.map(|text| (path, text.into_bytes())));
            }
        }

        let path = project.root().join(CONFIGURATION_FILE);
        let text = configuration
            .to_ron(&path)
            .map_err(|error| FileError::new(&path, error.to_string()))?;
        files.push((path, text.into_bytes()));
        Ok(Encoded { files, losses: Vec::new(), makes_folders: true })
    }
}

impl ProjectFolder {
    /// The transaction that writes the files of a new project here. It is refused if the folder is a project
    /// already or has one of the files, unless the user has asked to replace them.
    pub fn create(&self, files: Encoded, permission: Permission) -> Result<Transaction, FileError> {
        let mut transaction = Transaction::default();
        transaction.make_folder(&self.scenario_folder());
        let configuration = self.configuration_path();
        for path in std::iter::once(&configuration).chain(files.files.iter().map(|(path, _)| path))
        {
            undo_interrupted_save(path);
            if fs::symlink_metadata(path).is_ok() && !permission.replaces_anything() {
                let cause = format!("This file exists already; {}", permission.remedy());
                return Err(FileError::new(path, cause));
            }
            transaction.expect(path, fingerprint(path));
        }
        files.add_to(&mut transaction)?;
        Ok(transaction)
    }
}

/// The text of a sample with a fracturing body, which is the only kind that the engine has. `None` for
/// a scene, as nothing breaks through anything in the engine.
fn for_the_engine(path: &Path, text: &str) -> Result<Option<String>, FileError> {
    let mut scenario: Scenario = Opened::parse(path, text.to_owned())?.narrow()?.content;
    if scenario.is_scene() {
        return Ok(None);
    }
    scenario.family_mut().body = BodyKind::Fracturing;
    scenario.to_ron(path).map(Some).map_err(|error| FileError::new(path, error.to_string()))
}
