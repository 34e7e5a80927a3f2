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
    document::{AssetRecipe, Flaw, Front, Scenario},
    report::{Outlines, asset_remarks, loose_parts},
    sim::{Frame, Keep, PlacedAsset, SceneRecording, Setup, check_placements},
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

/// All that decides one object's part in a run.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ObjectRequest {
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
    /// The objects cannot start where they are. The run has only its first frame.
    #[error("{0}.")]
    Placement(Flaw),
    /// The recording has outgrown its limit, for this reason.
    #[error("{0}.")]
    Overflow(&'static str),
    #[error("Fracturing was cancelled.")]
    Cancelled,
    #[error(transparent)]
    Panic(Panic),
}

pub(super) enum RunUpdate {
    Started(Vec<StagedAsset>, SceneRecording),
    /// The next frame of each object.
    Stepped(Vec<Arc<Frame>>),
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
    request: Vec<ObjectRequest>,
    /// What the request was made from. Messages take their names from it.
    scenario: Arc<Scenario>,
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

    pub fn start(&self, request: Vec<ObjectRequest>, scenario: Arc<Scenario>) -> Ticket {
        let (sender, receiver) = channel();
        let progress = Progress::default();
        let order =
            RunOrder { request, scenario, updates: sender, fracture_progress: progress.clone() };
        // The thread outlives every panic of a run, so it is there to receive.
        let _ = self.orders.send(order);
        Ticket { updates: receiver, fracture_progress: progress }
    }
}

fn serve(inbox: &Receiver<RunOrder>, window: &Context) {
    let mut cache = StagedAssets::default();
    // The preview has a pool of its own, so that no other work holds it up.
    let pool = rayon::ThreadPoolBuilder::new().build().ok();

    while let Ok(oldest) = inbox.recv() {
        let order = inbox.try_iter().last().unwrap_or(oldest);
        let mut run = || match cache.stage(&order) {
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
fn simulate(staged: &[StagedAsset], order: &RunOrder, window: &Context) -> Option<RunUpdate> {
    let place = |(staged, request): (&StagedAsset, &ObjectRequest)| PlacedAsset {
        asset: staged.asset.clone(),
        setup: request.setup.clone(),
    };
    let objects = Vec::from_iter(staged.iter().zip(&order.request).map(place));
    // The first frame is sent all the same, so that the user sees what has to be moved.
    let mut misplaced = check_placements(&order.scenario, &objects).err();

    let mut last_repaint = Instant::now();
    let watch = |recording: &SceneRecording| {
        if let Some(cause) = recording.overflow() {
            return ControlFlow::Break(Some(RunUpdate::Failed(RunFailure::Overflow(cause))));
        }
        let is_first = recording.latest_tick() == Tick(0);
        let update = if is_first {
            RunUpdate::Started(staged.to_vec(), recording.clone())
        } else {
            RunUpdate::Stepped(recording.objects.iter().map(|run| run.latest().clone()).collect())
        };
        if order.updates.send(update).is_err() {
            return ControlFlow::Break(None);
        }
        if let Some(flaw) = misplaced.take() {
            return ControlFlow::Break(Some(RunUpdate::Failed(RunFailure::Placement(flaw))));
        }
        if is_first || last_repaint.elapsed() > REPAINT_INTERVAL {
            last_repaint = Instant::now();
            window.request_repaint();
        }
        ControlFlow::Continue(())
    };
    let (_, stop) = SceneRecording::run(objects, Keep::Every, watch);
    stop.unwrap_or(Some(RunUpdate::Finished))
}

/// The assets of the latest run. Unlike a study's `Runner`, which keeps every asset that it has made,
/// this keeps only those in use, and keeps their fractures while anchors are dragged or painted.
#[derive(Default)]
struct StagedAssets {
    fractured: Vec<(AssetRecipe, Asset)>,
    staged: Vec<(StageKey, StagedAsset)>,
}

/// All that a staged asset depends on. Copies have equal keys.
#[derive(PartialEq)]
struct StageKey {
    recipe: AssetRecipe,
    anchors: Option<Anchors>,
    front: Option<Front>,
    crumples: bool,
}

impl StageKey {
    fn of(ObjectRequest { recipe, anchors, setup }: &ObjectRequest) -> Self {
        let (recipe, anchors) = (recipe.clone(), anchors.clone());
        Self { recipe, anchors, front: setup.front(), crumples: setup.crumples() }
    }
}

impl StagedAssets {
    /// The asset of each of the order's objects.
    fn stage(&mut self, order: &RunOrder) -> Result<Vec<StagedAsset>, Flaw> {
        let keys = Vec::from_iter(order.request.iter().map(StageKey::of));
        self.fractured.retain(|(recipe, _)| keys.iter().any(|key| key.recipe == *recipe));
        self.staged.retain(|(known, _)| keys.contains(known));

        let mut assets = Vec::new();
        for (index, key) in keys.into_iter().enumerate() {
            let staged = self.stage_one(key, &order.fracture_progress);
            assets.push(staged.map_err(|flaw| order.scenario.in_family(index, flaw))?);
        }
        Ok(assets)
    }

    fn stage_one(&mut self, key: StageKey, progress: &Progress) -> Result<StagedAsset, Flaw> {
        if let Some((_, staged)) = self.staged.iter().find(|(known, _)| *known == key) {
            return Ok(staged.clone());
        }
        let StageKey { recipe, anchors, front, crumples } = &key;
        let fractured = match self.fractured.iter().position(|(known, _)| known == recipe) {
            Some(index) => &self.fractured[index].1,
            None => &self.fractured.push_mut((recipe.clone(), recipe.build(progress)?)).1,
        };
        let asset = match anchors {
            Some(anchors) => anchors.apply(fractured),
            None => fractured.clone(),
        };
        let staged = StagedAsset {
            meshes: AssetMeshes::new(&asset, *crumples).into(),
            outlines: front.map(|front| Outlines::new(&asset, front).into()),
            remarks: asset_remarks(&asset, &recipe.source).into(),
            loose_parts: loose_parts(&asset, &recipe.source).into(),
            asset: asset.into(),
        };
        self.staged.push((key, staged.clone()));
        Ok(staged)
    }
}
