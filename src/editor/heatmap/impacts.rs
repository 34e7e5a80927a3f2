//! The list of a run's impacts.

use egui::{RichText, ScrollArea, Sense, Ui};

use super::{
    command::HeatmapCommand,
    reading::{Reading, Since},
};
use crate::{
    editor::{
        PanelContext, TimelineCommand,
        theme::severity_color,
        widgets::{ListRow, Mark},
    },
    figures::compact,
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) {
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
                    cause.label().to_lowercase()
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
