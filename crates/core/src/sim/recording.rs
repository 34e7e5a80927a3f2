//! What is kept of a run: a recording for each object, and the loop that makes them.

use std::{ops::ControlFlow, sync::Arc};

use blastlab_geometry::Asset;
use blastlab_runtime::Tick;

use super::{Frame, PlacedAsset, Setup, Simulation, Totals, cover::CoverGauge};

/// Which frames a recording keeps. It has the totals of every tick either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    FirstAndLatest,
    /// The same two frames, and [`Totals::cover_left`] for every tick.
    CoverHistory,
    /// Every frame, each with its cover left and the ledger entries that explain its damage.
    Every,
}

/// A run of all of a scenario's objects, as far as it has come.
#[derive(Clone)]
pub struct SceneRecording {
    /// In the scenario's order. There is at least one, and all have come to the same tick.
    pub objects: Vec<Recording>,
}

impl SceneRecording {
    /// Runs to the end. `watch` sees the recording at the start and after each tick, and may stop the
    /// run with a value, which is then returned too.
    pub fn run<T: Send>(
        objects: Vec<PlacedAsset>,
        keep: Keep,
        mut watch: impl FnMut(&Self) -> ControlFlow<T> + Send,
    ) -> (Self, Option<T>) {
        let mut simulation = Simulation::of_scene(objects.clone());
        if keep == Keep::Every {
            simulation = simulation.with_ledger();
        }
        let mut gauges = match keep {
            Keep::FirstAndLatest => Vec::new(),
            Keep::CoverHistory | Keep::Every => CoverGauge::of_each(&objects),
        };
        let mut frames_of = |simulation: &Simulation| {
            let mut frames = simulation.frames();
            for (frame, gauge) in frames.iter_mut().zip(&mut gauges) {
                frame.totals.cover_left = Some(gauge.measure(frame));
            }
            Vec::from_iter(frames.into_iter().map(Arc::new))
        };

        let begin = |(PlacedAsset { asset, setup }, first): (PlacedAsset, Arc<Frame>)| {
            let history = vec![first.totals];
            Recording { asset, setup, keep, frames: vec![first], history, bytes: 0 }
        };
        let objects = objects.into_iter().zip(frames_of(&simulation)).map(begin).collect();
        let mut recording = Self { objects };

        // From outside a pool, every tick would have to wake a thread and wait for it.
        let stop = rayon::scope(|_| {
            loop {
                match watch(&recording) {
                    ControlFlow::Continue(()) if !simulation.is_finished() => simulation.step(),
                    flow => return flow.break_value(),
                }
                recording.push(frames_of(&simulation));
            }
        });
        (recording, stop)
    }

    /// Adds a tick, with a frame for each object.
    pub fn push(&mut self, frames: Vec<Arc<Frame>>) {
        for (object, frame) in self.objects.iter_mut().zip(frames) {
            object.push(frame);
        }
    }

    pub fn latest_tick(&self) -> Tick {
        self.objects[0].latest_tick()
    }

    /// The message with which to stop the run, once its frames take too much memory.
    pub fn overflow(&self) -> Option<&'static str> {
        const LARGEST: usize = 2 << 30;
        if self.objects.iter().map(|object| object.bytes).sum::<usize>() > LARGEST {
            Some("The run is too large to record; use fewer chunks or a shorter duration")
        } else {
            None
        }
    }
}

/// One object's part in a run.
#[derive(Clone)]
pub struct Recording {
    pub asset: Arc<Asset>,
    pub setup: Setup,
    keep: Keep,
    /// The frames that are kept. The first is always there.
    frames: Vec<Arc<Frame>>,
    /// The totals of every tick from 0 on.
    pub history: Vec<Totals>,
    /// The memory that the frames take. It is counted only if every frame is kept.
    bytes: usize,
}

impl Recording {
    /// As [`SceneRecording::run`], for an object that is alone in the world.
    pub fn run<T: Send>(
        asset: Arc<Asset>,
        setup: Setup,
        keep: Keep,
        mut watch: impl FnMut(&Self) -> ControlFlow<T> + Send,
    ) -> (Self, Option<T>) {
        let alone = vec![PlacedAsset { asset, setup }];
        let (mut scene, stop) = SceneRecording::run(alone, keep, |scene| watch(&scene.objects[0]));
        (scene.objects.swap_remove(0), stop)
    }

    fn push(&mut self, frame: Arc<Frame>) {
        if self.keep == Keep::Every {
            self.bytes += frame.bytes_beyond(self.latest());
        } else {
            self.frames.truncate(1);
        }
        self.history.push(frame.totals);
        self.frames.push(frame);
    }

    pub fn latest_tick(&self) -> Tick {
        Tick(self.history.len() as u32 - 1)
    }

    /// The frame of `tick`, or the latest if that one is not there.
    pub fn frame(&self, tick: Tick) -> &Arc<Frame> {
        &self.frames[(tick.0 as usize).min(self.frames.len() - 1)]
    }

    pub fn latest(&self) -> &Arc<Frame> {
        self.frame(self.latest_tick())
    }

    /// The most pieces that move in any one tick.
    pub fn most_moving(&self) -> usize {
        self.history.iter().map(|totals| totals.pieces_moving).max().unwrap_or(0)
    }

    /// [`Totals::cover_left`] of the latest tick. It is measured now if the recording lacks it.
    pub fn measure_cover(&self) -> f64 {
        let latest = self.latest();
        let measure = || CoverGauge::new(self.asset.clone(), self.setup.start.pose).measure(latest);
        latest.totals.cover_left.unwrap_or_else(measure)
    }

    pub fn first_break(&self) -> Option<Tick> {
        first_break(&self.history)
    }

    pub fn is_finished(&self) -> bool {
        self.latest_tick() >= self.setup.last_tick
    }
}

/// The tick in which the first bond broke. `history` has the totals of every tick from 0 on.
pub fn first_break(history: &[Totals]) -> Option<Tick> {
    let tick = history.partition_point(|totals| totals.bonds_broken == 0);
    if tick < history.len() { Some(Tick(tick as u32)) } else { None }
}
