use egui::Context;

use crate::{
    editor::{app::Editor, command::ViewCommand, dialogs::Prompt},
    sim::Tick,
};

impl Editor {
    pub(super) fn execute_view(&mut self, context: &Context, command: ViewCommand) {
        let end = Tick::of_event(self.workspace.scenario.content.duration);
        let playback = &mut self.view.playback;
        match command {
            ViewCommand::PlayOrPause => {
                if playback.tick() >= end {
                    playback.seek(Tick(0));
                }
                playback.playing = !playback.playing;
            }
            ViewCommand::Step(ticks) => {
                let tick = Tick(playback.tick().0.saturating_add_signed(ticks));
                self.execute_view(context, ViewCommand::Seek(tick));
            }
            ViewCommand::Seek(tick) => {
                playback.seek(tick.min(end));
                playback.playing = false;
            }
            ViewCommand::Jump(is_forward) => {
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
                self.execute_view(context, ViewCommand::Seek(target.unwrap_or(now)));
            }
            ViewCommand::JumpToFirstBreak => {
                if let Some(tick) = self.preview.shown.as_ref().and_then(|run| run.first_break()) {
                    self.execute_view(context, ViewCommand::Seek(tick));
                }
            }
            ViewCommand::SetPage(page) => self.view.page = page,
            ViewCommand::ShowPalette => self.prompt = Some(Prompt::Palette(Default::default())),
            ViewCommand::ShowWelcome => self.prompt = Some(Prompt::welcome()),
            ViewCommand::SetSpeed(speed) => playback.speed = speed,
            ViewCommand::Frame => self.view.framed = None,
            ViewCommand::CancelWork if self.geometry.awaited().is_some() => self.geometry.cancel(),
            ViewCommand::CancelWork => self.preview.cancel(),
            ViewCommand::RunAgain => self.preview.forget_request(),
            ViewCommand::SetTool(tool) => {
                (self.view.tool, self.view.picking_anchors) = (tool, false)
            }
            ViewCommand::SetOverlay(overlay) => self.view.overlay = overlay,
            ViewCommand::SetTheme(theme) => context.set_theme(theme),
            ViewCommand::CountSince(since) => self.view.heatmap.since = since,
            ViewCommand::ShowConfiguration => self.view.configuration_open = true,
            ViewCommand::ShowControls => self.prompt = Some(Prompt::Controls),
        }
    }
}
