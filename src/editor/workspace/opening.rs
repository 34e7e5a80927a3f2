//! Opening comes in two steps, so that a file that cannot be read changes nothing, and unsaved
//! work can be asked about in between.

use std::{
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

use super::{Document, History, OpenedSnapshot, UndoState, Workspace};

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
    /// A scenario that a batch has made, with its name.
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

impl Workspace {
    pub fn samples() -> Result<Self, FileError> {
        Ok(Self::new(
            None,
            Document::unfiled("blastlab", Configuration::default()),
            Ok(Document::unfiled(SAMPLE_LIBRARY, Samples::library()?.content)),
            sample_scenario(Samples::FIRST)?,
        ))
    }

    /// Opens `path` together with the project that it is in.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let mut workspace = Self::samples()?;
        let opening = Opening::Path(path.to_owned());
        let mut incoming = workspace.read(&opening)?;
        if let (Incoming::Library(_) | Incoming::Scenario(_), Some(folder)) =
            (&incoming, ProjectFolder::containing(path))
        {
            workspace = Self::of_project(&folder, None)?;
            // What a mesh is made of comes from the project's library.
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
            library: library.unwrap_or_else(|_| Document::unfiled(UNTITLED, Library::default())),
            scenario,
            snapshot: None,
            accepted_losses: Default::default(),
            problems: Vec::new(),
            library_is_the_projects: false,
            settings_file: None,
            history: History::default(),
            geometry: GeometryStore::default(),
        };
        workspace.refresh();
        workspace
    }

    /// Without a `scenario`, it opens on the project's wall, or else on the first that can be read.
    pub(super) fn of_project(
        folder: &ProjectFolder,
        scenario: Option<Document<Scenario>>,
    ) -> Result<Self, FileError> {
        let project = Project::open(folder)?;
        let library = project.library().cloned().map(Document::from_file);
        let scenario = scenario.or_else(|| {
            let mut paths = folder.scenarios().files;
            paths.sort_by_key(|path| path.file_stem().is_none_or(|stem| stem != Samples::FIRST));
            paths.iter().find_map(|path| scenario_document(open_as(path).ok()?).ok())
        });
        let scenario = scenario.unwrap_or_else(|| {
            new_scenario(&library.as_ref().map(|it| it.content.clone()).unwrap_or_default())
        });
        Ok(Self::new(
            Some(folder.absolute()),
            Document::from_file(project.configuration),
            library,
            scenario,
        ))
    }

    pub(in crate::editor) fn read(&self, opening: &Opening) -> Result<Incoming, FileError> {
        Ok(match opening {
            Opening::Path(path) => self.read_path(path)?,
            Opening::Library(path) => Incoming::Library(Document::from_file(open_as(path)?)),
            Opening::ProjectLibrary(path) => {
                let library = Document::from_file(open_as(path)?);
                let is_open =
                    self.library.path.as_ref().is_some_and(|open| is_same_file(open, path));
                Incoming::ProjectLibrary(if is_open { self.library.clone() } else { library })
            }
            Opening::Geometry(link) => self.scenario_for(link.clone()),
            Opening::SampleScenario(name) => Incoming::Scenario(sample_scenario(name)?),
            Opening::Variation(name, scenario) => Incoming::Scenario(Document::unfiled(
                &name.replace('/', " per "),
                *scenario.clone(),
            )),
            Opening::Samples => Incoming::Project(Box::new(Self::samples()?)),
            Opening::NewLibrary => {
                let library = Library::new(vec![Material::new("Material")]);
                Incoming::Library(Document::unfiled(UNTITLED, library))
            }
            Opening::NewScenario => Incoming::Scenario(new_scenario(&self.library.content)),
        })
    }

    fn read_path(&self, path: &Path) -> Result<Incoming, FileError> {
        let project = |folder, scenario| {
            Ok(Incoming::Project(Box::new(Self::of_project(&folder, scenario)?)))
        };
        if let Some(folder) =
            ProjectFolder::containing(path).filter(|_| path.is_dir() && !project::is_geometry(path))
        {
            return project(folder, None);
        }
        let opened = project::open(path)?;
        match opened.content {
            Content::Library(library) if path.is_dir() && library.materials.is_empty() => {
                let cause = format!(
                    "This folder has no materials and is in no project: there is no {CONFIGURATION_FILE} or {O3DE_CONFIGURATION_FILE}"
                );
                Err(FileError::new(path, cause))
            }
            // A table is a way in, not a place to keep a library.
            Content::Library(library) if project::is_table(path) => {
                Ok(Incoming::Library(Document::unfiled(
                    &path.file_stem().unwrap_or_default().to_string_lossy(),
                    *library,
                )))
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
            Content::Link(link) => Ok(self.scenario_for(*link)),
            Content::AssetFile(file) => {
                // Its settings are copied, so that they can be changed.
                let AssetFile { mut mesh, seed } = *file;
                GeometryStore::default().load(&mut mesh.file);
                mesh.mesh().map_err(|flaw| FileError::new(path, flaw.message))?;
                Ok(self.scenario_of(path, AssetSource::Mesh(mesh), seed))
            }
            Content::Configuration(_) => {
                let folder = ProjectFolder::containing(path);
                let cause = format!(
                    "A configuration must be named {CONFIGURATION_FILE} or {O3DE_CONFIGURATION_FILE}"
                );
                let folder =
                    folder.filter(|folder| is_same_file(&folder.configuration_path(), path));
                project(folder.ok_or_else(|| FileError::new(path, cause))?, None)
            }
            Content::Scenario(_) => {
                let scenario = scenario_document(opened.narrow()?)?;
                match ProjectFolder::containing(path) {
                    Some(folder) if !is_same_file(folder.root(), self.folder().root()) => {
                        project(folder, Some(scenario))
                    }
                    _ => Ok(Incoming::Scenario(scenario)),
                }
            }
        }
    }

    fn scenario_for(&self, file: Link) -> Incoming {
        let (path, plain) = (file.path.clone(), Scenario::plain_wall(&self.library.content));
        self.scenario_of(&path, AssetSource::of_file(file, &plain.family.asset), plain.seed)
    }

    fn scenario_of(&self, path: &Path, asset: AssetSource, seed: u64) -> Incoming {
        let scenario = Scenario::of_asset(asset, seed, &self.library.content);
        Incoming::Scenario(Document::unfiled(
            &path.file_stem().unwrap_or_default().to_string_lossy(),
            scenario,
        ))
    }

    /// The documents whose edits would be lost to `incoming`, or to closing the window.
    pub(in crate::editor) fn at_stake(&self, incoming: Option<&Incoming>) -> Vec<String> {
        let library = self.library.description_if_edited();
        let scenario = self.scenario.description_if_edited();
        let configuration =
            self.configuration.has_edits().then(|| "the Blast configuration".to_owned());
        let lost = match incoming {
            None | Some(Incoming::Project(_)) => vec![library, scenario, configuration],
            Some(Incoming::ProjectLibrary(new))
                if Arc::ptr_eq(&new.content, &self.library.content) =>
            {
                vec![]
            }
            Some(Incoming::Library(_) | Incoming::ProjectLibrary(_)) => vec![library],
            Some(Incoming::Scenario(_)) => vec![scenario],
            Some(Incoming::Snapshot(_)) => vec![],
        };
        lost.into_iter().flatten().collect()
    }

    pub(in crate::editor) fn accept(&mut self, incoming: Incoming) {
        match incoming {
            Incoming::Project(workspace) => *self = *workspace,
            Incoming::Library(library) => {
                (self.library, self.library_error) = (library, None);
                self.history.forget(|step| {
                    matches!(step, UndoState::Library(_) | UndoState::LibraryChoice(..))
                });
            }
            Incoming::ProjectLibrary(library) => {
                let mut configuration = Configuration::clone(&self.configuration.content);
                configuration.library =
                    self.folder().store(library.path.as_deref().unwrap_or("".as_ref()));
                let configuration =
                    replace(&mut self.configuration.content, Arc::new(configuration));
                let step = match Arc::ptr_eq(&library.content, &self.library.content) {
                    true => UndoState::Configuration(configuration),
                    false => {
                        UndoState::LibraryChoice(configuration, replace(&mut self.library, library))
                    }
                };
                self.history.record("Choose the library".to_owned(), step, None);
                self.library_error = None;
            }
            Incoming::Snapshot(snapshot) => self.snapshot = Some(*snapshot),
            Incoming::Scenario(scenario) => {
                (self.scenario, self.snapshot, self.geometry) =
                    (scenario, None, Default::default());
                self.history.forget(|step| matches!(step, UndoState::Scenario(_)));
            }
        }
        self.refresh();
    }

    /// The project's scenarios, or the samples. It reads the folder, so it is not for every frame.
    pub(in crate::editor) fn scenarios(&self) -> Vec<ScenarioEntry> {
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

fn scenario_document(opened: Opened<Scenario>) -> Result<Document<Scenario>, FileError> {
    opened.refuse(opened.content.part_flaws())?;
    Ok(Document::from_file(opened))
}

fn sample_scenario(name: &str) -> Result<Document<Scenario>, FileError> {
    Ok(Document::unfiled(name, Samples::scenario(name)?.content))
}

fn new_scenario(library: &Library) -> Document<Scenario> {
    Document::unfiled(UNTITLED, Scenario::plain_wall(library))
}
