//! The run that follows from the open documents. Any change to them starts it again.

mod worker;

use std::sync::Arc;

use blastlab_core::{
    document::{Configuration, MaterialRef, Scenario},
    finish::Finish,
    material::{Color, Library, Material},
    sim::{Effect, Recording, Setup, Tick},
    study::{Case, Outcome, VehicleImpact, impacts_in},
};

use self::worker::{Request, Stage, Ticket, Update, Worker};
use super::Workspace;

/// The recording of the preview, with what is needed to show it.
pub(super) struct Run {
    pub stage: Stage,
    recording: Recording,
    /// Tells it from the other runs.
    pub number: u64,
    /// Empty unless the asset is a vehicle.
    pub impacts: Vec<VehicleImpact>,
}

impl Run {
    /// By tick and by force.
    pub fn effects(&self) -> Vec<Arc<Vec<Effect>>> {
        (0..=self.latest_tick().0).map(|tick| self.frame(Tick(tick)).effects.clone()).collect()
    }
}

impl std::ops::Deref for Run {
    type Target = Recording;

    fn deref(&self) -> &Recording {
        &self.recording
    }
}

/// What one part is shown as.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Swatch {
    pub name: String,
    pub color: Color,
    pub finish: Arc<Finish>,
}

/// The documents that the preview was last derived from, and the material that stood in.
struct Followed(Arc<Scenario>, Arc<Library>, Arc<Configuration>, Option<Material>);

pub(super) struct Preview {
    worker: Worker,
    followed: Option<Followed>,
    runs_begun: u64,
    /// The documents as they are run, unless there is an obstacle.
    pub case: Option<Arc<Case>>,
    request: Option<Request>,
    ticket: Option<Ticket>,
    /// A new run stays here until it has caught up with the time cursor, so that the picture does
    /// not jump back to the start on every edit.
    catching_up: Option<Run>,
    /// Whether `shown` is the run of `request`.
    is_current: bool,
    pub shown: Option<Run>,
    /// Why the documents cannot be run as they are.
    pub obstacle: Option<String>,
    /// Why the latest run stopped early.
    pub failure: Option<String>,
    /// The names of the scenario's materials that the library lacks.
    pub missing: Vec<String>,
    /// By part id.
    pub swatches: Vec<Swatch>,
}

impl Preview {
    pub fn new(context: egui::Context) -> Self {
        Self {
            worker: Worker::spawn(context),
            followed: None,
            runs_begun: 0,
            case: None,
            request: None,
            ticket: None,
            catching_up: None,
            is_current: false,
            shown: None,
            obstacle: None,
            failure: None,
            missing: Vec::new(),
            swatches: Vec::new(),
        }
    }

    /// Starts a new run if the documents call for another than the latest. `stand_in` takes the
    /// place of materials that the library lacks.
    pub fn follow(&mut self, workspace: &Workspace, stand_in: Option<&Material>) {
        let (scenario, library, configuration) = (
            &workspace.scenario.content,
            &workspace.library.content,
            &workspace.configuration.content,
        );
        let is_same = |it: &Followed| {
            Arc::ptr_eq(&it.0, scenario)
                && Arc::ptr_eq(&it.1, library)
                && Arc::ptr_eq(&it.2, configuration)
                && (self.missing.is_empty() || it.3.as_ref() == stand_in)
        };
        if self.followed.as_ref().is_some_and(is_same) {
            return;
        }
        self.followed = Some(Followed(
            scenario.clone(),
            library.clone(),
            configuration.clone(),
            stand_in.cloned(),
        ));
        self.case = None;

        let mut scenario = Scenario::clone(scenario);
        self.missing.clear();
        for part in
            scenario.family.parts.iter_mut().filter(|part| part.material.find(library).is_none())
        {
            if !self.missing.contains(&part.material.name) {
                self.missing.push(part.material.name.clone());
            }
            if let Some(material) = stand_in {
                part.material = MaterialRef::to(material);
            }
        }

        if scenario.family.asset.link().is_some_and(|link| link.loaded.is_none()) {
            // Its file is being read.
            (self.request, self.ticket, self.catching_up, self.shown) = (None, None, None, None);
            (self.obstacle, self.failure) = (None, None);
            return;
        }
        let setup = Setup::new(&scenario, library, configuration);
        self.obstacle = setup.as_ref().err().map(ToString::to_string);
        if let Some(error) = &workspace.library_error
            && library.materials.is_empty()
        {
            self.obstacle = Some(format!("The project's library is not open: {}", error.cause()));
        }
        let Ok(setup) = setup else { return };
        let swatch = |(material, finish): (&Material, Arc<Finish>)| Swatch {
            name: material.name.clone(),
            color: material.preview_color(),
            finish,
        };
        self.swatches =
            setup.materials().zip(Finish::of_all(setup.materials())).map(swatch).collect();

        let request =
            Request { recipe: scenario.recipe(), anchors: scenario.family.anchoring(), setup };
        let (name, configuration) =
            (workspace.scenario.name.clone(), Configuration::clone(configuration));
        self.case = Some(Case { name, scenario, library: library.clone(), configuration }.into());
        if self.request.as_ref() != Some(&request) {
            self.ticket = Some(self.worker.start(request.clone()));
            (self.request, self.catching_up) = (Some(request), None);
            (self.is_current, self.failure) = (false, None);
        }
    }

    /// Takes in the frames that have arrived.
    pub fn receive(&mut self, cursor: Tick) {
        let updates: Vec<Update> =
            self.ticket.iter().flat_map(|it| it.updates.try_iter()).collect();
        let has_news = !updates.is_empty();
        for update in updates {
            let newest = if self.is_current { &mut self.shown } else { &mut self.catching_up };
            match update {
                Update::Started(stage, recording) => {
                    self.runs_begun += 1;
                    let (number, impacts) = (self.runs_begun, Vec::new());
                    *newest = Some(Run { stage, recording: *recording, number, impacts });
                }
                Update::Stepped(frame) => {
                    newest.iter_mut().for_each(|run| run.recording.push(frame.clone()))
                }
                Update::Finished => self.ticket = None,
                Update::Failed(cause) => (self.failure, self.ticket) = (Some(cause), None),
            }
        }

        let is_ready = |run: &mut Run| run.latest_tick() >= cursor || self.ticket.is_none();
        if let Some(run) = self.catching_up.take_if(is_ready) {
            self.is_current = true;
            if let Some(former) = self.shown.replace(run) {
                // Freeing a large asset and its recording takes longer than a frame.
                std::thread::spawn(move || drop(former));
            }
        }
        if let Some(run) = self.shown.as_mut().filter(|run| has_news || run.impacts.is_empty()) {
            run.impacts = impacts_in(&run.history);
        }
    }

    /// The run of the documents as they are now, if it is on show.
    pub fn current(&self) -> Option<&Run> {
        self.shown.as_ref().filter(|_| self.is_current && self.obstacle.is_none())
    }

    /// Once the run of the documents as they are has ended.
    pub fn outcome(&self) -> Option<Outcome> {
        let (run, case) = (self.current()?, self.case.as_ref()?);
        run.is_finished().then(|| Outcome::new(Case::clone(case), run.recording.clone()))
    }

    /// From 0 to 1 while the asset is being fractured.
    pub fn fracturing(&self) -> Option<f32> {
        let share = self.ticket.as_ref()?.progress.share();
        (!self.is_current && self.catching_up.is_none() && share > 0.0).then_some(share)
    }

    /// Stops the run until the documents change or it is asked for again.
    pub fn cancel(&mut self) {
        (self.ticket, self.catching_up) = (None, None);
        self.failure = Some("Fracturing was cancelled.".to_owned());
    }

    pub fn forget_request(&mut self) {
        (self.request, self.followed) = (None, None);
    }

    /// From 0 to 1 while a run is being simulated.
    pub fn progress(&self) -> Option<f32> {
        self.ticket.as_ref()?;
        let newest = if self.is_current { &self.shown } else { &self.catching_up };
        Some(
            newest
                .as_ref()
                .map_or(0.0, |run| run.latest_tick().0 as f32 / run.setup.last_tick.0 as f32),
        )
    }
}
