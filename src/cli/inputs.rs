//! Reads a scenario with its project, and makes the command line's changes to them.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
};

use super::{output::complain, overrides::Override};
use crate::{
    formats::{
        Content, FileError, GeometryStore, Opened, ProjectFolder, Samples, files_of, nearest_name,
        open, open_as, open_geometry,
    },
    material::{Library, Material},
    project::{AssetSource, Configuration, MaterialRef, RuleSet, Scenario, Target},
    report::mesh_remarks,
    study::Case,
};

pub(super) const FIXED_CHUNKS: &str = "The asset is fractured already, so seeds change nothing";

#[derive(clap::Args, Default)]
pub(super) struct Changes {
    /// Take the materials from this library instead of the project's
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// Make every part of this material
    #[arg(long, value_name = "NAME")]
    material: Option<String>,
    /// Override a material property (health, force_divider, min_damage_threshold,
    /// max_damage_threshold, stress_linear_factor, stress_angular_factor) or
    /// stress_solver_iterations, rules, duration, seed, the speed of crashes in km/h, or a
    /// vehicle's body (crumpling, fracturing)
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<Override>,
    /// Whether each of the library's materials is to take the place of the scenario's own.
    #[arg(skip)]
    tries_every_material: bool,
}

impl Changes {
    pub fn for_every_material(library: Option<PathBuf>) -> Self {
        Self { library, tries_every_material: true, ..Self::default() }
    }
}

/// What has been read so far, so that scenarios which share a library or a mesh read it once.
#[derive(Default)]
pub(super) struct Inputs {
    pub files: Vec<PathBuf>,
    libraries: HashMap<PathBuf, Opened<Library>>,
    geometry: GeometryStore,
}

impl Inputs {
    fn library(
        &mut self,
        path: &Path,
        read: impl FnOnce() -> Result<Opened<Library>, FileError>,
    ) -> Result<Opened<Library>, FileError> {
        Ok(match self.libraries.entry(path.to_owned()) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => place.insert(read()?).clone(),
        })
    }
}

pub(super) fn prepare(
    path: &Path,
    arguments: &Changes,
    inputs: &mut Inputs,
) -> Result<Case, FileError> {
    complete(open_as(path)?, arguments, inputs)
}

/// Like [`prepare`], but a fractured asset will do too. It is made of what a plain wall is.
pub(super) fn prepare_any(
    path: &Path,
    arguments: &Changes,
    inputs: &mut Inputs,
) -> Result<Case, FileError> {
    let opened = open(path)?;
    if !matches!(opened.content, Content::AssetFile(_) | Content::Link(_)) {
        return complete(opened.narrow()?, arguments, inputs);
    }
    let file = open_geometry(path)?;
    if matches!(file.target(), Ok(Target::Mesh(_))) {
        let cause = "This mesh is not fractured yet; give it to `blastlab fracture` first";
        return Err(FileError::new(path, cause));
    }
    let library = library_for(path, project_of(path)?.as_ref(), arguments, inputs)?;
    let scenario = Scenario::of_asset(AssetSource::File { file }, 1, &library.content);
    complete(opened.with_content(scenario), arguments, inputs)
}

type Project = (Opened<Configuration>, ProjectFolder);

fn project_of(path: &Path) -> Result<Option<Project>, FileError> {
    let with_configuration =
        |folder: ProjectFolder| Ok((open_as(&folder.configuration_path())?, folder));
    ProjectFolder::containing(path).map(with_configuration).transpose()
}

fn library_for(
    path: &Path,
    project: Option<&Project>,
    arguments: &Changes,
    inputs: &mut Inputs,
) -> Result<Opened<Library>, FileError> {
    match (&arguments.library, project) {
        (Some(path), _) => inputs.library(path, || open_as(path)),
        (None, Some((configuration, folder))) => {
            inputs.library(&configuration.path, || configuration.open_library(folder))
        }
        (None, None) => inputs.library(path, || {
            let note = "It is in no project, so the built-in starter library is used";
            complain("note", &FileError::new(path, note));
            Samples::library()
        }),
    }
}

fn complete(
    mut scenario: Opened<Scenario>,
    arguments: &Changes,
    inputs: &mut Inputs,
) -> Result<Case, FileError> {
    let path = &scenario.path.clone();
    scenario.content.family.asset.link_mut().into_iter().for_each(|it| inputs.geometry.load(it));
    scenario.content.family.take_front_from_asset();
    let family = &scenario.content.family;
    let of_mesh =
        family.asset.mesh_asset().and_then(|it| Some(mesh_remarks(it.mesh().ok()?, &it.import)));
    let of_asset = of_mesh.or_else(|| Some(family.asset.authored()?.remarks.clone()));
    for remark in family.remarks().into_iter().chain(of_asset.into_iter().flatten()) {
        complain("warning", &FileError::new(path, remark));
    }
    let project = project_of(path)?;
    let mut library = library_for(path, project.as_ref(), arguments, inputs)?;

    let linked = family.asset.link().into_iter().flat_map(|link| link.files()).map(Path::to_owned);
    let of_project = project.iter().flat_map(|(it, _)| files_of(&it.path));
    inputs.files.extend(of_project.chain(files_of(&library.path)).chain(linked));

    if arguments.tries_every_material {
        let first = library.content.materials.first();
        let first =
            first.ok_or_else(|| FileError::new(&library.path, "The library has no materials"))?;
        scenario
            .content
            .family
            .parts
            .iter_mut()
            .for_each(|it| it.material = MaterialRef::to(first));
    }
    if let Some(name) = &arguments.material {
        scenario.content.assign(material_named(&library.content, name, &library.path)?);
    }
    if scenario.content.family.asset.is_authored()
        && arguments.set.iter().any(|it| matches!(it, Override::Seed(_)))
    {
        complain("warning", &FileError::new(path, FIXED_CHUNKS));
    }
    let mut configuration = project.as_ref().map(|(it, _)| it.content.clone()).unwrap_or_default();
    for change in &arguments.set {
        change
            .apply(&mut scenario.content, &mut library.content, &mut configuration)
            .map_err(|cause| FileError::new(path, cause))?;
    }

    if let Some((opened, _)) = &project {
        opened.refuse(configuration.flaws())?;
    }
    scenario.refuse(scenario.content.flaws())?;
    scenario.refuse(scenario.content.missing_weapons(configuration.weapons()))?;
    let mut missing = scenario.content.missing_materials(&library.content);
    missing.iter_mut().for_each(|flaw| flaw.message += "; choose one with --material");
    scenario.refuse(missing)?;
    let of_configuration = project.iter().flat_map(|(opened, _)| &opened.doubts);
    of_configuration
        .chain(&library.doubts)
        .chain(&library.remarks)
        .for_each(|it| complain("warning", it));
    if configuration.rules == RuleSet::O3de
        && let Some(remark) = scenario.content.family.engine_remark(&library.content)
    {
        complain("warning", &FileError::new(path, remark));
    }
    let used = match arguments.tries_every_material {
        true => (0..library.content.materials.len()).collect(),
        false => scenario.content.materials_in(&library.content),
    };
    check_materials_in_use(&used, &library, configuration.rules, &arguments.set)?;
    Ok(Case {
        name: name_of(path),
        scenario: scenario.content,
        library: library.content.into(),
        configuration,
    })
}

pub(super) fn name_of(scenario: &Path) -> String {
    scenario.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// An error names `path`.
pub(super) fn material_named<'a>(
    library: &'a Library,
    name: &str,
    path: &Path,
) -> Result<&'a Material, FileError> {
    library.by_name(name).ok_or_else(|| {
        let names = library.materials.iter().map(|material| material.name.as_str());
        let remedy = match nearest_name(name, names) {
            Some(nearest) => format!("did you mean {nearest:?}?"),
            None => "`blastlab info` lists the library's materials".to_owned(),
        };
        FileError::new(path, format!("There is no material {name:?}; {remedy}"))
    })
}

/// Refuses materials that cannot be simulated, and warns of the other problems of those in use.
fn check_materials_in_use(
    used: &[usize],
    library: &Opened<Library>,
    rules: RuleSet,
    overrides: &[Override],
) -> Result<(), FileError> {
    let (fatal, lesser) = (library.content.problems().into_iter())
        .filter(|problem| used.contains(&problem.index))
        .partition(|problem| problem.fault.is_refused_by(rules));
    let is_overridden = overrides.iter().any(|change| matches!(change, Override::Property(..)));
    for problem in library.locate_problems(lesser) {
        if is_overridden {
            complain("warning", &format!("With --set: {}", problem.cause()));
        } else {
            complain("warning", &problem);
        }
    }
    match library.locate_problems(fatal).into_iter().next() {
        Some(problem) if is_overridden => {
            Err(FileError::new(problem.path(), format!("With --set: {}", problem.cause())))
        }
        first => first.map_or(Ok(()), Err),
    }
}
