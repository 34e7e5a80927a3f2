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
    document::{AssetRecipe, Flaw, Front},
    report::{Outlines, asset_remarks, loose_parts},
    sim::{Frame, Keep, Recording, Setup},
};
use blastlab_geometry::{Anchors, Asset, Progress};
use blastlab_runtime::Tick;
use egui::Context;

use crate::{
    editor::job::{Panic, catch_panic},
    render::AssetMeshes,
};

/// How often the window is woken to show the progress of a run.
const REPAINT_INTERVAL: Duration = Duration::from_millis(100);

/// All that decides a run.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct RunRequest {
    pub recipe: AssetRecipe,
    pub anchors: Option<Anchors>,
    pub setup: Setup,
}

/// A fractured and anchored asset, ready to be drawn.
#[derive(Clone)]
pub(crate) struct StagedAsset {
    pub asset: Arc<Asset>,
    pub meshes: Arc<AssetMeshes>,
    /// The drawing under a vehicle's heatmap. Other assets have none.
    pub outlines: Option<Arc<Outlines>>,
    /// Sentences on where the asset is not what its maker would expect.
    pub remarks: Arc<[String]>,
    /// The names of the parts whose chunks all float.
    pub loose_parts: Arc<[String]>,
}

/// Why a run stopped early.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RunFailure {
    #[error("{0}.")]
    Fracture(Flaw),
    /// The recording has outgrown its limit, for this reason.
    #[error("{0}.")]
    Overflow(&'static str),
    #[error("Fracturing was cancelled.")]
    Cancelled,
    #[error(transparent)]
    Panic(Panic),
}

pub(super) enum RunUpdate {
    Started(StagedAsset, Box<Recording>),
    Stepped(Arc<Frame>),
    Finished,
    Failed(RunFailure),
}

/// The window's end of a run that has been asked for. Dropping it cancels the run.
pub(super) struct Ticket {
    pub updates: Receiver<RunUpdate>,
    pub fracture_progress: Progress,
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.fracture_progress.cancel();
    }
}

/// The worker's end of a run that has been asked for.
struct RunOrder {
    request: RunRequest,
    updates: Sender<RunUpdate>,
    fracture_progress: Progress,
}

pub(super) struct Worker {
    orders: Sender<RunOrder>,
}

impl Worker {
    /// The thread ends when the worker is dropped.
    pub fn spawn(window: Context) -> Self {
        let (orders, inbox) = channel();
        std::thread::spawn(move || serve(&inbox, &window));
        Self { orders }
    }

    pub fn start(&self, request: RunRequest) -> Ticket {
        let (sender, receiver) = channel();
        let progress = Progress::default();
        let order = RunOrder { request, updates: sender, fracture_progress: progress.clone() };
        // The thread outlives every panic of a run, so it is there to receive.
        let _ = self.orders.send(order);
        Ticket { updates: receiver, fracture_progress: progress }
    }
}

fn serve(inbox: &Receiver<RunOrder>, window: &Context) {
    let mut cache = AssetCache::default();
    // The preview has a pool of its own, so that no other work holds it up.
    let pool = rayon::ThreadPoolBuilder::new().build().ok();

    while let Ok(oldest) = inbox.recv() {
        let order = inbox.try_iter().last().unwrap_or(oldest);
        let mut run = || match cache.stage(&order.request, &order.fracture_progress) {
            Ok(staged) => simulate(&staged, &order, window),
            Err(flaw) => Some(RunUpdate::Failed(RunFailure::Fracture(flaw))),
        };
        let result = catch_panic(|| match &pool {
            Some(pool) => pool.install(run),
            None => run(),
        });
        let last_update =
            result.unwrap_or_else(|panic| Some(RunUpdate::Failed(RunFailure::Panic(panic))));

        if let Some(update) = last_update
            && order.updates.send(update).is_ok()
        {
            window.request_repaint();
        }
    }
}

/// Returns the run's last update, or `None` if the run was cancelled.
fn simulate(staged: &StagedAsset, order: &RunOrder, window: &Context) -> Option<RunUpdate> {
    let mut last_repaint = Instant::now();
    let watch = |recording: &Recording| {
        if let Some(cause) = recording.overflow() {
            return ControlFlow::Break(Some(RunUpdate::Failed(RunFailure::Overflow(cause))));
        }
        let is_first = recording.latest_tick() == Tick(0);
        let update = if is_first {
            RunUpdate::Started(staged.clone(), recording.clone().into())
        } else {
            RunUpdate::Stepped(recording.latest().clone())
        };
        if order.updates.send(update).is_err() {
            return ControlFlow::Break(None);
        }
        if is_first || last_repaint.elapsed() > REPAINT_INTERVAL {
            last_repaint = Instant::now();
            window.request_repaint();
        }
        ControlFlow::Continue(())
    };
    let setup = order.request.setup.clone();
    let (_, stop) = Recording::run(staged.asset.clone(), setup, Keep::Every, watch);
    stop.unwrap_or(Some(RunUpdate::Finished))
}

/// The latest asset. Unlike a study's `Runner`, which keeps every asset that it has made, this keeps
/// one, and keeps its fracture while the anchors are dragged or painted.
#[derive(Default)]
struct AssetCache {
    fractured: Option<(AssetRecipe, Asset)>,
    staged: Option<(StageKey, StagedAsset)>,
}

/// What a staged asset depends on besides its fracture.
#[derive(PartialEq)]
struct StageKey {
    anchors: Option<Anchors>,
    front: Option<Front>,
    crumples: bool,
}

impl AssetCache {
    fn stage(&mut self, request: &RunRequest, progress: &Progress) -> Result<StagedAsset, Flaw> {
        let RunRequest { recipe, anchors, setup } = request;
        if self.fractured.as_ref().is_none_or(|(known, _)| known != recipe) {
            self.fractured = Some((recipe.clone(), recipe.build(progress)?));
            self.staged = None;
        }
        let (_, fractured) = self.fractured.as_ref().expect("the asset has just been fractured");

        let key =
            StageKey { anchors: anchors.clone(), front: setup.front(), crumples: setup.crumples() };
        self.staged.take_if(|(known, _)| *known != key);
        let (_, staged) = self.staged.get_or_insert_with(|| {
            let asset = match anchors {
                Some(anchors) => anchors.apply(fractured),
                None => fractured.clone(),
            };
            let staged = StagedAsset {
                meshes: AssetMeshes::new(&asset, setup.crumples()).into(),
                outlines: setup.front().map(|front| Outlines::new(&asset, front).into()),
                remarks: asset_remarks(&asset, &recipe.source).into(),
                loose_parts: loose_parts(&asset, &recipe.source).into(),
                asset: asset.into(),
            };
            (key, staged)
        });
        Ok(staged.clone())
    }
}
