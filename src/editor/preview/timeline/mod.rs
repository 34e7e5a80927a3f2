//! The time cursor, and how it moves through the run.

mod command;
mod panel;
mod track;

use blastlab_runtime::Tick;
use egui::Context;

use crate::editor::{
    preview::run::Preview,
    shell::{Feature, HandlerContext, OpenScope, menu},
    workspace::Workspace,
};

pub(crate) use self::command::TimelineCommand;

/// Playback moves on by at most this many seconds, however long a frame took.
const LONGEST_FRAME: f64 = 0.25;

pub(crate) struct Timeline {
    /// The time cursor, in seconds. Slow motion needs finer steps than ticks.
    time: f64,
    is_playing: bool,
    /// 1 is real time.
    speed: f64,
    /// Where playback pauses before the end, this once.
    pause_at: Option<Tick>,
    /// The time of the last frame by egui's clock, if playback went on after it.
    last_frame_at: Option<f64>,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { time: 0.0, is_playing: true, speed: 1.0, pause_at: None, last_frame_at: None }
    }
}

impl Feature for Timeline {
    fn on_open(&mut self, scope: OpenScope, workspace: &Workspace) {
        if scope.includes_scenario() {
            // A snapshot's damage is shown on the whole vehicle, not on what the scenario's crash leaves.
            let is_playing = !workspace.is_scenario_blank() && workspace.snapshot.is_none();
            *self = Self { is_playing, ..Self::default() };
        }
    }
}

impl Timeline {
    pub fn now(&self) -> Tick {
        Tick::nearest(self.time)
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// Plays on by the time since the last frame. Playback waits for ticks that are not recorded yet.
    pub fn update(&mut self, window: &Context, preview: &Preview) {
        let clock = window.input(|input| input.time);
        let elapsed =
            self.last_frame_at.take().map_or(0.0, |last| (clock - last).min(LONGEST_FRAME));
        let Some(run) = preview.current() else {
            if preview.shown().is_none() && preview.obstacle().is_some() {
                self.is_playing = false;
            }
            return;
        };

        if self.is_playing {
            let recorded = run.latest_tick().seconds();
            self.time = (self.time + elapsed * self.speed).min(recorded.max(self.time));
        }
        let run_end =
            if preview.failure().is_some() { run.latest_tick() } else { run.setup.last_tick };
        let end = self.pause_at.map_or(run_end, |pause| pause.min(run_end));
        if self.now() >= end {
            self.pause(end);
        }

        if self.is_playing {
            self.last_frame_at = Some(clock);
            window.request_repaint();
        }
    }

    pub fn handle(&mut self, command: TimelineCommand, context: &HandlerContext<'_>) {
        let scenario = &context.workspace.scenario.content;
        let end = Tick::of_event(scenario.duration);
        let now = self.now();
        let first_break = || context.preview.first_break();
        let events = || {
            let forces = scenario.forces.iter().map(|force| Tick::of_event(force.time));
            forces.chain(first_break()).chain([Tick(0), end])
        };

        match command {
            TimelineCommand::PlayOrPause => {
                if now >= end {
                    self.move_to(Tick(0));
                }
                self.is_playing = !self.is_playing;
            }
            TimelineCommand::Play { from, until } => {
                self.move_to(from);
                self.is_playing = true;
                self.pause_at = until;
            }
            TimelineCommand::SetSpeed(speed) => self.speed = speed,

            TimelineCommand::Seek(tick) => self.pause(tick.min(end)),
            TimelineCommand::Step(ticks) => {
                self.pause(Tick(now.0.saturating_add_signed(ticks)).min(end))
            }
            TimelineCommand::JumpForward => {
                let next = events().filter(|&event| event > now).min();
                self.pause(next.unwrap_or(now).min(end));
            }
            TimelineCommand::JumpBack => {
                let previous = events().filter(|&event| event < now).max();
                self.pause(previous.unwrap_or(now).min(end));
            }
            TimelineCommand::JumpToFirstBreak => {
                if let Some(tick) = first_break() {
                    self.pause(tick.min(end));
                }
            }
        }
    }

    fn move_to(&mut self, tick: Tick) {
        self.time = tick.seconds();
        self.pause_at = None;
    }

    fn pause(&mut self, tick: Tick) {
        self.move_to(tick);
        self.is_playing = false;
    }
}

/// The places that the time cursor can jump to.
pub(crate) fn jump_menu() -> Vec<menu::MenuItem> {
    vec![
        menu::action("Go to the first break", TimelineCommand::JumpToFirstBreak),
        menu::action("Go to the next hit", TimelineCommand::JumpForward),
        menu::action("Go to the hit before", TimelineCommand::JumpBack),
    ]
}
