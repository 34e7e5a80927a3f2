use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use super::{FileError, Opened, ProjectFolder, Savable, native::Native, write_atomically};
use crate::{
    material::{Library, Material, MaterialId, RuleSet},
    project::{BodyKind, Configuration, Scenario, Weapon},
};

const LIBRARY: &str = include_str!("../../libraries/starter.ron");
const SCENARIOS: &[(&str, &str)] = &[
    ("wall", include_str!("../../assets/scenarios/wall.ron")),
    ("tower", include_str!("../../assets/scenarios/tower.ron")),
    ("bridge", include_str!("../../assets/scenarios/bridge.ron")),
    ("house", include_str!("../../assets/scenarios/house.ron")),
    ("cover", include_str!("../../assets/scenarios/cover.ron")),
    ("car-front", include_str!("../../assets/scenarios/car-front.ron")),
    ("car-front-left", include_str!("../../assets/scenarios/car-front-left.ron")),
    ("car-front-right", include_str!("../../assets/scenarios/car-front-right.ron")),
    ("car-side-left", include_str!("../../assets/scenarios/car-side-left.ron")),
    ("car-rear", include_str!("../../assets/scenarios/car-rear.ron")),
    ("car-roof", include_str!("../../assets/scenarios/car-roof.ron")),
];
/// The same materials, with values for the engine's rules.
const ENGINE_LIBRARY: &str = include_str!("../../libraries/starter-o3de.ron");
/// In place of the samples whose wind, impact or weight does too little or too much there.
const ENGINE_SCENARIOS: &[(&str, &str)] = &[
    ("wall", include_str!("../../assets/o3de/scenarios/wall.ron")),
    ("tower", include_str!("../../assets/o3de/scenarios/tower.ron")),
    ("bridge", include_str!("../../assets/o3de/scenarios/bridge.ron")),
    ("house", include_str!("../../assets/o3de/scenarios/house.ron")),
    ("car-front", include_str!("../../assets/o3de/scenarios/car-front.ron")),
    ("car-front-left", include_str!("../../assets/o3de/scenarios/car-front-left.ron")),
];

/// What a new project has besides its configuration and the starter library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    WithSamples,
    Empty,
}

/// The sample project, which is part of the program.
pub(crate) struct Samples;

impl Samples {
    /// The scenario that is shown first.
    #[cfg(any(feature = "gui", test))]
    pub const FIRST: &str = SCENARIOS[0].0;

    /// A scenario with a vehicle.
    #[cfg(any(feature = "gui", test))]
    pub const VEHICLE: &str = "car-front";

    pub fn library() -> Result<Opened<Library>, FileError> {
        Opened::parse(Path::new("built-in starter library"), LIBRARY.to_owned())?.narrow()
    }

    /// The building materials of the starter library. They have ids of their own, as a project's
    /// copies may have been changed.
    pub fn presets() -> &'static [Material] {
        static PRESETS: LazyLock<Vec<Material>> = LazyLock::new(|| {
            let materials = Samples::library().map(|it| it.content.materials).unwrap_or_default();
            let preset = |it: Material| Material {
                id: MaterialId::from_name(&format!("preset {}", it.name)),
                ..it
            };
            materials.into_iter().filter(|it| it.density.is_some()).map(preset).collect()
        });
        &PRESETS
    }

    #[cfg(any(feature = "gui", test))]
    pub fn scenario_names() -> impl Iterator<Item = &'static str> {
        SCENARIOS.iter().map(|&(name, _)| name)
    }

    #[cfg(any(feature = "gui", test))]
    pub fn scenario(name: &str) -> Result<Opened<Scenario>, FileError> {
        let path = Path::new(name);
        let found = SCENARIOS.iter().find(|&&(sample, _)| sample == name);
        let (_, text) = found.ok_or_else(|| FileError::new(path, "There is no such sample"))?;
        Opened::parse(path, (*text).to_owned())?.narrow()
    }

    /// Writes a project for `rules`. Nothing is written if any of its files exists,
    /// or any of those that the caller is about to add.
    pub fn write_project(
        project: &ProjectFolder,
        (start, rules): (Start, RuleSet),
        to_follow: &[&PathBuf],
    ) -> Result<(), FileError> {
        let weapons = Some(Weapon::standard().to_vec());
        let configuration = Configuration { weapons, rules, ..Configuration::default() };
        let (library, replacements) = match rules {
            RuleSet::Documented => (LIBRARY, &[][..]),
            RuleSet::O3de => (ENGINE_LIBRARY, ENGINE_SCENARIOS),
        };
        let mut files = vec![(project.resolve(&configuration.library), library.to_owned())];
        let scenarios =
            SCENARIOS.iter().chain(replacements).filter(|_| start == Start::WithSamples);
        for (name, text) in BTreeMap::from_iter(scenarios.copied()) {
            let path = project.scenario_path(name);
            let text =
                if rules == RuleSet::O3de { fracturing(&path, text)? } else { text.to_owned() };
            files.push((path, text));
        }

        let configuration_path = project.configuration_path();
        let own = std::iter::once(&configuration_path).chain(files.iter().map(|file| &file.0));
        let mut paths = own.chain(to_follow.iter().copied());
        if let Some(taken) = paths.find(|path| fs::symlink_metadata(path).is_ok()) {
            return Err(FileError::new(taken, "This file exists already; choose another folder"));
        }
        let scenario_folder = project.scenario_folder();
        let folders = files.iter().flat_map(|(path, _)| path.ancestors().skip(1));
        let folders = folders.chain([scenario_folder.as_path()]);
        let new_folders: BTreeSet<&Path> = folders.filter(|it| !it.exists()).collect();
        let write = || {
            for (path, text) in &files {
                super::make_folder(path.parent().unwrap_or(project.root()))?;
                write_atomically(path, text.as_bytes())?;
            }
            super::make_folder(&scenario_folder)?;
            // Last, so that a folder is not a project until it is complete.
            configuration.save(&configuration_path)
        };
        // None of these was there before, and what is left would block the next try.
        write().inspect_err(|_| {
            files.iter().for_each(|(path, _)| _ = fs::remove_file(path));
            new_folders.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
        })
    }
}

/// The text of a sample with the one kind of body that the engine has.
fn fracturing(path: &Path, text: &str) -> Result<String, FileError> {
    let mut scenario: Scenario = Opened::parse(path, text.to_owned())?.narrow()?.content;
    scenario.family.body = BodyKind::Fracturing;
    scenario.to_ron(path).map_err(|error| FileError::new(path, error.to_string()))
}
