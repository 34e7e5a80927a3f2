//! The tab that tells a vehicle's damage in words: how bad it is, and what each impact has lost.

use egui::{Label, RichText, ScrollArea, Ui, UiBuilder};

use super::{HeatmapPanel, impacts};
use crate::editor::{
    shell::PanelContext,
    theme::{self, GAP},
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
            }
        });
    }
}
