use blastlab_core::sections::Channel;
use egui::{CentralPanel, Frame, Margin, Panel, Ui};

use super::{command::LogCommand, list, overview, player};
use crate::editor::{PanelContext, PathPurpose, widgets, words};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    panel.view.logs.follow();
    buttons(ui, panel);
    ui.separator();
    let logs = &mut panel.view.logs;
    let (channel, bands) = (logs.channel(), panel.workspace.configuration.content.severity_bands);
    let has_folders = !logs.folders.is_empty();
    if let Some(log) = &mut logs.log {
        let show = |ui: &mut Ui| match log {
            Ok(log) => player::show(ui, log, channel, bands),
            Err(cause) => widgets::problem(ui, cause),
        };
        if !has_folders {
            return drop(ui.scope(show));
        }
        let frame = Frame::new().inner_margin(Margin { left: 10, ..Margin::ZERO });
        Panel::right("log").frame(frame).exact_size(320.0).show(ui, show);
    } else if !has_folders {
        ui.weak("Open a vehicle's damage as a game has logged it: a series of snapshots in JSON or CSV, or a folder of them.");
        return;
    }
    CentralPanel::no_frame()
        .frame(Frame::new().inner_margin(Margin { right: 10, ..Margin::ZERO }))
        .show(ui, |ui| {
            overview::show(ui, panel);
            ui.separator();
            list::show(ui, panel);
        });
}

fn buttons(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let logs = &panel.view.logs;
    let (shown, has_folder) = (logs.channel(), !logs.folders.is_empty());
    let mut channel = shown;
    let progress = logs.job.as_ref().map(|it| it.progress.share());
    let channels = |ui: &mut Ui| {
        for choice in [Channel::Beam, Channel::Collision] {
            ui.selectable_value(&mut channel, choice, words::of_channel(choice));
        }
    };
    widgets::split_row(ui, channels, |ui| {
        for (label, purpose, is_enabled) in [
            ("Open a log…", PathPurpose::OpenLog, true),
            ("Open a folder…", PathPurpose::OpenLogs, true),
            ("Compare with a folder…", PathPurpose::CompareLogs, has_folder),
        ] {
            if ui.add_enabled(is_enabled, egui::Button::new(label)).clicked() {
                panel.send(purpose);
            }
        }
        if let Some(share) = progress {
            widgets::progress_bar(ui, share, 120.0);
            if ui.button("Cancel").clicked() {
                panel.send(LogCommand::Cancel);
            }
        }
    });
    if channel != shown {
        let suitable = panel.view.logs.suitable_channel();
        panel.view.logs.choice.choose(channel, suitable);
    }
}
