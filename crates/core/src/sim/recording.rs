//! Runs a simulation to its end, and keeps what is asked for of it.

use std::{ops::ControlFlow, sync::Arc};

use blastlab_geometry::Asset;

use super::{Frame, Setup, Simulation, Tick, Totals};

/// Which frames a recording keeps. It has the totals of every tick either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    FirstAndLatest,
    /// Each with its ledger entries, from which damage can be explained.
    Every,
}

/// A run, as far as it has come.
#[derive(Clone)]
pub struct Recording {
    pub asset: Arc<Asset>,
    pub setup: Setup,
    keep: Keep,
    /// There is always at least one.
    frames: Vec<Arc<Frame>>,
    /// The totals of every tick from 0 on.
    pub history: Vec<Totals>,
    /// What its frames take, if it keeps every one.
    bytes: usize,
}

impl Recording {
    /// `watch` sees it at the start and after each tick, and may stop it with a value.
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
        let (frames, history) = (vec![simulation.frame().into()], vec![simulation.totals()]);
        let mut recording = Self { asset, setup, keep, frames, history, bytes: 0 };
        // From outside a pool, every tick would have to wake a thread and wait for it.
        let stop = rayon::scope(|_| {
            loop {
                match watch(&recording) {
                    ControlFlow::Continue(()) if !simulation.is_finished() => simulation.step(),
                    flow => return flow.break_value(),
                }
                recording.push(simulation.frame().into());
            }
        });
        (recording, stop)
    }

    pub fn push(&mut self, frame: Arc<Frame>) {
        if self.keep == Keep::FirstAndLatest {
            self.frames.truncate(1);
        } else {
            self.bytes += frame.bytes_beyond(self.latest());
        }
        self.history.push(frame.totals);
        self.frames.push(frame);
    }

    /// Why it must not go on, once its frames take too much memory.
    pub fn overflow(&self) -> Option<&'static str> {
        const LARGEST: usize = 2 << 30;
        (self.bytes > LARGEST)
            .then_some("The run is too large to record; use fewer chunks or a shorter duration")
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
        self.history.iter().map(|it| it.pieces_moving).max().unwrap_or(0)
    }

    pub fn first_break(&self) -> Option<Tick> {
        first_break(&self.history)
    }

    pub fn is_finished(&self) -> bool {
        self.latest_tick() >= self.setup.last_tick
    }
}

/// `history` has the totals of every tick from 0 on.
pub fn first_break(history: &[Totals]) -> Option<Tick> {
    let tick = history.partition_point(|totals| totals.bonds_broken == 0);
    (tick < history.len()).then_some(Tick(tick as u32))
}
