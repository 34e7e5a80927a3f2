//! The thread that simulates, so that the window never waits for it.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
    time::{Duration, Instant},
};

use crate::{
    asset::Asset,
    editor::heatmap::Contours,
    project::Recipe,
    render::Meshes,
    sim::{Frame, Setup, Simulation},
};

/// A run stops when its frames take this many bytes.
const LARGEST_RECORDING: usize = 2 << 30;
/// How often the window is woken to show the progress of a run.
const REPORT_EVERY: Duration = Duration::from_millis(100);

/// All that decides a run.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Request {
    pub recipe: Recipe,
    pub setup: Setup,
}

/// A fractured asset, ready to be drawn.
#[derive(Clone)]
pub(in crate::editor) struct Stage {
    pub asset: Arc<Asset>,
    pub meshes: Arc<Meshes>,
    pub contours: Arc<Contours>,
}

pub(super) enum Update {
    Started(Stage, Arc<Frame>),
    Stepped(Arc<Frame>),
    Finished { hash: u64 },
    Failed(String),
}

pub(super) struct Worker(Sender<(Request, Sender<Update>)>);

impl Worker {
    /// The thread ends when the worker is dropped.
    pub fn spawn(context: egui::Context) -> Self {
        let (requests, inbox) = channel::<(Request, Sender<Update>)>();
        std::thread::spawn(move || {
            let mut cache = None;
            while let Ok(first) = inbox.recv() {
                let (request, updates) = inbox.try_iter().last().unwrap_or(first);
                let run = AssertUnwindSafe(|| simulate(&request, &mut cache, &updates, &context));
                let crashed = Update::Failed(
                    "The simulation crashed. Your documents are unharmed.".to_owned(),
                );
                if let Some(last) = catch_unwind(run).unwrap_or(Some(crashed))
                    && updates.send(last).is_ok()
                {
                    context.request_repaint();
                }
            }
        });
        Self(requests)
    }

    /// Starts a run. Dropping the receiver cancels it.
    pub fn start(&self, request: Request) -> Receiver<Update> {
        let (updates, receiver) = channel();
        // The thread outlives every panic of a run, so it is there to receive.
        let _ = self.0.send((request, updates));
        receiver
    }
}

/// Returns the run's last update, or `None` if it was cancelled.
fn simulate(
    request: &Request,
    cache: &mut Option<(Recipe, Stage)>,
    updates: &Sender<Update>,
    context: &egui::Context,
) -> Option<Update> {
    let stage = match cache {
        Some((recipe, stage)) if *recipe == request.recipe => stage.clone(),
        _ => {
            let asset = match request.recipe.build() {
                Ok(asset) => asset,
                Err(flaw) => return Some(Update::Failed(flaw.message)),
            };
            let (meshes, contours) = (Meshes::new(&asset).into(), Contours::new(&asset).into());
            cache
                .insert((request.recipe.clone(), Stage { asset: asset.into(), meshes, contours }))
                .1
                .clone()
        }
    };

    let mut simulation = Simulation::start(stage.asset.clone(), request.setup.clone());
    let mut previous = Arc::new(simulation.frame());
    updates.send(Update::Started(stage, previous.clone())).ok()?;
    context.request_repaint();

    let (mut bytes, mut reported) = (0, Instant::now());
    while !simulation.is_finished() {
        simulation.step();
        let frame = Arc::new(simulation.frame());
        bytes += frame.bytes_beyond(&previous);
        if bytes > LARGEST_RECORDING {
            let cause = "The run is too large to record; use fewer chunks or a shorter duration.";
            return Some(Update::Failed(cause.to_owned()));
        }
        updates.send(Update::Stepped(frame.clone())).ok()?;
        previous = frame;
        if reported.elapsed() > REPORT_EVERY {
            reported = Instant::now();
            context.request_repaint();
        }
    }
    Some(Update::Finished { hash: simulation.hash() })
}
