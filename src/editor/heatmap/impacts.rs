//! The list of a run's impacts.

use blastlab_core::figures::compact;
use egui::{Rect, RichText, ScrollArea, Sense, Ui, UiBuilder};

use super::{
    cell_plot,
    command::HeatmapCommand,
    reading::{Reading, Since},
};
use crate::editor::{
    PanelContext, TimelineCommand,
    theme::{GAP, severity_color},
    widgets::{ListRow, Mark},
    words,
};

/// Shows it at the right of `ui`, over the plot of the pointed cell, and returns the room that is left.
pub(super) fn beside(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) -> Rect {
    const WIDTH: f32 = 220.0;
    let room = ui.available_rect_before_wrap();
    let (left, mut right) = room.split_left_right_at_x(room.right() - WIDTH);
    if let Some(cell) =
        panel.view.heatmap.hovered.or(panel.view.heatmap.selected).filter(|_| reading.is_of_a_run)
    {
        let below;
        (right, below) = right.split_top_bottom_at_fraction(0.36);
        cell_plot::show(
            &mut ui.new_child(UiBuilder::new().id_salt("cell").max_rect(below)),
            panel,
            reading,
            cell,
        );
    }
    show(&mut ui.new_child(UiBuilder::new().id_salt("impacts").max_rect(right)), panel, reading);
    left.with_max_x(left.right() - 3.0 * GAP)
}

fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) {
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
            let selected = reading.isolated == Some(index);
            let severity = reading.bands.severity_of(impact.damage());
            // A parked vehicle's speed says nothing about what hit it.
            let how = match impact.cause {
                Some(cause) if impact.speed < 0.5 || impact.is_blast() => {
                    words::of_kind(cause.label()).to_lowercase()
                }
                _ => format!("{:.0} km/h", impact.speed),
            };
            let row = ListRow {
                mark: Mark::Swatch(severity_color(ui, severity)),
                text: impact.location().map_or("Core", |location| location.name()),
                detail: RichText::new(format!("{:.2} s, {how}", impact.first.seconds()))
                    .small()
                    .weak(),
                selected,
                sense: Sense::click(),
            };
            let summary = format!(
                "{}: {} until {:.2} s",
                severity.name(),
                compact(impact.damage()),
                impact.last.seconds()
            );
            if row.show(ui).on_hover_text(summary).clicked() {
                panel.send(HeatmapCommand::CountSince(if selected {
                    Since::Start
                } else {
                    Since::Impact(impact.first)
                }));
                panel.send(TimelineCommand::Seek(impact.last));
            }
        }
    });
}
