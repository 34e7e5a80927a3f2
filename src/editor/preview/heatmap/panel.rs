//! The flat heatmap beside the 3D view, with its severity, its scale and the pointed cell.

use std::sync::Arc;

use blastlab_core::{
    figures::compact,
    sections::{Cell, Channel, Reference},
    study::VehicleImpact,
};
use egui::{Button, Frame, Label, Margin, Popup, RichText, Role, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use strum::VariantArray;

use super::{
    HeatmapPanel,
    command::{DamageExport, HeatmapCommand, Since},
    painting,
    reading::DamageReading,
};
use crate::{
    editor::{
        author::files::PathPurpose,
        shell::PanelContext,
        theme::{self, GAP, ROW, palette},
        widgets::{self, form::NumberField, small_button, split_row},
        words,
    },
    render::Overlay,
};

/// The height that the scale and the pointed cell need under the drawing, in points.
const HEIGHT_BELOW_DRAWING: f32 = 92.0;
/// Two lines. The height is fixed, so that the drawing stays put as the run plays.
const SUMMARY_HEIGHT: f32 = 30.0;

impl HeatmapPanel {
    pub fn ui(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>) {
        let Some(reading) = self.reading.clone() else { return };
        widgets::fade_unless(ui, !panel.preview.shows_an_earlier_run() || !reading.is_of_a_run);

        severity(ui, panel, &reading);
        self.options(ui, panel, &reading);
        self.caption(ui, panel, &reading);
        self.drawing(ui, &reading);
        self.scale(ui, &reading);

        let hides_a_blast = reading.assessment.channel() == Channel::Collision
            && reading.impacts.iter().any(VehicleImpact::is_blast);
        if let Some(cell) = self.detailed_cell() {
            cell_details(ui, &reading, cell);
        } else if hides_a_blast {
            let text = "A blast is no collision. Choose Structural to see its damage.";
            widgets::note(ui, Icon::Info, palette(ui).warning, text);
        } else {
            ui.weak("Point at a cell, or click one, for its values over time.");
        }
        ui.take_available_space();
    }

    fn options(&mut self, ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &DamageReading) {
        let shown = reading.assessment.channel();
        let mut chosen = None;
        split_row(
            ui,
            |ui| self.option_buttons(ui, panel, reading),
            |ui| chosen = channel_buttons(ui, shown),
        );
        if let Some(chosen) = chosen {
            self.settings.channel_choice.choose(chosen, reading.suitable_channel);
        }
        self.last_channel = chosen.unwrap_or(shown);
    }

    fn option_buttons(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext<'_>,
        reading: &DamageReading,
    ) {
        ui.spacing_mut().item_spacing.x = 0.0;
        Popup::menu(&small_button(ui, Icon::Ellipsis, "More heatmap options", true)).show(|ui| {
            panel.menu_item(ui, "Compare with a snapshot file…", PathPurpose::CompareWithSnapshot);
            let mut is_global = self.settings.reference == Reference::GlobalMaximum;
            ui.checkbox(&mut is_global, "Intensity against the worst of all cells")
                .on_hover_text("Instead of each location's own worst cell");
            self.settings.reference =
                if is_global { Reference::GlobalMaximum } else { Reference::OwnMaximum };
        });

        if small_button(ui, Icon::Camera, "Take a snapshot, and show the damage since", true)
            .clicked()
        {
            let name = format!("{:.2} s", panel.now.seconds());
            panel.send(HeatmapCommand::CountSince(Since::Snapshot {
                name,
                sections: Arc::new(reading.new),
            }));
        }

        let label = "Values in the 3D view";
        if widgets::icon_button(ui, Icon::Tag, label, self.shows_values_in_view, ROW)
            .on_hover_text(label)
            .clicked()
        {
            self.shows_values_in_view = !self.shows_values_in_view;
        }
    }

    /// Says what is shown, with the way back to the plain damage of the run.
    fn caption(&self, ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &DamageReading) {
        let way_back = if self.settings.since != Since::Start {
            Some(("Show all of the damage", HeatmapCommand::CountSince(Since::Start)))
        } else if !reading.is_of_a_run {
            Some(("Close the snapshot", HeatmapCommand::CloseSnapshot))
        } else {
            None
        };
        let color = if way_back.is_some() { palette(ui).accent } else { palette(ui).weak };
        let back_button = |ui: &mut Ui| {
            if let Some((label, command)) = way_back
                && small_button(ui, Icon::X, label, true).clicked()
            {
                panel.send(command);
            }
        };
        let text = RichText::new(&reading.caption).small().color(color);
        split_row(ui, back_button, |ui| _ = ui.add(Label::new(text).truncate()));
    }

    fn drawing(&mut self, ui: &mut Ui, reading: &DamageReading) {
        let heatmap = reading.heatmap();
        let drawing = painting::allocate(
            ui,
            &heatmap,
            (ui.available_height() - HEIGHT_BELOW_DRAWING).max(150.0),
        );
        for (index, tile) in drawing.tiles.iter().enumerate() {
            let is_selected = self.selected_cell == Some(tile.cell);
            // The layers have each cell once, so the keyboard goes through those and skips the views.
            let sense = if tile.is_in_a_view { Sense::CLICK } else { Sense::click() };
            let response =
                ui.interact(painting::rect_of(tile), ui.make_persistent_id(index), sense);
            if !tile.is_in_a_view {
                response.widget_info(|| {
                    WidgetInfo::selected(Role::Button, true, is_selected, tile.cell)
                });
            }
            if response.hovered() {
                self.hovered_cell = Some(tile.cell);
            }
            if response.clicked() {
                self.selected_cell = if is_selected { None } else { Some(tile.cell) };
            }
        }
        painting::paint(ui, &heatmap, &drawing, &self.marked_cells());
    }

    fn scale(&mut self, ui: &mut Ui, reading: &DamageReading) {
        let locked_top = &mut self.settings.locked_tops[reading.assessment.channel() as usize];
        let title = RichText::new(reading.scale_title()).small();
        split_row(
            ui,
            |ui| scale_lock(ui, locked_top, reading.top),
            |ui| _ = ui.add(Label::new(title).truncate()),
        );

        let labels = [0.0, 0.5, 1.0].map(|share| compact(share * reading.top));
        widgets::color_scale(
            ui,
            Overlay::Sections,
            ui.available_width(),
            labels.each_ref().map(String::as_str),
        );
    }
}

fn severity(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &DamageReading) {
    let export_button = |ui: &mut Ui| {
        Popup::menu(&small_button(ui, Icon::Download, "Export", true)).show(|ui| {
            for &export in DamageExport::VARIANTS {
                panel.menu_item(ui, export.label(), PathPurpose::ExportDamage(export));
            }
        });
    };
    split_row(ui, export_button, |ui| {
        let severity = reading.bands.severity_of(reading.overall_damage());
        let badge = Frame::new()
            .fill(theme::severity_color(ui, severity))
            .corner_radius(9)
            .inner_margin(Margin::symmetric(8, 1));
        let text = RichText::new(severity.name()).font(theme::bold(12.0)).color(palette(ui).inset);
        badge
            .show(ui, |ui| ui.label(text))
            .inner
            .on_hover_text("The bands are set in Tools > Blast Configuration.");
        ui.weak(compact(reading.overall_damage()))
            .on_hover_text("Overall damage: the sum of the structural damage");
    });
    ui.allocate_ui(vec2(ui.available_width(), SUMMARY_HEIGHT), |ui| {
        ui.set_min_height(SUMMARY_HEIGHT);
        ui.label(RichText::new(&reading.summary).size(12.0));
    });
}

/// Returns the channel that was clicked.
fn channel_buttons(ui: &mut Ui, shown: Channel) -> Option<Channel> {
    ui.spacing_mut().item_spacing.x = 2.0;
    ui.spacing_mut().button_padding.x = 1.5 * GAP;
    let mut clicked = None;
    for (channel, help) in [
        (Channel::Collision, "The impulse of impacts on each cell: BeamNG's collision damage"),
        (Channel::Beam, "How much of the structure in each cell is used up: BeamNG's beam damage"),
    ] {
        if ui
            .add(Button::selectable(channel == shown, words::of_channel(channel)))
            .on_hover_text(help)
            .clicked()
        {
            clicked = Some(channel);
        }
    }
    clicked
}

fn scale_lock(ui: &mut Ui, locked_top: &mut Option<f64>, current_top: f64) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let is_locked = locked_top.is_some();
    let icon = if is_locked { Icon::Lock } else { Icon::LockOpen };
    let button = widgets::icon_button(ui, icon, "Lock the scale", is_locked, ROW);
    if button
        .on_hover_text("Lock the scale, so that colours can be compared between runs")
        .clicked()
    {
        *locked_top = if is_locked { None } else { Some(current_top.ceil()) };
    }

    if let Some(top) = locked_top {
        let field = NumberField {
            name: "Top of the scale",
            unit: "",
            range: Some(1e-6..=1e100),
            step: *top / 200.0,
            whole: false,
            width: 60.0,
        };
        field.show(ui, top);
    }
}

fn cell_details(ui: &mut Ui, reading: &DamageReading, cell: Cell) {
    ui.spacing_mut().item_spacing.y = GAP / 2.0;
    ui.label(RichText::new(cell.to_string()).font(theme::bold(11.5)));
    let values = Channel::ALL.map(|channel| {
        let name = words::of_channel(channel);
        let old = reading.old.get(channel, cell);
        let new = compact(reading.new.get(channel, cell));
        if old == 0.0 {
            format!("{name} {new}")
        } else {
            format!("{name} {} → {new}", compact(old))
        }
    });
    ui.add(Label::new(RichText::new(values.join("  ·  ")).small()).truncate());
}
