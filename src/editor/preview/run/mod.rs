//! The run that follows from the open documents. Any change to them starts it again.

mod command;
mod worker;

use std::sync::Arc;

use blastlab_core::{
    diagnostic::FileError,
    document::{Configuration, MaterialRef, Scenario},
    finish::MaterialSet,
    material::{Color, Library, Material},
    sim::{Recording, SceneRecording, Setup, SetupError},
    study::{Case, Outcome, VehicleImpact, impacts_in},
};
use blastlab_runtime::{Effect, Tick};
use egui::Context;

use self::worker::{ObjectRequest, RunUpdate, Ticket, Worker};
use crate::editor::{shell::StatusLine, workspace::Workspace};

pub(crate) use self::{
    command::PreviewCommand,
    worker::{RunFailure, StagedAsset},
};

/// The recording of the preview, with what is needed to show it. It dereferences to the recording of
/// the active object.
pub(crate) struct PreviewRun {
    pub scene: SceneRecording,
    /// The asset of each object.
    pub assets: Vec<StagedAsset>,
    pub active: usize,
    /// Changes with each run and each choice of object, so that what is derived from them can tell.
    pub number: u64,
    /// Empty unless the active object is a vehicle.
    pub impacts: Vec<VehicleImpact>,
}

/// What each force has done so far, indexed by tick and then by force.
pub(crate) type EffectHistory = Vec<Arc<Vec<Effect>>>;

impl PreviewRun {
    /// The active object's asset.
    pub fn staged(&self) -> &StagedAsset {
        &self.assets[self.active]
    }

    pub fn effects(&self) -> EffectHistory {
        (0..=self.latest_tick().0).map(|tick| self.frame(Tick(tick)).effects.clone()).collect()
    }
}

impl std::ops::Deref for PreviewRun {
    type Target = Recording;

    fn deref(&self) -> &Recording {
        &self.scene.objects[self.active]
    }
}

/// How one part's material is shown.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Swatch {
    pub name: String,
    pub color: Color,
    pub finish: Arc<MaterialSet>,
}

/// Why the documents cannot be run as they are.
#[derive(Debug, thiserror::Error)]
pub(crate) enum PreviewObstacle {
    #[error(transparent)]
    Setup(SetupError),
    #[error("The project's library is not open: {}", .0.cause())]
    LibraryNotOpen(FileError),
}

/// What the preview was last derived from.
struct FollowedDocuments {
    scenario: Arc<Scenario>,
    library: Arc<Library>,
    configuration: Arc<Configuration>,
    stand_in: Option<Material>,
}

pub(crate) struct Preview {
    worker: Worker,
    followed: Option<FollowedDocuments>,
    /// The latest [`PreviewRun::number`].
    last_number: u64,
    /// The position of the scenario's active object.
    active: usize,
    case: Option<Arc<Case>>,
    /// What the latest run was started with.
    request: Option<Vec<ObjectRequest>>,
    /// The latest run, while the worker is still on it.
    ticket: Option<Ticket>,
    /// A new run stays here until it has caught up with the time cursor, so that the picture does
    /// not jump back to the start on every edit.
    catching_up: Option<PreviewRun>,
    shown: Option<PreviewRun>,
    /// Whether `shown` is the run of `request`.
    is_current: bool,
    obstacle: Option<PreviewObstacle>,
    failure: Option<RunFailure>,
    missing_materials: Vec<String>,
    /// By object.
    swatches: Vec<Vec<Swatch>>,
}

impl Preview {
    pub fn new(window: Context) -> Self {
        Self {
            worker: Worker::spawn(window),
            followed: None,
            last_number: 0,
            active: 0,
            case: None,
            request: None,
            ticket: None,
            catching_up: None,
            shown: None,
            is_current: false,
            obstacle: None,
            failure: None,
            missing_materials: Vec::new(),
            swatches: Vec::new(),
        }
    }

    /// The run on show. After an edit this is an earlier run, until the new one has caught up.
    pub fn shown(&self) -> Option<&PreviewRun> {
        self.shown.as_ref()
    }

    /// The run on show, if it is that of the documents as they are now.
    pub fn current(&self) -> Option<&PreviewRun> {
        if self.is_current && self.obstacle.is_none() { self.shown() } else { None }
    }

    /// The run of the documents as they are now, once it has ended.
    pub fn finished(&self) -> Option<&PreviewRun> {
        self.current().filter(|run| run.is_finished())
    }

    pub fn shows_an_earlier_run(&self) -> bool {
        self.shown.is_some() && self.current().is_none()
    }

    /// The tick in which the first bond of the run on show breaks.
    pub fn first_break(&self) -> Option<Tick> {
        self.shown()?.first_break()
    }

    /// The documents as they are run, with a stand-in for any missing material. `None` if they cannot be run.
    pub fn case(&self) -> Option<&Arc<Case>> {
        self.case.as_ref()
    }

    pub fn obstacle(&self) -> Option<&PreviewObstacle> {
        self.obstacle.as_ref()
    }

    /// Why the latest run stopped early.
    pub fn failure(&self) -> Option<&RunFailure> {
        self.failure.as_ref()
    }

    /// The names of the scenario's materials that the library lacks.
    pub fn missing_materials(&self) -> &[String] {
        &self.missing_materials
    }

    /// The material of each part of the active object, indexed by `PartId`.
    pub fn swatches(&self) -> &[Swatch] {
        self.swatches_of(self.active)
    }

    pub fn swatches_of(&self, object: usize) -> &[Swatch] {
        self.swatches.get(object).map_or(&[], Vec::as_slice)
    }

    /// The verdicts on the run of the documents as they are now, once it has ended.
    pub fn outcome(&self) -> Option<Outcome> {
        let run = self.finished()?;
        Some(Outcome::new(Case::clone(self.case()?), run.scene.clone()))
    }

    /// From 0 to 1 while the asset is being fractured.
    pub fn fracture_progress(&self) -> Option<f32> {
        let share = self.ticket.as_ref()?.fracture_progress.share();
        let has_frames = self.is_current || self.catching_up.is_some();
        if !has_frames && share > 0.0 { Some(share) } else { None }
    }

    /// From 0 to 1 while a run is being simulated.
    pub fn progress(&self) -> Option<f32> {
        self.ticket.as_ref()?;
        let newest = if self.is_current { &self.shown } else { &self.catching_up };
        Some(match newest {
            Some(run) => run.latest_tick().0 as f32 / run.setup.last_tick.0 as f32,
            None => 0.0,
        })
    }

    pub fn handle(&mut self, command: PreviewCommand, status: &mut StatusLine) {
        match command {
            PreviewCommand::Cancel => {
                status.tell_cancelled("Preparing the asset");
                self.ticket = None;
                self.catching_up = None;
                self.failure = Some(RunFailure::Cancelled);
            }
            PreviewCommand::RunAgain => {
                self.request = None;
                self.followed = None;
            }
            PreviewCommand::ReadingPanicked(panic) => self.failure = Some(RunFailure::Panic(panic)),
        }
    }

    /// Starts a new run if the documents call for another than the latest. `stand_in` takes the
    /// place of materials that the library lacks.
    pub fn follow(&mut self, workspace: &Workspace, stand_in: Option<&Material>) {
        if self.has_followed(workspace, stand_in) {
            return;
        }
        let library = &workspace.library.content;
        let configuration = &workspace.configuration.content;
        self.followed = Some(FollowedDocuments {
            scenario: workspace.scenario.content.clone(),
            library: library.clone(),
            configuration: configuration.clone(),
            stand_in: stand_in.cloned(),
        });
        self.case = None;
        self.active = workspace.scenario.content.active();

        let mut scenario = Scenario::clone(&workspace.scenario.content);
        self.missing_materials = replace_missing_materials(&mut scenario, library, stand_in);

        let is_being_read = scenario.links().any(|link| link.loaded.is_none());
        if is_being_read {
            self.clear_runs();
            return;
        }

        self.obstacle = None;
        match Setup::of_each(&scenario, library, configuration) {
            Ok(setups) => {
                self.swatches = setups.iter().map(swatches_of).collect();
                let request_of = |(index, setup): (usize, Setup)| ObjectRequest {
                    recipe: scenario.recipe_of(index),
                    anchors: scenario.objects[index].family.anchor_override(),
                    setup,
                };
                let request = setups.into_iter().enumerate().map(request_of).collect();
                self.start_unless_running(request, &workspace.scenario.content);
                self.case = Some(Arc::new(Case {
                    name: workspace.scenario.name.clone(),
                    scenario,
                    library: library.clone(),
                    configuration: Configuration::clone(configuration),
                }));
            }
            Err(error) => self.obstacle = Some(PreviewObstacle::Setup(error)),
        }
        if let Some(error) = &workspace.library_error
            && library.materials.is_empty()
        {
            self.obstacle = Some(PreviewObstacle::LibraryNotOpen(error.clone()));
        }
    }

    fn has_followed(&self, workspace: &Workspace, stand_in: Option<&Material>) -> bool {
        let Some(followed) = &self.followed else { return false };
        Arc::ptr_eq(&followed.scenario, &workspace.scenario.content)
            && Arc::ptr_eq(&followed.library, &workspace.library.content)
            && Arc::ptr_eq(&followed.configuration, &workspace.configuration.content)
            && (self.missing_materials.is_empty() || followed.stand_in.as_ref() == stand_in)
    }

    fn clear_runs(&mut self) {
        self.request = None;
        self.ticket = None;
        self.catching_up = None;
        self.shown = None;
        self.obstacle = None;
        self.failure = None;
    }

    /// Many edits, such as a new name or colour, leave the request as it was.
    fn start_unless_running(&mut self, request: Vec<ObjectRequest>, scenario: &Arc<Scenario>) {
        if self.request.as_ref() == Some(&request) {
            return;
        }
        self.ticket = Some(self.worker.start(request.clone(), scenario.clone()));
        self.request = Some(request);
        self.catching_up = None;
        self.is_current = false;
        self.failure = None;
    }

    /// Takes in the frames that have arrived, and shows a new run once it has reached `cursor`.
    pub fn receive(&mut self, cursor: Tick) {
        let updates: Vec<RunUpdate> = match &self.ticket {
            Some(ticket) => ticket.updates.try_iter().collect(),
            None => Vec::new(),
        };
        let has_news = !updates.is_empty();
        for update in updates {
            self.apply(update);
        }

        let has_caught_up =
            |run: &mut PreviewRun| run.latest_tick() >= cursor || self.ticket.is_none();
        if let Some(run) = self.catching_up.take_if(has_caught_up) {
            self.is_current = true;
            if let Some(former) = self.shown.replace(run) {
                // Freeing a large asset and its recording takes longer than a frame.
                std::thread::spawn(move || drop(former));
            }
        }

        // An earlier run may not have the object that has just been added.
        if let Some(run) = &mut self.shown
            && run.active != self.active
            && self.active < run.assets.len()
        {
            self.last_number += 1;
            run.active = self.active;
            run.number = self.last_number;
            run.impacts.clear();
        }
        if let Some(run) = &mut self.shown
            && (has_news || run.impacts.is_empty())
        {
            run.impacts = impacts_in(&run.history);
        }
    }

    fn apply(&mut self, update: RunUpdate) {
        let newest = if self.is_current { &mut self.shown } else { &mut self.catching_up };
        match update {
            RunUpdate::Started(assets, scene) => {
                self.last_number += 1;
                *newest = Some(PreviewRun {
                    scene,
                    assets,
                    active: 0,
                    number: self.last_number,
                    impacts: Vec::new(),
                });
            }
            RunUpdate::Stepped(frames) => {
                if let Some(run) = newest {
                    run.scene.push(frames);
                }
            }
            RunUpdate::Finished => self.ticket = None,
            RunUpdate::Failed(failure) => {
                self.failure = Some(failure);
                self.ticket = None;
            }
        }
    }
}

/// Gives `stand_in` to the parts whose materials the library lacks, and returns those materials' names.
fn replace_missing_materials(
    scenario: &mut Scenario,
    library: &Library,
    stand_in: Option<&Material>,
) -> Vec<String> {
    let mut missing = Vec::new();
    for part in scenario.parts_mut() {
        if part.material.find(library).is_some() {
            continue;
        }
        if !missing.contains(&part.material.name) {
            missing.push(part.material.name.clone());
        }
        if let Some(material) = stand_in {
            part.material = MaterialRef::to(material);
        }
    }
    missing
}

fn swatches_of(setup: &Setup) -> Vec<Swatch> {
    let swatch = |(material, finish): (&Material, Arc<MaterialSet>)| Swatch {
        name: material.name.clone(),
        color: material.preview_color(),
        finish,
    };
    setup.materials().zip(MaterialSet::of_all(setup.materials())).map(swatch).collect()
}
