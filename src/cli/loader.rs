//! Reads a scenario with its project, makes the command line's changes to them, and checks that they can run.

use std::{
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError, nearest_name},
    disk::ProjectFolder,
    document::{AssetSource, Link, LinkedContent, Scenario, SceneObject},
    formats::Content,
    material::{Library, Material, RuleSet},
    project::{
        GeometryStore, Opened, Project, files_of, open, open_as, open_geometry,
        variants::{Outdated, outdated_in},
    },
    report::mesh_remarks,
    study::Case,
};

use super::{
    output::{tell, warn_about},
    overrides::Override,
};

pub(super) const SEEDS_CHANGE_NOTHING: &str =
    "The asset is fractured already, so seeds change nothing";

// The flags that change a scenario or its library for one command. (Clap would show a doc comment here
// as the help of each command that has these flags.)
#[derive(clap::Args, Default)]
pub(super) struct CaseChanges {
    /// Take the materials from this library instead of the project's
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// In a scene, the object that the command is about, in place of the first
    #[arg(long, value_name = "NAME")]
    object: Option<String>,
    /// Make every part of this material
    #[arg(long, value_name = "NAME")]
    material: Option<String>,
    /// Override a material property (health, force_divider, min_damage_threshold,
    /// max_damage_threshold, stress_linear_factor, stress_angular_factor) or
    /// stress_solver_iterations, rules, duration, seed, the speed in km/h of crashes and
    /// moving vehicles, or a vehicle's body (crumpling, fracturing)
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<Override>,
    /// True if each of the library's materials is going to take the place of the scenario's own.
    #[arg(skip)]
    tries_every_material: bool,
}

impl CaseChanges {
    /// True if a flag gives parts or materials other values than the files do.
    pub fn overrides_materials(&self) -> bool {
        self.material.is_some()
            || self.set.iter().any(|change| matches!(change, Override::Property(..)))
    }

    pub fn for_every_material(library: Option<PathBuf>) -> Self {
        Self { library, tries_every_material: true, ..Self::default() }
    }
}

/// A case that is ready to run, with the files that it came from.
pub(super) struct LoadedCase {
    /// The case with the command line's changes.
    pub case: Case,
    pub project: Arc<Project>,
    /// The scenario as it was read.
    pub scenario: Opened<Scenario>,
    /// The library as it was read.
    pub library: Arc<Opened<Library>>,
    /// The name of each variant on the asset that is out of date, and why it is.
    pub outdated: Vec<(String, Outdated)>,
}

impl LoadedCase {
    pub fn warn_of_outdated(&self) {
        let remarks = self.outdated.iter().map(|(name, cause)| cause.remark(name));
        warn_about(&self.scenario.path, remarks);
    }
}

/// Remembers what it has read, so that scenarios which share a project or a mesh read it only once.
#[derive(Default)]
pub(super) struct CaseLoader {
    /// Every file that the loaded cases need. No output may replace one of them.
    pub files: Vec<PathBuf>,
    /// True if the command is about a scene's first vehicle, and not about its first object.
    pub prefers_vehicles: bool,
    /// The key is the configuration's path. `None` is for the stand-in project of files outside any.
    projects: HashMap<Option<PathBuf>, Arc<Project>>,
    /// The key is the path of `--library`, or else of the project's configuration.
    libraries: HashMap<PathBuf, Arc<Opened<Library>>>,
    geometry: GeometryStore,
}

impl CaseLoader {
    pub fn load(&mut self, path: &Path, changes: &CaseChanges) -> Result<LoadedCase, FileError> {
        self.files.push(path.to_owned());
        let scenario = open(path)?.with_links(&mut self.geometry).narrow()?;
        self.case_of(scenario, changes)
    }

    /// Like [`Self::load`], but also takes a fractured asset, which gets the material of a plain wall.
    pub fn load_scenario_or_asset(
        &mut self,
        path: &Path,
        changes: &CaseChanges,
    ) -> Result<LoadedCase, FileError> {
        self.files.push(path.to_owned());
        let opened = open(path)?;
        if !matches!(opened.content, Content::AssetFile(_) | Content::Link(_)) {
            let scenario = opened.with_links(&mut self.geometry).narrow()?;
            return self.case_of(scenario, changes);
        }

        let file = open_geometry(path)?;
        if matches!(file.target(), Ok(LinkedContent::Mesh(_))) {
            let cause = "This mesh is not fractured yet; give it to `blastlab fracture` first";
            return Err(FileError::new(path, cause));
        }
        let project = self.project_around(path)?;
        let library = self.library_for(path, &project, changes)?;
        let scenario = Scenario::of_asset(AssetSource::File { file }, 1, &library.content);
        self.case_of(opened.with_content(scenario), changes)
    }

    /// The project round `path` and its library, for a command that uses all of the materials.
    pub fn load_project(
        &mut self,
        path: &Path,
        changes: &CaseChanges,
    ) -> Result<(Arc<Project>, Arc<Opened<Library>>), FileError> {
        let project = self.project_around(path)?;
        let library = self.library_for(path, &project, changes)?;
        self.files.extend(project.configuration_files());
        let configuration = &project.configuration.content;
        project.configuration.refuse(configuration.flaws())?;
        if library.content.materials.is_empty() {
            return Err(FileError::new(&library.path, "The library has no materials"));
        }
        check_materials(&library, |_| true, configuration.rules, changes)?;
        Ok((project, library))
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
        scenario_path: &Path,
        project: &Project,
        changes: &CaseChanges,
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
            tell(Diagnostic::note(FileError::new(scenario_path, note)));
        }
        self.files.extend(files_of(&library.path));
        self.files.extend(library.content.interior_images().map(Path::to_owned));
        self.libraries.insert(key.clone(), library.clone());
        Ok(library)
    }

    fn case_of(
        &mut self,
        opened: Opened<Scenario>,
        changes: &CaseChanges,
    ) -> Result<LoadedCase, FileError> {
        let path = &opened.path;
        warn_of_scenario_files(&opened);
        let project = self.project_around(path)?;
        let stored_library = self.library_for(path, &project, changes)?;
        self.files.extend(project.configuration_files());
        self.files.extend(opened.content.links().flat_map(Link::files).map(Path::to_owned));

        let mut scenario = opened.content.clone();
        let mut library = Opened::clone(&stored_library);
        let mut configuration = project.configuration.content.clone();
        if let Some(title) = &changes.object {
            let Some(index) = scenario.object_titled(title) else {
                return Err(FileError::new(path, scenario.no_such_object(title)));
            };
            scenario.activate(index);
        } else if self.prefers_vehicles
            && let Some(index) = scenario.objects.iter().position(SceneObject::is_vehicle)
        {
            scenario.activate(index);
        }
        if let Some(name) = &changes.material {
            scenario.assign(material_named(&library.content, name, &library.path)?);
        }
        let sets_the_seed = changes.set.iter().any(|change| matches!(change, Override::Seed(_)));
        if sets_the_seed && opened.content.is_prefractured() {
            warn_about(path, [SEEDS_CHANGE_NOTHING]);
        }
        for change in &changes.set {
            change
                .apply(&mut scenario, &mut library.content, &mut configuration)
                .map_err(|error| FileError::new(path, error.to_string()))?;
        }

        // Variants are compared with the stored library, as a value of `--set` is no change to their parents.
        let stored = stored_library.content.clone().into();
        let mut case = Case { name: file_stem(path), scenario, library: stored, configuration };
        let mut outdated = Vec::new();
        for (position, cause) in outdated_in(&case, &project.root()) {
            outdated.push((case.library.materials[position].name.clone(), cause));
        }
        case.library = library.content.clone().into();

        check_case(&case, &opened, &project, &library, changes)?;
        let used = case.scenario.materials_in(&case.library);
        check_materials(&library, |position| used.contains(&position), case.rules(), changes)?;
        Ok(LoadedCase { case, project, scenario: opened, library: stored_library, outdated })
    }
}

pub(super) fn file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// If the library has no such material, the error names the file `path` and suggests another name.
pub(super) fn material_named<'a>(
    library: &'a Library,
    name: &str,
    path: &Path,
) -> Result<&'a Material, FileError> {
    if let Some(material) = library.by_name(name) {
        return Ok(material);
    }
    let names = library.materials.iter().map(|material| material.name.as_str());
    let hint = match nearest_name(name, names) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None => "`blastlab info` lists the library's materials".to_owned(),
    };
    Err(FileError::new(path, format!("There is no material {name:?}; {hint}")))
}

/// Prints the warnings of the scenario's own file, and of the meshes and vehicles that it links to.
fn warn_of_scenario_files(opened: &Opened<Scenario>) {
    for diagnostic in &opened.diagnostics {
        tell(diagnostic.tolerated());
    }
    for index in opened.content.distinct_objects() {
        let source = &opened.content.objects[index].family.asset;
        if let Some(asset) = source.mesh_asset()
            && let Ok(mesh) = asset.mesh()
        {
            warn_about(&opened.path, mesh_remarks(mesh, &asset.import));
        }
        if let Some(vehicle) = source.jbeam_vehicle() {
            warn_about(&opened.path, &vehicle.remarks);
        }
    }
}

/// Refuses a configuration or a scenario that cannot be run, at the line in its file, and prints the
/// project's warnings.
fn check_case(
    case: &Case,
    scenario_file: &Opened<Scenario>,
    project: &Project,
    library: &Opened<Library>,
    changes: &CaseChanges,
) -> Result<(), FileError> {
    project.configuration.refuse(case.configuration.flaws())?;
    scenario_file.refuse(case.scenario.flaws())?;
    scenario_file.refuse(case.scenario.missing_weapons(case.configuration.weapons()))?;
    let mut missing = case.scenario.missing_materials(&case.library);
    for flaw in &mut missing {
        flaw.message += "; choose one with --material";
    }
    // Materials that are going to be replaced need not exist.
    if !changes.tries_every_material {
        scenario_file.refuse(missing)?;
    }

    for diagnostic in project.configuration.diagnostics.iter().chain(&library.diagnostics) {
        tell(diagnostic.tolerated());
    }
    if case.rules() == RuleSet::O3de {
        warn_about(&scenario_file.path, case.scenario.engine_warnings(&case.library));
    }
    Ok(())
}

/// Refuses a material that cannot be simulated, and warns of lesser problems. Only the positions that
/// `is_used` picks count.
fn check_materials(
    library: &Opened<Library>,
    is_used: impl Fn(usize) -> bool,
    rules: RuleSet,
    changes: &CaseChanges,
) -> Result<(), FileError> {
    let mut problems = library.content.problems();
    problems.retain(|problem| is_used(problem.index));
    let (fatal, lesser) =
        problems.into_iter().partition(|problem| problem.fault.is_refused_by(rules));

    // With `--set`, the line in the file may not hold the value that is at fault.
    let is_overridden = changes.set.iter().any(|change| matches!(change, Override::Property(..)));
    let blame_the_flag = |problem: &FileError| format!("With --set: {}", problem.cause());
    for problem in library.locate_problems(lesser) {
        if is_overridden {
            tell(Diagnostic::warning(blame_the_flag(&problem)));
        } else {
            tell(Diagnostic::warning(problem));
        }
    }
    match library.locate_problems(fatal).into_iter().next() {
        Some(problem) if is_overridden => {
            Err(FileError::new(problem.path(), blame_the_flag(&problem)))
        }
        Some(problem) => Err(problem),
        None => Ok(()),
    }
}
