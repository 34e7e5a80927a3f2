//! Adds forces to the scenario.

use blastlab_core::document::{Action, Force, LONGEST_RUN, Scenario};
use blastlab_runtime::Tick;

use super::{ScenarioEditor, command::Selection};
use crate::editor::{
    preview::timeline::TimelineCommand, shell::HandlerContext, workspace::Workspace,
};

/// A run is made long enough to show this many seconds after a new crash or repeat.
const AFTERMATH: f64 = 3.0;
/// Any other new force comes at least this many seconds before the end, and is played for as long.
const GLIMPSE: f64 = 0.75;

impl ScenarioEditor {
    pub(super) fn strike(&mut self, mut force: Force, context: &mut HandlerContext<'_>) {
        // The force comes after what is on screen, so that the past stays as it was. Some forces need
        // longer, for a flight or a run-up.
        let delay = match force.action_with(context.workspace.configuration.content.weapons()) {
            Action::Projectile(_) => 0.25,
            Action::Crash(_) => 0.35,
            _ => 0.05,
        };
        let duration = context.workspace.scenario.content.duration;
        let mut time = context.now.seconds() + delay;
        let mut play_until = None;
        // Two crashes cannot share a moment, so a crash makes the run longer. Other forces move earlier.
        let is_crash = matches!(force.action, Action::Crash(_));
        if is_crash && context.workspace.scenario.content.is_scene() {
            force.object = context.workspace.scenario.content.object().title();
        }
        if !is_crash {
            time = time.min((duration - GLIMPSE).max(duration / 2.0));
            play_until = Some(Tick::nearest(time + GLIMPSE));
        }

        let position = context.workspace.scenario.content.forces.len();
        context.workspace.edit_scenario(None, |scenario| {
            add_force(scenario, Force { time, muted: false, ..force });
            if !is_crash {
                scenario.duration = duration;
            }
        });
        self.select(Some(Selection::Force(position)), context);
        self.new_force = Some(position);
        self.scrolls_to_selected = true;
        context
            .send(TimelineCommand::Play { from: Tick::nearest(time - delay), until: play_until });
    }

    pub(super) fn repeat(
        &mut self,
        force: usize,
        copies: u32,
        interval: f64,
        workspace: &mut Workspace,
    ) {
        self.new_force = None;
        workspace.edit_scenario(None, |scenario| {
            let Some(original) = scenario.forces.get(force).cloned() else { return };
            for count in 1..=copies {
                let time = original.time + f64::from(count) * interval;
                add_force(scenario, Force { time, ..original.clone() });
            }
        });
    }
}

/// Rounds the force's time to hundredths of a second, and makes the run long enough for its aftermath.
fn add_force(scenario: &mut Scenario, force: Force) {
    let time = ((force.time * 100.0).round() / 100.0).min(LONGEST_RUN);
    scenario.forces.push(Force { time, ..force });
    scenario.duration = scenario.duration.max((time + AFTERMATH).floor().min(LONGEST_RUN));
}
