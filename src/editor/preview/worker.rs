//! The thread that simulates, so that the window never waits for it.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
    time::{Duration, Instant},
};

use blastlab_core::{
    document::{Flaw, Front, Recipe},
    report::{Outlines, asset_remarks, loose_parts},
    sim::{Frame, Keep, Recording, Setup, Tick},
};
use blastlab_geometry::{Anchors, Asset, Progress};

use crate::{editor::job::guarded, render::Meshes};

/// How often the window is woken to show the progress of a run.
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// All that decides a run.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Request {
    pub recipe: Recipe,
    pub anchors: Option<Anchors>,
    pub setup: Setup,
}

/// A fractured asset, ready to be drawn.
#[derive(Clone)]
pub(in crate::editor) struct Stage {
    pub asset: Arc<Asset>,
    pub meshes: Arc<Meshes>,
    /// Only for a vehicle.
    pub outlines: Option<Arc<Outlines>>,
    /// Where it is not what its maker would expect.
    pub remarks: Arc<[String]>,
    /// The names of the parts of which everything floats.
    pub loose_parts: Arc<[String]>,
}

/// The latest asset, kept while only the setup or the anchors change.
#[derive(Default)]
struct Cache {
    fractured: Option<(Recipe, Asset)>,
    staged: Option<(StageKey, Stage)>,
}

/// What a stage depends on besides the fracture: the anchors, the front, and whether it crumples.
type StageKey = (Option<Anchors>, Option<Front>, bool);

impl Cache {
    fn stage(
        &mut self,
        Request { recipe, anchors, setup }: &Request,
        progress: &Progress,
    ) -> Result<Stage, Flaw> {
        let (_, asset) = match &mut self.fractured {
            Some(known) if known.0 == *recipe => known,
            slot => {
                let asset = recipe.build(progress)?;
                self.staged = None;
                slot.insert((recipe.clone(), asset))
            }
        };
        let key = (anchors.clone(), setup.front(), setup.crumples());
        self.staged.take_if(|(known, _)| *known != key);
        let (_, stage) = self.staged.get_or_insert_with(|| {
            let asset = anchors.as_ref().map_or_else(|| asset.clone(), |it| it.apply(asset));
            let stage = Stage {
                meshes: Meshes::new(&asset, setup.crumples()).into(),
                outlines: setup.front().map(|it| Outlines::new(&asset, it).into()),
                remarks: asset_remarks(&asset, &recipe.source).into(),
                loose_parts: loose_parts(&asset, &recipe.source).into(),
                asset: asset.into(),
            };
            (key, stage)
        });
        Ok(stage.clone())
    }
}

pub(super) enum Update {
    Started(Stage, Box<Recording>),
    Stepped(Arc<Frame>),
    Finished,
    Failed(String),
}

/// A run that has been asked for. Dropping it cancels the run.
pub(super) struct Ticket {
    pub updates: Receiver<Update>,
    /// How far the asset has been fractured.
    pub progress: Progress,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

pub(super) struct Worker(Sender<(Request, Sender<Update>, Progress)>);

impl Worker {
    /// The thread ends when the worker is dropped.
    pub fn spawn(context: egui::Context) -> Self {
        let (requests, inbox) = channel::<(Request, Sender<Update>, Progress)>();
        std::thread::spawn(move || {
            let mut cache = Cache::default();
            // Of its own, so that no other work holds up the preview.
            let pool = rayon::ThreadPoolBuilder::new().build().ok();
            while let Ok(first) = inbox.recv() {
                let (request, updates, progress) = inbox.try_iter().last().unwrap_or(first);
                let mut run = || match cache.stage(&request, &progress) {
                    Ok(stage) => simulate(stage, &request, &updates, &context),
                    Err(flaw) => Some(Update::Failed(format!("{flaw}."))),
                };
                let run = || match &pool {
                    Some(pool) => pool.install(run),
                    None => run(),
                };
                if let Some(last) =
                    guarded(run).unwrap_or_else(|crash| Some(Update::Failed(crash.to_string())))
                    && updates.send(last).is_ok()
                {
                    context.request_repaint();
                }
            }
        });
        Self(requests)
    }

    pub fn start(&self, request: Request) -> Ticket {
        let ((sender, updates), progress) = (channel(), Progress::default());
        // The thread outlives every panic of a run, so it is there to receive.
        let _ = self.0.send((request, sender, progress.clone()));
        Ticket { updates, progress }
    }
}

/// Returns the run's last update, or `None` if it was cancelled.
fn simulate(
    stage: Stage,
    request: &Request,
    updates: &Sender<Update>,
    context: &egui::Context,
) -> Option<Update> {
    let mut reported = Instant::now();
    let watch = |recording: &Recording| {
        let update = match recording.latest_tick() {
            Tick(0) => Update::Started(stage.clone(), recording.clone().into()),
            _ => Update::Stepped(recording.latest().clone()),
        };
        if let Some(cause) = recording.overflow() {
            return ControlFlow::Break(Some(Update::Failed(format!("{cause}."))));
        } else if updates.send(update).is_err() {
            return ControlFlow::Break(None);
        }
        if recording.latest_tick() == Tick(0) || reported.elapsed() > REPORT_EVERY {
            reported = Instant::now();
            context.request_repaint();
        }
        ControlFlow::Continue(())
    };
    let (_, stop) = Recording::run(stage.asset.clone(), request.setup.clone(), Keep::Every, watch);
    stop.unwrap_or(Some(Update::Finished))
}
