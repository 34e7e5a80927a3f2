//! Each open folder's counts, with its mean and its worst heatmap.

use blastlab_core::{
    report::{Heatmap, Outlines, counted},
    sections::Snapshot,
    study::LogFolder,
};
use egui::{RichText, Ui};
use lucide_icons::Icon;

use super::{command::LogCommand, state::OpenFolder};
use crate::editor::{
    PanelContext,
    heatmap::painting,
    theme::{GAP, severity_color},
    widgets,
};

/// More bad files than this are only counted.
const MOST_ERRORS: usize = 20;

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let (logs, mut closed) = (&panel.view.logs, None);
    let height = (0.5 * ui.available_height() / logs.folders.len() as f32).clamp(140.0, 240.0);
    let channel = logs.channel();
    // The folders share each scale, so that their colours can be compared.
    let heatmap = |ui: &mut Ui,
                   folder: &OpenFolder,
                   title: &str,
                   of: fn(&LogFolder) -> &Snapshot| {
        let top = logs.folders.iter().map(|it| of(&it.summary).worst_cell(channel));
        ui.label(RichText::new(title).small().weak());
        painting::show(
            ui,
            &Heatmap::of(of(&folder.summary), channel, top.fold(0.0, f64::max), Outlines::usual()),
            height,
        );
    };
    for (position, folder) in logs.folders.iter().enumerate() {
        let title = format!("{}: {}", folder.name(), counted(folder.summary.logs.len(), "log"));
        widgets::heading(ui, &title, |ui| {
            if widgets::small_button(ui, Icon::X, &format!("Close {}", folder.name()), true)
                .clicked()
            {
                closed = Some(position);
            }
        });
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(4.0 * GAP, GAP / 2.0);
            ui.columns_const(|[left, middle, right]| {
                left.vertical(|ui| counts(ui, folder));
                heatmap(middle, folder, "The mean of each cell", |it| &it.mean);
                heatmap(right, folder, "The worst of each cell", |it| &it.worst);
            });
        });
    }
    closed.into_iter().for_each(|it| panel.send(LogCommand::CloseFolder(it)));
}

fn counts(ui: &mut Ui, OpenFolder { summary, errors, .. }: &OpenFolder) {
    ui.spacing_mut().item_spacing.x = 1.5 * GAP;
    ui.spacing_mut().interact_size.y = 14.0;
    let share = |count: usize| format!("{:.0} %", 100.0 * count as f64 / summary.logs.len() as f64);
    for &(severity, count) in summary.severities.iter().rev() {
        ui.horizontal(|ui| {
            widgets::swatch(ui, severity_color(ui, severity));
            ui.label(format!("{count} {}", severity.name().to_lowercase()));
            ui.weak(share(count));
        });
    }
    let locations =
        summary.locations.iter().map(|&(it, count)| format!("{} {}", it.name(), share(count)));
    let locations = Vec::from_iter(locations);
    if !locations.is_empty() {
        let commonest = locations[..locations.len().min(3)].join(", ");
        widgets::remark(ui, &format!("Worst impact: {commonest}"))
            .on_hover_text(locations.join("\n"));
    }
    let doubtful = summary.logs.iter().filter(|log| !log.warnings.is_empty()).count();
    if doubtful > 0 {
        let text = format!("{} with a warning", counted(doubtful, "log"));
        let all = Vec::from_iter(summary.warnings().take(MOST_ERRORS).cloned());
        ui.scope(|ui| widgets::warning(ui, &text)).response.on_hover_text(all.join("\n"));
    }
    if let Some(first) = errors.first() {
        let name = first.path().file_name().unwrap_or_default().display();
        let more = (errors.len() > 1).then(|| format!(" and {} more", errors.len() - 1));
        let all = Vec::from_iter(errors.iter().take(MOST_ERRORS).map(ToString::to_string));
        let text = match summary.logs.is_empty() {
            true => first.to_string(),
            false => format!("Not read: {name}{}", more.unwrap_or_default()),
        };
        ui.scope(|ui| widgets::problem(ui, &text)).response.on_hover_text(all.join("\n"));
    }
}
