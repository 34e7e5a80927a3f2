//! Runs a simulation to its end, and keeps what is asked for of it.

use std::{ops::ControlFlow, sync::Arc};

use blastlab_geometry::Asset;
use blastlab_runtime::Tick;

use super::{Frame, Setup, Simulation, Totals, cover::CoverGauge};

/// Which frames a recording keeps. It has the totals of every tick either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    FirstAndLatest,
    /// The same two frames, and [`Totals::cover_left`] for every tick.
    CoverHistory,
    /// Every frame, each with its cover left and the ledger entries that explain its damage.
    Every,
}

/// A run, as far as it has come.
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
    /// Runs to the end. `watch` sees the recording at the start and after each tick, and may stop the
    /// run with a value, which is then returned too.
    pub fn run<T: Send>(
        asset: Arc<Asset>,
        setup: Setup,
        keep: Keep,
        mut watch: impl FnMut(&Self) -> ControlFlow<T> + Send,
    ) -> (Self, Option<T>) {
        let mut simulation = Simulation::start(asset.clone(), setup.clone());
        if keep == Keep::Every {
            simulation = simulation.with_ledger();
        }
        let mut gauge = match keep {
            Keep::FirstAndLatest => None,
            Keep::CoverHistory | Keep::Every => Some(CoverGauge::new(asset.clone())),
        };
        let mut frame_of = |simulation: &Simulation| {
            let mut frame = simulation.frame();
            frame.totals.cover_left = gauge.as_mut().map(|gauge| gauge.measure(&frame));
            Arc::new(frame)
        };

        let frames = vec![frame_of(&simulation)];
        let history = vec![frames[0].totals];
        let mut recording = Self { asset, setup, keep, frames, history, bytes: 0 };

        // From outside a pool, every tick would have to wake a thread and wait for it.
        let stop = rayon::scope(|_| {
            loop {
                match watch(&recording) {
                    ControlFlow::Continue(()) if !simulation.is_finished() => simulation.step(),
                    flow => return flow.break_value(),
                }
                recording.push(frame_of(&simulation));
            }
        });
        (recording, stop)
    }

    pub fn push(&mut self, frame: Arc<Frame>) {
        if self.keep == Keep::Every {
            self.bytes += frame.bytes_beyond(self.latest());
        } else {
            self.frames.truncate(1);
        }
        self.history.push(frame.totals);
        self.frames.push(frame);
    }

    /// The message with which to stop the run, once its frames take too much memory.
    pub fn overflow(&self) -> Option<&'static str> {
        const LARGEST: usize = 2 << 30;
        if self.bytes > LARGEST {
            Some("The run is too large to record; use fewer chunks or a shorter duration")
        } else {
            None
        }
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
        let measure = || CoverGauge::new(self.asset.clone()).measure(latest);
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
