//! The Game logs tab: its buttons, and where the folders and the player go.

use blastlab_core::{sections::Channel, study::Scoring};
use egui::{Button, CentralPanel, Frame, Margin, Panel, Ui};

use super::{LogsPage, command::LogCommand, overview};
use crate::editor::{
    author::files::PathPurpose,
    shell::PanelContext,
    widgets::{self, split_row},
    words,
};

impl LogsPage {
    pub fn ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        self.toolbar(ui, panel);
        ui.separator();
        let channel = self.channel();
        let scoring = Scoring::with_bands(panel.configuration().severity_bands);
        let has_folders = !self.folders.is_empty();

        if let Some(player) = &mut self.player {
            let show_player = |ui: &mut Ui| match player {
                Ok(player) => player.ui(ui, channel, &scoring),
                Err(error) => widgets::problem(ui, &error.to_string()),
            };
            if has_folders {
                let frame = Frame::new().inner_margin(Margin { left: 10, ..Margin::ZERO });
                Panel::right("log").frame(frame).exact_size(320.0).show(ui, show_player);
            } else {
                ui.scope(show_player);
            }
        } else if !has_folders {
            ui.weak(
                "Open a vehicle's damage as a game has logged it: \
                 a series of snapshots in JSON or CSV, or a folder of them.",
            );
        }

        if has_folders {
            let playing = match &self.player {
                Some(Ok(player)) => Some(player.path()),
                _ => None,
            };
            let frame = Frame::new().inner_margin(Margin { right: 10, ..Margin::ZERO });
            CentralPanel::no_frame().frame(frame).show(ui, |ui| {
                overview::show(ui, panel, &self.folders, channel);
                ui.separator();
                self.list.ui(ui, panel, &self.folders, playing);
            });
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let shown = self.channel();
        let mut chosen = shown;
        let channel_buttons = |ui: &mut Ui| {
            for channel in [Channel::Beam, Channel::Collision] {
                ui.selectable_value(&mut chosen, channel, words::of_channel(channel));
            }
        };
        split_row(ui, channel_buttons, |ui| self.open_buttons(ui, panel));
        if chosen != shown {
            self.channel_choice.choose(chosen, self.suitable_channel());
        }
    }

    fn open_buttons(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        if ui.button("Open a log…").clicked() {
            panel.send(PathPurpose::OpenLog);
        }
        if ui.button("Open a folder…").clicked() {
            panel.send(PathPurpose::OpenLogFolder);
        }
        if ui.add_enabled(!self.folders.is_empty(), Button::new("Compare with a folder…")).clicked()
        {
            panel.send(PathPurpose::CompareLogFolder);
        }
        if let Some(job) = &self.job {
            widgets::progress_bar(ui, job.progress(), 120.0);
            if ui.button("Cancel").clicked() {
                panel.send(LogCommand::Cancel);
            }
        }
    }
}
