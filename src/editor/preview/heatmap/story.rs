//! The tab that tells a vehicle's damage in words: how bad it is, and what each impact has lost.

use blastlab_core::{document::CrashFigure, study::VehicleImpact};
use egui::{Label, RichText, ScrollArea, Ui, UiBuilder};

use super::{HeatmapPanel, impacts};
use crate::editor::{
    shell::PanelContext,
    theme::{self, GAP},
    widgets,
};

impl HeatmapPanel {
    pub fn story_ui(&self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let Some(reading) = self.reading() else { return };
        let room = impacts::show_at_the_right(ui, panel, reading, self.detailed_cell());
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("story").max_rect(room));

        let told = match reading.isolated {
            Some(index) => &reading.impacts[index..=index],
            None => {
                &reading.impacts
                    [..reading.impacts.partition_point(|impact| impact.first <= panel.now)]
            }
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add_space(GAP);
            ui.add(Label::new(RichText::new(&reading.summary).font(theme::bold(14.0))).wrap());
            for impact in told {
                let text = match told {
                    [_] => impact.lost.to_string(),
                    _ => impact.story(&reading.bands),
                };
                ui.add(Label::new(text).wrap());
                if let Some(figures) = main_figures(impact) {
                    widgets::remark(ui, &figures);
                }
            }
        });
    }
}

/// As in "Crush 0.65 m  ·  Cabin intrusion 0.04 m". `None` if the impact has no crash figures.
fn main_figures(impact: &VehicleImpact) -> Option<String> {
    let figures = impact.crash_figures()?;
    let text_of = |figure: CrashFigure| {
        Some(format!("{} {}", figure.label(), figure.text(figures.get(figure)?)))
    };
    let texts = [CrashFigure::Crush, CrashFigure::CabinIntrusion, CrashFigure::PeakG]
        .into_iter()
        .filter_map(text_of);
    Some(Vec::from_iter(texts).join("  ·  "))
}
