//! `blastlab check`: validates files, and the files that they need, without running anything.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError, Level},
    disk::{Listing, ProjectFolder},
    document::{Configuration, Expectation, Flaw, PathStep, Scenario, Weapon},
    formats::{self, Content},
    material::{Library, RuleSet},
    project::{self, GeometryStore, Opened, Project, outside_images_of, variants::outdated_in},
    report::{asset_remarks, counted},
    sim::{AssetCache, PlacedAsset, SetupError, falling_part},
    study::{Case, fall_text},
};

use super::output::{CommandError, ExitStatus, print, tell, warn_about, with_progress};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files, or folders in which every document is checked
    #[arg(required = true)]
    path: Vec<PathBuf>,
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let mut checker = Checker::default();
    for path in &arguments.path {
        if path.is_dir() {
            checker.check_folder(path);
        } else {
            checker.check_file(path);
        }
    }

    let files = counted(checker.checked.len(), "file");
    let mut summary = format!("Checked {files}: {}", counted(checker.problem_count, "problem"));
    if !checker.outdated.is_empty() {
        summary += &format!(", {} out of date", counted(checker.outdated.len(), "variant"));
    }
    print(&summary)?;
    Ok(checker.status)
}

/// A link can put one file into several projects, and the file is then checked in each.
#[derive(PartialEq, Eq, Hash)]
struct CheckedFile {
    path: PathBuf,
    project: Option<PathBuf>,
}

/// What a scenario is checked against.
#[derive(Clone)]
struct ProjectDocuments {
    configuration: Configuration,
    library: Arc<Library>,
}

/// All paths in here are canonical.
#[derive(Default)]
struct Checker {
    checked: HashSet<CheckedFile>,
    /// The libraries that could be read, so that none is read twice.
    libraries: HashMap<PathBuf, Arc<Library>>,
    /// The projects whose library could be read, by the path of their configuration.
    projects: HashMap<PathBuf, ProjectDocuments>,
    geometry: GeometryStore,
    problem_count: usize,
    /// The names of the variants that are out of date.
    outdated: HashSet<String>,
    /// The configurations whose guns have had a note.
    advised: HashSet<PathBuf>,
    status: ExitStatus,
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

impl Checker {
    /// Prints and counts the problems. If there are any, the exit status is at least `status`.
    fn report(&mut self, problems: impl IntoIterator<Item = FileError>, status: ExitStatus) {
        for problem in problems {
            tell(Diagnostic::error(problem));
            self.problem_count += 1;
            self.status = self.status.max(status);
        }
    }

    fn check_folder(&mut self, path: &Path) {
        let listing = Listing::of(path);
        if listing.is_empty() {
            // A JBeam vehicle is a folder too.
            if project::is_geometry(path) {
                self.check_file(path);
            } else {
                let error =
                    FileError::new(path, "The folder has no .ron files, and none of O3DE's");
                self.report([error], ExitStatus::Unusable);
            }
        }
        self.report(listing.unreadable, ExitStatus::Unusable);
        for file in &listing.files {
            self.check_file(file);
        }
    }

    /// Checks a file and the files that it needs, each only once.
    fn check_file(&mut self, path: &Path) {
        let folder = ProjectFolder::containing(path);
        let project = folder.as_ref().map(|folder| canonical(folder.root()));
        if !self.checked.insert(CheckedFile { path: canonical(path), project }) {
            return;
        }
        match project::open_series(path) {
            Some(Ok(series)) => {
                for remark in series.warnings {
                    tell(Diagnostic::warning(remark));
                }
            }
            Some(Err(error)) => self.report([error], ExitStatus::Unusable),
            None => self.check_document(path, folder.as_ref()),
        }
    }

    fn check_document(&mut self, path: &Path, folder: Option<&ProjectFolder>) {
        let opened = match project::open(path) {
            Ok(opened) => opened.with_links(&mut self.geometry),
            Err(error) => return self.report([error], ExitStatus::Unusable),
        };
        for diagnostic in opened.all_diagnostics() {
            match diagnostic.severity {
                Level::Error => self.report([diagnostic.finding], ExitStatus::Failed),
                Level::Warning | Level::Note => tell(diagnostic),
            }
        }

        match opened.content {
            Content::Library(library) => {
                for image in library.interior_images() {
                    if let Err(problem) = formats::load_texture(image) {
                        tell(Diagnostic::warning(problem));
                    }
                }
                self.libraries.insert(canonical(path), library.into());
            }
            Content::Configuration(_) => {
                if let Ok(configuration) = opened.narrow() {
                    self.check_library_of(configuration);
                }
            }
            Content::Scenario(_) => {
                if let Ok(scenario) = opened.narrow() {
                    self.check_scenario(&scenario, folder);
                }
            }
            Content::Snapshot(_)
            | Content::Baseline(_)
            | Content::AssetFile(_)
            | Content::Link(_) => {}
        }
    }

    fn check_library_of(&mut self, configuration: Opened<Configuration>) {
        let folder = ProjectFolder::of_configuration(&configuration.path);
        // Weapons that the file does not list are noted only if a scenario fires them.
        let line = configuration.line_of(&[PathStep::Key("weapons")]);
        if line.is_some() {
            self.advise_bullets(&configuration.path, line, configuration.content.weapons());
        }
        let project = Project::configured_by(&folder, configuration);
        let Some(library) = self.library_of(&project, &folder) else { return };
        let targets = &project.configuration.content.targets;
        let mut flaws = targets.flaws_with(&library);
        if !targets.test_assets.is_empty() {
            let names = folder.scenario_names();
            flaws.extend(
                targets.missing_test_assets(&Vec::from_iter(names.iter().map(String::as_str))),
            );
        }
        self.report(project.configuration.locate(flaws), ExitStatus::Failed);
        let documents =
            ProjectDocuments { configuration: project.configuration.content.clone(), library };
        self.projects.insert(canonical(&project.configuration.path), documents);
    }

    /// Notes the guns that are small explosions, once for the configuration at `path`.
    fn advise_bullets(&mut self, path: &Path, line: Option<usize>, weapons: &[Weapon]) {
        if let Some(advice) = Weapon::bullet_advice(weapons)
            && self.advised.insert(canonical(path))
        {
            let note = format!("{advice} The editor offers the change in Tools > Weapons");
            tell(Diagnostic::note(FileError::new(path, note).on_line(line)));
        }
    }

    /// Checks the project's library, and returns it if it can be read.
    fn library_of(&mut self, project: &Project, folder: &ProjectFolder) -> Option<Arc<Library>> {
        let stored_path = &project.configuration.content.library;
        let path = folder.resolve(stored_path);
        if path.is_file() {
            self.check_file(&path);
            if let Some(library) = self.libraries.get(&canonical(&path)) {
                return Some(library.clone());
            }
            // A file that cannot be read was reported by its own check.
            if project::open(&path).is_err() {
                return None;
            }
        }
        match project.library() {
            Ok(opened) => Some(opened.content.clone().into()),
            // O3DE runs without a library, so one of its configurations may name none.
            Err(_) if stored_path.is_empty() => None,
            Err(error) => {
                self.report([error], ExitStatus::Failed);
                None
            }
        }
    }

    /// The documents of the scenario's project. Outside a project, they are the built-in ones.
    fn documents_for(
        &mut self,
        scenario: &Path,
        folder: Option<&ProjectFolder>,
    ) -> Option<ProjectDocuments> {
        if let Some(folder) = folder {
            self.check_file(&folder.configuration_path());
            return self.projects.get(&canonical(&folder.configuration_path())).cloned();
        }
        let stand_in = Project::around(scenario).ok()?;
        let library = stand_in.library().ok()?.content.clone().into();
        Some(ProjectDocuments { configuration: stand_in.configuration.content, library })
    }

    fn check_scenario(&mut self, opened: &Opened<Scenario>, folder: Option<&ProjectFolder>) {
        let path = &opened.path;
        let scenario = &opened.content;
        let Some(ProjectDocuments { configuration, library }) = self.documents_for(path, folder)
        else {
            return;
        };
        let missing_weapons = scenario.missing_weapons(configuration.weapons());
        self.report(opened.locate(scenario.missing_materials(&library)), ExitStatus::Failed);
        self.report(opened.locate(missing_weapons), ExitStatus::Failed);
        let weapons = configuration.weapons();
        let mut fired = scenario.forces.iter().filter_map(|force| force.weapon_in(weapons));
        if let Some(folder) = folder
            && fired.any(|weapon| weapon.as_bullet().is_some())
        {
            self.advise_bullets(&folder.configuration_path(), None, weapons);
        }
        if configuration.rules == RuleSet::O3de {
            warn_about(path, scenario.engine_warnings(&library));
        }

        let case = Case { name: String::new(), scenario: scenario.clone(), library, configuration };
        let home = ProjectFolder::home_of(path);
        for (position, cause) in outdated_in(&case, &home) {
            let name = &case.library.materials[position].name;
            warn_about(path, [cause.remark(name)]);
            self.outdated.insert(name.clone());
        }
        for image in outside_images_of(&case, Some(&home)) {
            let remark = format!(
                "The image {} is outside the project and the mesh's folders, so an export asks first",
                image.display()
            );
            warn_about(path, [remark]);
        }

        if let Err(flaw) = check_assets(&case, path) {
            self.report([opened.locate_one(flaw)], ExitStatus::Failed);
        }
    }
}

/// Builds the assets and warns of their oddities. It is an error if one cannot be built or placed, or is
/// expected to stand although a part of it falls.
fn check_assets(case: &Case, path: &Path) -> Result<(), Flaw> {
    let scenario = &case.scenario;
    // A built-in shape is all of one piece.
    if scenario.links().next().is_none() && scenario.has_short_form() {
        return Ok(());
    }
    // Whatever keeps the case from being set up has been reported already.
    let Ok(setups) = case.setups() else { return Ok(()) };
    let objects =
        match with_progress(|progress| AssetCache::default().place(scenario, setups, progress)) {
            Ok(objects) => objects,
            Err(SetupError::Flaw(flaw)) => return Err(flaw),
            Err(_) => return Ok(()),
        };

    for index in scenario.distinct_objects() {
        let PlacedAsset { asset, setup } = &objects[index];
        let source = &scenario.objects[index].family.asset;
        if source.link().is_none() {
            continue;
        }
        warn_about(path, asset_remarks(asset, source));

        let expects_it_to_stand = |expectation: &Expectation| {
            matches!(expectation.condition(), Expectation::StandsUntil { .. })
                && scenario.object_of(expectation) == Some(index)
        };
        if let Some(position) = scenario.expectations.iter().position(expects_it_to_stand)
            && let Some(part) = with_progress(|progress| falling_part(asset, setup, progress))
        {
            let flaw = Flaw::at("time", format!("It cannot stand: {}", fall_text(source, part)));
            return Err(flaw.inside(&[PathStep::Key("expectations"), PathStep::Index(position)]));
        }
    }
    Ok(())
}
