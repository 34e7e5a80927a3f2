use blastlab_core::sim::Tick;

use super::command::TimelineCommand;
use crate::editor::Editor;

impl Editor {
    pub fn execute_timeline(&mut self, command: TimelineCommand) {
        let end = Tick::of_event(self.workspace.scenario.content.duration);
        let playback = &mut self.view.playback;
        match command {
            TimelineCommand::PlayOrPause => {
                if playback.tick() >= end {
                    playback.seek(Tick(0));
                }
                playback.playing = !playback.playing;
            }
            TimelineCommand::Step(ticks) => {
                let tick = Tick(playback.tick().0.saturating_add_signed(ticks));
                self.execute_timeline(TimelineCommand::Seek(tick));
            }
            TimelineCommand::Seek(tick) => {
                playback.seek(tick.min(end));
                playback.playing = false;
            }
            TimelineCommand::Jump(is_forward) => {
                let (now, first_break) = (
                    playback.tick(),
                    self.preview.shown.as_ref().and_then(|run| run.first_break()),
                );
                let forces = self
                    .workspace
                    .scenario
                    .content
                    .forces
                    .iter()
                    .map(|force| Tick::of_event(force.time));
                let events = forces.chain(first_break).chain([Tick(0), end]);
                let target = if is_forward {
                    events.filter(|&it| it > now).min()
                } else {
                    events.filter(|&it| it < now).max()
                };
                self.execute_timeline(TimelineCommand::Seek(target.unwrap_or(now)));
            }
            TimelineCommand::JumpToFirstBreak => {
                if let Some(tick) = self.preview.shown.as_ref().and_then(|run| run.first_break()) {
                    self.execute_timeline(TimelineCommand::Seek(tick));
                }
            }
            TimelineCommand::SetSpeed(speed) => playback.speed = speed,
        }
    }
}
