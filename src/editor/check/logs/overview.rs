//! Each open folder's counts, with its mean and its worst heatmap.

use blastlab_core::{
    report::{Heatmap, Outlines, counted},
    sections::{Channel, Snapshot},
    study::LogFolder,
};
use egui::{RichText, Ui, vec2};
use lucide_icons::Icon;

use super::{command::LogCommand, folder::OpenLogFolder};
use crate::editor::{
    preview::heatmap::painting,
    shell::PanelContext,
    theme::{self, GAP},
    widgets::{self, small_button},
};

/// A tooltip lists no more warnings or errors than this.
const MOST_LISTED: usize = 20;
const MOST_LOCATIONS_SHOWN: usize = 3;

pub(super) fn show(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    folders: &[OpenLogFolder],
    channel: Channel,
) {
    let height = (0.5 * ui.available_height() / folders.len() as f32).clamp(140.0, 240.0);
    // The folders share each scale, so that their colours can be compared.
    let top_of_means =
        folders.iter().map(|folder| folder.summary.mean.worst_cell(channel)).fold(0.0, f64::max);
    let top_of_worst =
        folders.iter().map(|folder| folder.summary.worst.worst_cell(channel)).fold(0.0, f64::max);
    let heatmap = |ui: &mut Ui, title: &str, sections: &Snapshot, top: f64| {
        ui.label(RichText::new(title).small().weak());
        painting::show(ui, &Heatmap::of(sections, channel, top, Outlines::usual()), height);
    };

    for (position, folder) in folders.iter().enumerate() {
        let title = format!("{}: {}", folder.name(), counted(folder.summary.logs.len(), "log"));
        widgets::heading(ui, &title, |ui| {
            if small_button(ui, Icon::X, &format!("Close {}", folder.name()), true).clicked() {
                panel.send(LogCommand::CloseFolder(position));
            }
        });
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = vec2(4.0 * GAP, GAP / 2.0);
            ui.columns_const(|[left, middle, right]| {
                left.vertical(|ui| {
                    counts(ui, &folder.summary);
                    troubles(ui, folder);
                });
                heatmap(middle, "The mean of each cell", &folder.summary.mean, top_of_means);
                heatmap(right, "The worst of each cell", &folder.summary.worst, top_of_worst);
            });
        });
    }
}

/// How many logs have each severity, and where their worst impacts are.
fn counts(ui: &mut Ui, summary: &LogFolder) {
    ui.spacing_mut().item_spacing.x = 1.5 * GAP;
    ui.spacing_mut().interact_size.y = 14.0;
    let share = |count: usize| format!("{:.0} %", 100.0 * count as f64 / summary.logs.len() as f64);
    for &(severity, count) in summary.severities.iter().rev() {
        ui.horizontal(|ui| {
            widgets::swatch(ui, theme::severity_color(ui, severity));
            ui.label(format!("{count} {}", severity.name().to_lowercase()));
            ui.weak(share(count));
        });
    }

    let locations: Vec<String> = summary
        .locations
        .iter()
        .map(|&(location, count)| format!("{} {}", location.name(), share(count)))
        .collect();
    if !locations.is_empty() {
        let commonest = locations[..locations.len().min(MOST_LOCATIONS_SHOWN)].join(", ");
        widgets::remark(ui, &format!("Worst impact: {commonest}"))
            .on_hover_text(locations.join("\n"));
    }
}

/// The logs that have warnings, and the files that could not be read.
fn troubles(ui: &mut Ui, OpenLogFolder { summary, errors, .. }: &OpenLogFolder) {
    let doubtful = summary.logs.iter().filter(|log| !log.warnings.is_empty()).count();
    if doubtful > 0 {
        let text = format!("{} with a warning", counted(doubtful, "log"));
        let all: Vec<String> = summary.warnings().take(MOST_LISTED).cloned().collect();
        ui.scope(|ui| widgets::warning(ui, &text)).response.on_hover_text(all.join("\n"));
    }

    let Some(first) = errors.first() else { return };
    let name = first.path().file_name().unwrap_or_default().display();
    let text = match errors.len() - 1 {
        _ if summary.logs.is_empty() => first.to_string(),
        0 => format!("Not read: {name}"),
        more => format!("Not read: {name} and {more} more"),
    };
    let all: Vec<String> = errors.iter().take(MOST_LISTED).map(ToString::to_string).collect();
    ui.scope(|ui| widgets::problem(ui, &text)).response.on_hover_text(all.join("\n"));
}
