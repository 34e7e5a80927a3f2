use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError, Severity},
    disk::{Listing, ProjectFolder},
    document::{Configuration, Expectation, Flaw, RuleSet, Scenario, Step},
    formats::{self, Content},
    material::Library,
    project::{self, GeometryStore, Opened, Project, outside_images_of, variants::outdated_in},
    report::{asset_remarks, counted},
    sim::falling_part,
    study::{Case, fall_text},
};

use super::output::{Failure, Status, print, tell, with_progress};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files, or folders in which every document is checked
    #[arg(required = true)]
    path: Vec<PathBuf>,
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let mut checker = Checker::default();
    for path in &arguments.path {
        if !path.is_dir() {
            checker.check(path);
            continue;
        }
        let listing = Listing::of(path);
        if listing.is_empty() && project::is_geometry(path) {
            checker.check(path);
        } else if listing.is_empty() {
            let error = FileError::new(path, "The folder has no .ron files, and none of O3DE's");
            checker.report([error], Status::Unusable);
        }
        checker.report(listing.unreadable, Status::Unusable);
        listing.files.iter().for_each(|file| checker.check(file));
    }
    let files = counted(checker.checked.len(), "file");
    let mut summary = format!("Checked {files}: {}", counted(checker.problems, "problem"));
    if !checker.outdated.is_empty() {
        summary += &format!(", {} out of date", counted(checker.outdated.len(), "variant"));
    }
    print(&summary)?;
    Ok(checker.status)
}

#[derive(Default)]
struct Checker {
    /// Each with the project that it was checked in, as a link can put it into another.
    checked: HashSet<(PathBuf, Option<PathBuf>)>,
    /// The libraries that could be read, so that none is read twice.
    libraries: HashMap<PathBuf, Arc<Library>>,
    /// By the file of the configuration.
    projects: HashMap<PathBuf, (Configuration, Arc<Library>)>,
    geometry: GeometryStore,
    problems: usize,
    /// The names of the variants that are out of date.
    outdated: HashSet<String>,
    status: Status,
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

impl Checker {
    fn report(&mut self, problems: impl IntoIterator<Item = FileError>, status: Status) {
        for problem in problems {
            tell(Diagnostic::error(problem));
            self.problems += 1;
            self.status = self.status.max(status);
        }
    }

    /// Checks a file and those that it needs, each only once.
    fn check(&mut self, path: &Path) {
        let project = ProjectFolder::containing(path);
        if !self.checked.insert((real(path), project.as_ref().map(|it| real(it.root())))) {
            return;
        }
        if let Some(series) = formats::open_series(path) {
            match series {
                Ok(opened) => opened.remarks.into_iter().map(Diagnostic::warning).for_each(tell),
                Err(error) => self.report([error], Status::Unusable),
            }
            return;
        }
        let opened = match project::open(path) {
            Ok(opened) => opened.with_links(&mut self.geometry),
            Err(error) => return self.report([error], Status::Unusable),
        };
        for diagnostic in opened.all_diagnostics() {
            match diagnostic.severity {
                Severity::Error => self.report([diagnostic.finding], Status::Failed),
                Severity::Warning | Severity::Note => tell(diagnostic),
            }
        }

        match opened.content {
            Content::Library(library) => {
                let unusable = library
                    .interior_images()
                    .filter_map(|image| formats::load_texture(image).err());
                unusable.for_each(|problem| tell(Diagnostic::warning(problem)));
                self.libraries.insert(real(path), library.into());
            }
            Content::Configuration(_) => {
                opened.narrow().into_iter().for_each(|it| self.check_library_of(it))
            }
            Content::Scenario(_) => opened
                .narrow()
                .into_iter()
                .for_each(|it| self.check_scenario(&it, project.as_ref())),
            Content::Snapshot(_)
            | Content::Baseline(_)
            | Content::AssetFile(_)
            | Content::Link(_) => {}
        }
    }

    fn check_library_of(&mut self, configuration: Opened<Configuration>) {
        let folder = ProjectFolder::of_configuration(&configuration.path);
        let project = Project::configured_by(&folder, configuration);
        let configuration = &project.configuration;
        let path = folder.resolve(&configuration.content.library);
        let mut library = None;
        if path.is_file() {
            self.check(&path);
            library = self.libraries.get(&real(&path)).cloned();
        }
        // A file that cannot be read was reported by its own check.
        if library.is_none() && (!path.is_file() || project::open(&path).is_ok()) {
            match project.library() {
                Ok(opened) => library = Some(opened.content.clone().into()),
                // O3DE runs without a library, so a configuration of its may name none.
                Err(_) if configuration.content.library.is_empty() => {}
                Err(error) => self.report([error], Status::Failed),
            }
        }
        self.projects.extend(
            library.map(|it| (real(&configuration.path), (configuration.content.clone(), it))),
        );
    }

    fn check_scenario(&mut self, opened: &Opened<Scenario>, project: Option<&ProjectFolder>) {
        let found = match project {
            Some(project) => {
                self.check(&project.configuration_path());
                self.projects.get(&real(&project.configuration_path())).cloned()
            }
            None => Project::around(&opened.path).ok().and_then(|stand_in| {
                let library = stand_in.library().ok()?.content.clone().into();
                Some((stand_in.configuration.content, library))
            }),
        };
        let (Some((configuration, library)), scenario) = (found, &opened.content) else { return };
        self.report(opened.locate(scenario.missing_materials(&library)), Status::Failed);
        self.report(
            opened.locate(scenario.missing_weapons(configuration.weapons())),
            Status::Failed,
        );

        let warn = |remark: String| tell(Diagnostic::warning(FileError::new(&opened.path, remark)));
        if configuration.rules == RuleSet::O3de {
            scenario.family.engine_remarks(&library).into_iter().for_each(warn);
        }
        let case = Case { name: String::new(), scenario: scenario.clone(), library, configuration };
        let home = ProjectFolder::home_of(&opened.path);
        for (position, cause) in outdated_in(&case, &home) {
            let name = &case.library.materials[position].name;
            warn(cause.remark(name));
            self.outdated.insert(name.clone());
        }
        for image in outside_images_of(&case, Some(&home)) {
            warn(format!(
                "The image {} is outside the project and the mesh's folders, so an export asks first",
                image.display()
            ));
        }
        // A built-in shape is all of one piece.
        let source = &scenario.family.asset;
        let Some(setup) = source.link().and_then(|_| case.setup().ok()) else {
            return;
        };
        let falling = with_progress(|progress| {
            let asset = Arc::new(scenario.build_asset(progress)?);
            asset_remarks(&asset, source).into_iter().for_each(warn);
            Ok(falling_part(&asset, &setup, progress))
        });
        let stands = scenario
            .expectations
            .iter()
            .position(|it| matches!(it, Expectation::StandsUntil { .. }));
        let flaw = match (falling, stands) {
            (Ok(Some(part)), Some(index)) => {
                Flaw::at("time", format!("It cannot stand: {}", fall_text(source, part)))
                    .inside(&[Step::Key("expectations"), Step::Index(index)])
            }
            (Err(flaw), _) => flaw,
            _ => return,
        };
        self.report([opened.locate_one(flaw)], Status::Failed);
    }
}
