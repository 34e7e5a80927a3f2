//! Opens documents in two steps, `read` and `accept`. So a file that cannot be read changes nothing,
//! and unsaved work can be asked about in between.

use std::{
    collections::HashSet,
    mem::replace,
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::FileError,
    disk::{CONFIGURATION_FILE, O3DE_CONFIGURATION_FILE, ProjectFolder, is_same_file},
    document::{AssetFile, AssetSource, Configuration, Link, Scenario},
    formats::Content,
    material::{Library, Material},
    project::{self, GeometryStore, Opened, Project, Samples, open_as},
};

use super::{
    OpenedSnapshot, Workspace,
    document::{Document, name_of},
    history::{History, UndoState},
};

pub(super) const SAMPLE_LIBRARY: &str = "starter";
const UNTITLED: &str = "untitled";

/// A request to replace one or all of the open documents.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Opening {
    /// A project's folder, or a file of any kind.
    Path(PathBuf),
    /// A library, even if it is a folder in a project.
    Library(PathBuf),
    /// A library that is also to become the project's.
    ProjectLibrary(PathBuf),
    /// A mesh or an asset that has been read, and is to get a scenario of its own.
    Geometry(Link),
    SampleScenario(&'static str),
    /// A scenario that a study has made, with its name.
    Variation(String, Box<Scenario>),
    Samples,
    NewLibrary,
    NewScenario,
}

/// What an [`Opening`] brings.
pub(crate) enum Incoming {
    Project(Box<Workspace>),
    Library(Document<Library>),
    ProjectLibrary(Document<Library>),
    Scenario(Document<Scenario>),
    Snapshot(Box<OpenedSnapshot>),
}

/// One of the project's scenarios.
pub(crate) struct ScenarioEntry {
    pub name: String,
    pub opening: Opening,
    pub is_open: bool,
}

/// The edited documents, described for a dialog.
#[derive(Default)]
pub(crate) struct EditsAtStake {
    /// The documents that are about to be closed.
    pub closing: Vec<String>,
    /// The documents that stay open. A Save writes these too.
    pub staying: Vec<String>,
}

impl Workspace {
    pub fn samples() -> Result<Self, FileError> {
        Ok(Self::new(
            None,
            Document::without_file("blastlab", Configuration::default()),
            Ok(Document::without_file(SAMPLE_LIBRARY, Samples::library()?.content)),
            sample_scenario(Samples::FIRST)?,
        ))
    }

    /// Opens `path` together with the project that it is in.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let mut workspace = Self::samples()?;
        let opening = Opening::Path(path.to_owned());
        let mut incoming = workspace.read(&opening)?;
        if matches!(incoming, Incoming::Library(_) | Incoming::Scenario(_))
            && let Some(folder) = ProjectFolder::containing(path)
        {
            workspace = Self::of_project(&folder, None)?;
            // A mesh's materials come from the project's library, so it is read again.
            incoming = workspace.read(&opening)?;
        }
        if matches!(incoming, Incoming::Snapshot(_)) {
            workspace.scenario = sample_scenario(Samples::VEHICLE)?;
        }
        workspace.accept(incoming);
        Ok(workspace)
    }

    pub(super) fn new(
        project: Option<ProjectFolder>,
        configuration: Document<Configuration>,
        library: Result<Document<Library>, FileError>,
        scenario: Document<Scenario>,
    ) -> Self {
        let mut workspace = Self {
            project,
            configuration,
            library_error: library.as_ref().err().cloned(),
            library: library
                .unwrap_or_else(|_| Document::without_file(UNTITLED, Library::default())),
            scenario,
            snapshot: None,
            accepted_losses: HashSet::new(),
            history: History::default(),
            geometry: GeometryStore::default(),
            problems: Vec::new(),
            library_is_the_projects: false,
            settings_file: None,
        };
        workspace.refresh();
        workspace
    }

    /// Without a `scenario`, opens the project's wall, or else the first scenario that can be read.
    fn of_project(
        folder: &ProjectFolder,
        scenario: Option<Document<Scenario>>,
    ) -> Result<Self, FileError> {
        let project = Project::open(folder)?;
        let library = project.library().cloned().map(Document::from_file);
        let scenario =
            scenario.or_else(|| first_scenario(folder)).unwrap_or_else(|| match &library {
                Ok(library) => new_scenario(&library.content),
                Err(_) => new_scenario(&Library::default()),
            });
        let configuration = Document::from_file(project.configuration);
        Ok(Self::new(Some(folder.absolute()), configuration, library, scenario))
    }

    pub(crate) fn read(&self, opening: &Opening) -> Result<Incoming, FileError> {
        Ok(match opening {
            Opening::Path(path) => self.read_path(path)?,
            Opening::Library(path) => Incoming::Library(Document::from_file(open_as(path)?)),
            Opening::ProjectLibrary(path) => {
                let library = Document::from_file(open_as(path)?);
                let is_open =
                    self.library.path.as_ref().is_some_and(|open| is_same_file(open, path));
                Incoming::ProjectLibrary(if is_open { self.library.clone() } else { library })
            }
            Opening::Geometry(link) => self.scenario_of_file(link.clone()),
            Opening::SampleScenario(name) => Incoming::Scenario(sample_scenario(name)?),
            Opening::Variation(name, scenario) => {
                // The name may become a file's, and that of a crash has "km/h" in it.
                let name = name.replace('/', " per ");
                let document = Document::without_file(&name, *scenario.clone());
                Incoming::Scenario(Document { is_variation: true, ..document })
            }
            Opening::Samples => Incoming::Project(Box::new(Self::samples()?)),
            Opening::NewLibrary => {
                let library = Library::new(vec![Material::new("Material")]);
                Incoming::Library(Document::without_file(UNTITLED, library))
            }
            Opening::NewScenario => Incoming::Scenario(new_scenario(&self.library.content)),
        })
    }

    fn read_path(&self, path: &Path) -> Result<Incoming, FileError> {
        if path.is_dir()
            && !project::is_geometry(path)
            && let Some(folder) = ProjectFolder::containing(path)
        {
            return read_project(&folder, None);
        }
        let opened = project::open(path)?;
        match opened.content {
            Content::Library(library) if path.is_dir() && library.materials.is_empty() => {
                let cause = format!(
                    "This folder has no materials and is in no project: \
                     there is no {CONFIGURATION_FILE} or {O3DE_CONFIGURATION_FILE}"
                );
                Err(FileError::new(path, cause))
            }
            // A table is a way in, not a place to keep a library.
            Content::Library(library) if project::is_table(path) => {
                Ok(Incoming::Library(Document::without_file(&name_of(path), *library)))
            }
            Content::Library(_) => Ok(Incoming::Library(Document::from_file(opened.narrow()?))),
            Content::Snapshot(sections) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                Ok(Incoming::Snapshot(Box::new(OpenedSnapshot { name, sections: *sections })))
            }
            Content::Baseline(_) => Err(FileError::new(
                path,
                "This is a baseline; load it under Compare, after running a batch",
            )),
            Content::Link(link) => Ok(self.scenario_of_file(*link)),
            Content::AssetFile(file) => {
                // The file's settings are copied into the scenario, so that they can be changed.
                let AssetFile { mut mesh, seed } = *file;
                GeometryStore::default().load(&mut mesh.file);
                mesh.mesh().map_err(|flaw| FileError::new(path, flaw.message))?;
                Ok(self.scenario_of_asset(path, AssetSource::Mesh(mesh), seed))
            }
            Content::Configuration(_) => read_project(&project_configured_by(path)?, None),
            Content::Scenario(_) => {
                let scenario = scenario_document(opened.narrow()?)?;
                match ProjectFolder::containing(path) {
                    Some(folder) if !is_same_file(folder.root(), self.folder().root()) => {
                        read_project(&folder, Some(scenario))
                    }
                    _ => Ok(Incoming::Scenario(scenario)),
                }
            }
        }
    }

    fn scenario_of_file(&self, file: Link) -> Incoming {
        let name = name_of(&file.path);
        let scenario = Scenario::of_file(file, &self.library.content);
        Incoming::Scenario(Document::without_file(&name, scenario))
    }

    fn scenario_of_asset(&self, path: &Path, asset: AssetSource, seed: u64) -> Incoming {
        let scenario = Scenario::of_asset(asset, seed, &self.library.content);
        Incoming::Scenario(Document::without_file(&name_of(path), scenario))
    }

    /// The edits that `incoming` would close. Without it, all documents count as closing.
    pub(crate) fn edits_at_stake(&self, incoming: Option<&Incoming>) -> EditsAtStake {
        let closes_all = matches!(incoming, None | Some(Incoming::Project(_)));
        let closes_scenario = matches!(incoming, Some(Incoming::Scenario(_)));
        let closes_library = match incoming {
            Some(Incoming::Library(_)) => true,
            Some(Incoming::ProjectLibrary(new)) => {
                !Arc::ptr_eq(&new.content, &self.library.content)
            }
            _ => false,
        };

        let mut edits = EditsAtStake::default();
        let mut add = |description: String, is_closing: bool| {
            let list =
                if closes_all || is_closing { &mut edits.closing } else { &mut edits.staying };
            list.push(description);
        };
        if self.library.has_edits() {
            add(self.library.description(), closes_library);
        }
        if self.scenario.has_edits() {
            add(self.scenario.description(), closes_scenario);
        }
        if self.configuration.has_edits() {
            add("the Blast configuration".to_owned(), false);
        }
        edits
    }

    pub(crate) fn accept(&mut self, incoming: Incoming) {
        match incoming {
            Incoming::Project(workspace) => *self = *workspace,
            Incoming::Library(library) => {
                self.library = library;
                self.library_error = None;
                self.history.forget_library();
            }
            Incoming::ProjectLibrary(library) => self.choose_library(library),
            Incoming::Snapshot(snapshot) => self.snapshot = Some(*snapshot),
            Incoming::Scenario(scenario) => {
                self.scenario = scenario;
                self.snapshot = None;
                self.geometry = GeometryStore::default();
                self.history.forget_scenario();
            }
        }
        self.refresh();
    }

    /// Points the configuration at `library` and opens it, as one undo step.
    fn choose_library(&mut self, library: Document<Library>) {
        let mut configuration = Configuration::clone(&self.configuration.content);
        configuration.library = self.folder().store(library.path.as_deref().unwrap_or("".as_ref()));
        let former = replace(&mut self.configuration.content, Arc::new(configuration));

        let state = if Arc::ptr_eq(&library.content, &self.library.content) {
            UndoState::Configuration(former)
        } else {
            UndoState::LibraryChoice(former, replace(&mut self.library, library))
        };
        self.history.record("Choose the library".to_owned(), state, None);
        self.library_error = None;
    }

    /// The project's scenarios, or the samples. This reads the folder, so it is not for every frame.
    pub(crate) fn scenarios(&self) -> Vec<ScenarioEntry> {
        let open = &self.scenario;
        let Some(project) = &self.project else {
            let entry = |name: &'static str| ScenarioEntry {
                name: name.to_owned(),
                opening: Opening::SampleScenario(name),
                is_open: open.path.is_none() && open.name == name,
            };
            return Samples::scenario_names().map(entry).collect();
        };
        let entry = |path: PathBuf| ScenarioEntry {
            name: ProjectFolder::scenario_name(&path),
            is_open: open.path.as_ref().is_some_and(|open| is_same_file(open, &path)),
            opening: Opening::Path(path),
        };
        project.scenarios().files.into_iter().map(entry).collect()
    }
}

fn read_project(
    folder: &ProjectFolder,
    scenario: Option<Document<Scenario>>,
) -> Result<Incoming, FileError> {
    Ok(Incoming::Project(Box::new(Workspace::of_project(folder, scenario)?)))
}

fn project_configured_by(path: &Path) -> Result<ProjectFolder, FileError> {
    match ProjectFolder::containing(path) {
        Some(folder) if is_same_file(&folder.configuration_path(), path) => Ok(folder),
        _ => {
            let cause = format!(
                "A configuration must be named {CONFIGURATION_FILE} or {O3DE_CONFIGURATION_FILE}"
            );
            Err(FileError::new(path, cause))
        }
    }
}

fn first_scenario(folder: &ProjectFolder) -> Option<Document<Scenario>> {
    let mut paths = folder.scenarios().files;
    paths.sort_by_key(|path| path.file_stem().is_none_or(|stem| stem != Samples::FIRST));
    paths.iter().find_map(|path| scenario_document(open_as(path).ok()?).ok())
}

fn scenario_document(opened: Opened<Scenario>) -> Result<Document<Scenario>, FileError> {
    opened.refuse(opened.content.part_flaws())?;
    Ok(Document::from_file(opened))
}

fn sample_scenario(name: &str) -> Result<Document<Scenario>, FileError> {
    Ok(Document::without_file(name, Samples::scenario(name)?.content))
}

fn new_scenario(library: &Library) -> Document<Scenario> {
    Document::without_file(UNTITLED, Scenario::plain_wall(library))
}
