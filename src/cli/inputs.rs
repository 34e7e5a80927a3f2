//! Reads a scenario with its project, and makes the command line's changes to them.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError, nearest_name},
    disk::{ProjectFolder, files_of},
    document::{AssetSource, MaterialRef, RuleSet, Scenario, Target},
    formats::Content,
    material::{Library, Material},
    project::{
        GeometryStore, Opened, Project, open, open_as, open_geometry,
        variants::{Outdated, outdated_in},
    },
    report::mesh_remarks,
    study::Case,
};

use super::{output::tell, overrides::Override};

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

/// A scenario that is ready to run, with the files that it came from.
pub(super) struct Prepared {
    /// With the command line's changes.
    pub case: Case,
    pub project: Arc<Project>,
    /// The scenario and the library as they were read.
    pub scenario: Opened<Scenario>,
    pub library: Arc<Opened<Library>>,
    /// The names of the variants on its asset that are out of date, and why.
    pub outdated: Vec<(String, Outdated)>,
}

impl Prepared {
    pub fn warn_of_outdated(&self) {
        for (name, cause) in &self.outdated {
            tell(Diagnostic::warning(FileError::new(&self.scenario.path, cause.remark(name))));
        }
    }
}

/// What has been read so far, so that scenarios which share a project or a mesh read it once.
#[derive(Default)]
pub(super) struct Inputs {
    /// Every file that the prepared scenarios need. No output may land on one of them.
    pub files: Vec<PathBuf>,
    /// By the file of the configuration. `None` is the stand-in for files outside any project.
    projects: HashMap<Option<PathBuf>, Arc<Project>>,
    libraries: HashMap<PathBuf, Arc<Opened<Library>>>,
    geometry: GeometryStore,
}

impl Inputs {
    pub fn prepare(&mut self, path: &Path, changes: &Changes) -> Result<Prepared, FileError> {
        self.files.push(path.to_owned());
        let scenario = open(path)?.with_links(&mut self.geometry).narrow()?;
        self.complete(scenario, changes)
    }

    /// Like [`Self::prepare`], but a fractured asset will do too. It is made of what a plain wall is.
    pub fn prepare_any(&mut self, path: &Path, changes: &Changes) -> Result<Prepared, FileError> {
        self.files.push(path.to_owned());
        let opened = open(path)?;
        if !matches!(opened.content, Content::AssetFile(_) | Content::Link(_)) {
            let scenario = opened.with_links(&mut self.geometry).narrow()?;
            return self.complete(scenario, changes);
        }
        let file = open_geometry(path)?;
        if matches!(file.target(), Ok(Target::Mesh(_))) {
            let cause = "This mesh is not fractured yet; give it to `blastlab fracture` first";
            return Err(FileError::new(path, cause));
        }
        let project = self.project_around(path)?;
        let library = self.library_for(path, &project, changes)?;
        let scenario = Scenario::of_asset(AssetSource::File { file }, 1, &library.content);
        self.complete(opened.with_content(scenario), changes)
    }

    pub fn project_around(&mut self, path: &Path) -> Result<Arc<Project>, FileError> {
        let key = ProjectFolder::containing(path).map(|folder| folder.configuration_path());
        Ok(match self.projects.entry(key) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => place.insert(Project::around(path)?.into()).clone(),
        })
    }

    fn library_for(
        &mut self,
        path: &Path,
        project: &Project,
        changes: &Changes,
    ) -> Result<Arc<Opened<Library>>, FileError> {
        let key = changes.library.as_ref().unwrap_or(&project.configuration.path);
        if let Some(known) = self.libraries.get(key) {
            return Ok(known.clone());
        }
        let library = Arc::new(match &changes.library {
            Some(file) => open_as(file)?,
            None => project.library()?.clone(),
        });
        if changes.library.is_none() && project.folder.is_none() {
            let note = "It is in no project, so the built-in starter library is used";
            tell(Diagnostic::note(FileError::new(path, note)));
        }
        self.files.extend(files_of(&library.path));
        self.files.extend(library.content.interior_images().map(Path::to_owned));
        self.libraries.insert(key.clone(), library.clone());
        Ok(library)
    }

    fn complete(
        &mut self,
        opened: Opened<Scenario>,
        changes: &Changes,
    ) -> Result<Prepared, FileError> {
        let path = &opened.path;
        let warn = |remark: String| tell(Diagnostic::warning(FileError::new(path, remark)));
        let source = &opened.content.family.asset;
        for diagnostic in &opened.diagnostics {
            tell(diagnostic.tolerated());
        }
        if let Some(asset) = source.mesh_asset()
            && let Ok(mesh) = asset.mesh()
        {
            mesh_remarks(mesh, &asset.import).into_iter().for_each(warn);
        }
        if let Some(vehicle) = source.authored() {
            vehicle.remarks.iter().cloned().for_each(warn);
        }
        let project = self.project_around(path)?;
        let stored_library = self.library_for(path, &project, changes)?;
        self.files.extend(project.configuration_files());
        self.files
            .extend(source.link().into_iter().flat_map(|link| link.files()).map(Path::to_owned));

        let (mut scenario, mut library) = (opened.content.clone(), Opened::clone(&stored_library));
        let mut configuration = project.configuration.content.clone();
        if let Some(name) = &changes.material {
            scenario.assign(material_named(&library.content, name, &library.path)?);
        }
        if source.is_authored() && changes.set.iter().any(|it| matches!(it, Override::Seed(_))) {
            warn(FIXED_CHUNKS.to_owned());
        }
        for change in &changes.set {
            change
                .apply(&mut scenario, &mut library.content, &mut configuration)
                .map_err(|cause| FileError::new(path, cause))?;
        }
        // A value that `--set` overrides is no change to a variant's parent.
        let stored = stored_library.content.clone().into();
        let mut case = Case { name: name_of(path), scenario, library: stored, configuration };
        let named = |(position, cause): (usize, Outdated)| {
            (stored_library.content.materials[position].name.clone(), cause)
        };
        let outdated = outdated_in(&case, &project.root()).into_iter().map(named).collect();
        case.library = library.content.clone().into();

        if changes.tries_every_material {
            let first = library.content.materials.first();
            let first = first
                .ok_or_else(|| FileError::new(&library.path, "The library has no materials"))?;
            for part in &mut case.scenario.family.parts {
                part.material = MaterialRef::to(first);
            }
        }
        project.configuration.refuse(case.configuration.flaws())?;
        opened.refuse(case.scenario.flaws())?;
        opened.refuse(case.scenario.missing_weapons(case.configuration.weapons()))?;
        let mut missing = case.scenario.missing_materials(&case.library);
        for flaw in &mut missing {
            flaw.message += "; choose one with --material";
        }
        opened.refuse(missing)?;
        for diagnostic in project.configuration.diagnostics.iter().chain(&library.diagnostics) {
            tell(diagnostic.tolerated());
        }
        if case.rules() == RuleSet::O3de {
            case.scenario.family.engine_remarks(&case.library).into_iter().for_each(warn);
        }
        let used = match changes.tries_every_material {
            true => (0..case.library.materials.len()).collect(),
            false => case.scenario.materials_in(&case.library),
        };
        check_materials_in_use(&used, &library, case.rules(), &changes.set)?;
        Ok(Prepared { case, project, scenario: opened, library: stored_library, outdated })
    }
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
            tell(Diagnostic::warning(format!("With --set: {}", problem.cause())));
        } else {
            tell(Diagnostic::warning(problem));
        }
    }
    match library.locate_problems(fatal).into_iter().next() {
        Some(problem) if is_overridden => {
            Err(FileError::new(problem.path(), format!("With --set: {}", problem.cause())))
        }
        first => first.map_or(Ok(()), Err),
    }
}
