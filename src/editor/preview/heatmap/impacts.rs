//! The list of a run's impacts.

use blastlab_core::{
    figures::compact,
    sections::{Cell, SeverityBands},
    study::VehicleImpact,
};
use egui::{Rect, Response, RichText, ScrollArea, Sense, Ui, UiBuilder};

use super::{
    cell_plot,
    command::{HeatmapCommand, Since},
    reading::DamageReading,
};
use crate::editor::{
    preview::timeline::TimelineCommand,
    shell::PanelContext,
    theme::{self, GAP},
    widgets::{ListRow, RowMark},
    words,
};

const WIDTH: f32 = 220.0;

/// Shows the list at the right of `ui`, over the plot of `cell`. Returns the room that is left.
pub(super) fn show_at_the_right(
    ui: &mut Ui,
    panel: &mut PanelContext<'_>,
    reading: &DamageReading,
    cell: Option<Cell>,
) -> Rect {
    let room = ui.available_rect_before_wrap();
    let (left, mut list_room) = room.split_left_right_at_x(room.right() - WIDTH);
    if let Some(cell) = cell
        && reading.is_of_a_run
    {
        let (above, below) = list_room.split_top_bottom_at_fraction(0.36);
        list_room = above;
        let mut ui = ui.new_child(UiBuilder::new().id_salt("cell").max_rect(below));
        cell_plot::show(&mut ui, panel, reading.assessment.channel(), cell);
    }
    list(
        &mut ui.new_child(UiBuilder::new().id_salt("impacts").max_rect(list_room)),
        panel,
        reading,
    );
    left.with_max_x(left.right() - 3.0 * GAP)
}

fn list(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &DamageReading) {
    ui.label(RichText::new("Impacts; click one to see it alone").small().weak());
    if reading.impacts.is_empty() {
        ui.weak(if reading.is_of_a_run {
            "None. Add a crash with + under Forces."
        } else {
            "A snapshot has none."
        });
        return;
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (index, impact) in reading.impacts.iter().enumerate() {
            let is_isolated = reading.isolated == Some(index);
            if row(ui, impact, reading.bands, is_isolated).clicked() {
                let since = if is_isolated { Since::Start } else { Since::Impact(impact.first) };
                panel.send(HeatmapCommand::CountSince(since));
                panel.send(TimelineCommand::Seek(impact.last));
            }
        }
    });
}

fn row(ui: &mut Ui, impact: &VehicleImpact, bands: SeverityBands, selected: bool) -> Response {
    let severity = bands.severity_of(impact.damage());
    // A parked vehicle's speed says nothing about what hit it.
    let how = match impact.cause {
        Some(source) if impact.speed < 0.5 || impact.is_blast() => {
            words::of_source(source).to_lowercase()
        }
        _ => format!("{:.0} km/h", impact.speed),
    };
    let row = ListRow {
        mark: RowMark::Swatch(theme::severity_color(ui, severity)),
        text: impact.location().map_or("Core", |location| location.name()),
        detail: RichText::new(format!("{:.2} s, {how}", impact.first.seconds())).small().weak(),
        selected,
        sense: Sense::click(),
    };
    let summary = format!(
        "{}: {} until {:.2} s. {}",
        severity.name(),
        compact(impact.damage()),
        impact.last.seconds(),
        impact.lost
    );
    row.show(ui).on_hover_text(summary)
}
