//! The flat heatmap beside the 3D view, with its severity, its scale and the pointed cell.

use std::sync::Arc;

use blastlab_core::{
    figures::compact,
    report::Tile,
    sections::{Cell, Channel, Reference},
    study::VehicleImpact,
};
use egui::{Button, Frame, Label, Margin, Popup, RichText, Role, Sense, Ui, WidgetInfo};
use lucide_icons::Icon;

use super::{
    command::HeatmapCommand,
    painting,
    reading::{Export, Reading, Since},
};
use crate::{
    editor::{
        PanelContext, PathPurpose,
        theme::{self, GAP, ROW, palette, severity_color},
        widgets::{color_scale, form::NumberField, icon_button, note, small_button, split_row},
        words,
    },
    render::Overlay,
};

/// What the scale and the pointed cell need under the drawing.
const BELOW_DRAWING: f32 = 92.0;

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) {
    verdict(ui, panel, reading);
    options(ui, panel, reading);
    basis(ui, panel, reading);
    drawing(ui, panel, reading);
    scale(ui, panel, reading);
    match panel.view.heatmap.hovered.or(panel.view.heatmap.selected) {
        Some(cell) => details(ui, reading, cell),
        None if reading.assessment.channel() == Channel::Collision
            && reading.impacts.iter().any(VehicleImpact::is_blast) =>
        {
            note(
                ui,
                Icon::Info,
                palette(ui).warning,
                "A blast is no collision. Choose Structural to see its damage.",
            );
        }
        None => drop(ui.weak("Point at a cell, or click one, for its values over time.")),
    }
}

fn verdict(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) {
    let export = |ui: &mut Ui| {
        Popup::menu(&small_button(ui, Icon::Download, "Export", true)).show(|ui| {
            for export in Export::ALL {
                panel.menu_item(ui, export.description().0, true, PathPurpose::Export(export));
            }
        });
    };
    split_row(ui, export, |ui| {
        let severity = reading.bands.severity_of(reading.overall_damage());
        let badge = Frame::new()
            .fill(severity_color(ui, severity))
            .corner_radius(9)
            .inner_margin(Margin::symmetric(8, 1));
        let text = RichText::new(severity.name()).font(theme::bold(12.0)).color(palette(ui).well);
        badge
            .show(ui, |ui| ui.label(text))
            .inner
            .on_hover_text("The bands are set in Tools > Blast Configuration.");
        ui.weak(compact(reading.overall_damage()))
            .on_hover_text("Overall damage: the sum of the structural damage");
    });
    // Of a fixed height, so that the drawing stays put as the run plays.
    ui.allocate_ui(egui::vec2(ui.available_width(), 30.0), |ui| {
        ui.set_min_height(30.0);
        ui.label(RichText::new(&reading.summary).size(12.0));
    });
}

fn options(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) {
    let (channel, mut chosen) = (reading.assessment.channel(), None);
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        Popup::menu(&small_button(ui, Icon::Ellipsis, "More heatmap options", true)).show(|ui| {
            panel.menu_item(ui, "Compare with a snapshot file…", true, PathPurpose::CompareWith);
            let mut global = panel.view.heatmap.reference == Reference::GlobalMaximum;
            ui.checkbox(&mut global, "Intensity against the worst of all cells")
                .on_hover_text("Instead of each location's own worst cell");
            panel.view.heatmap.reference =
                if global { Reference::GlobalMaximum } else { Reference::OwnMaximum };
        });
        if small_button(ui, Icon::Camera, "Take a snapshot, and show the damage since", true)
            .clicked()
        {
            let name = format!("{:.2} s", panel.view.playback.tick().seconds());
            panel.send(HeatmapCommand::CountSince(Since::Snapshot {
                name,
                sections: Arc::new(reading.new),
            }));
        }
        let labels = &mut panel.view.heatmap.labels;
        *labels ^= icon_button(ui, Icon::Tag, "Values in the 3D view", *labels, ROW)
            .on_hover_text("Values in the 3D view")
            .clicked();
    };
    split_row(ui, buttons, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 1.5 * GAP;
        for (option, help) in [
            (Channel::Collision, "The impulse of impacts on each cell: BeamNG's collision damage"),
            (
                Channel::Beam,
                "How much of the structure in each cell is used up: BeamNG's beam damage",
            ),
        ] {
            let name = words::of_channel(option);
            if ui.add(Button::selectable(channel == option, name)).on_hover_text(help).clicked() {
                chosen = Some(option);
            }
        }
    });
    if let Some(chosen) = chosen {
        panel.view.heatmap.choice.choose(chosen, reading.suitable_channel);
    }
    panel.view.heatmap.channel = chosen.unwrap_or(channel);
}

/// Says what is shown, with the way back to the plain damage of the run.
fn basis(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) {
    let is_plain = panel.view.heatmap.since == Since::Start;
    let from_file = panel.workspace.snapshot.is_some();
    let back = |ui: &mut Ui| {
        if !is_plain && small_button(ui, Icon::X, "Show all of the damage", true).clicked() {
            panel.send(HeatmapCommand::CountSince(Since::Start));
        } else if is_plain
            && from_file
            && small_button(ui, Icon::X, "Close the snapshot", true).clicked()
        {
            panel.send(HeatmapCommand::CloseSnapshot);
        }
    };
    split_row(ui, back, |ui| {
        let color = if is_plain && !from_file { palette(ui).weak } else { palette(ui).accent };
        ui.add(Label::new(RichText::new(&reading.caption).small().color(color)).truncate());
    });
}

fn drawing(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) {
    let heatmap = reading.heatmap();
    let drawing =
        painting::allocate(ui, &heatmap, (ui.available_height() - BELOW_DRAWING).max(150.0));
    let view = &mut panel.view.heatmap;
    for (index, tile @ &Tile { cell, is_in_a_view, .. }) in drawing.tiles.iter().enumerate() {
        // The layers have each cell once, so the keyboard goes through those alone.
        let sense = if is_in_a_view { Sense::CLICK } else { Sense::click() };
        let response = ui.interact(painting::rect_of(tile), ui.make_persistent_id(index), sense);
        if !is_in_a_view {
            response.widget_info(|| {
                WidgetInfo::selected(Role::Button, true, view.selected == Some(cell), cell)
            });
        }
        if response.hovered() {
            view.hovered = Some(cell);
        }
        if response.clicked() {
            view.selected = Some(cell).filter(|_| view.selected != Some(cell));
        }
    }
    painting::paint(ui, &heatmap, &drawing, &view.marked_cells());
}

fn scale(ui: &mut Ui, panel: &mut PanelContext<'_>, reading: &Reading) {
    let locked = &mut panel.view.heatmap.locked[reading.assessment.channel() as usize];
    let lock = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let icon = if locked.is_some() { Icon::Lock } else { Icon::LockOpen };
        let button = icon_button(ui, icon, "Lock the scale", locked.is_some(), ROW);
        if button
            .on_hover_text("Lock the scale, so that colours can be compared between runs")
            .clicked()
        {
            *locked = locked.is_none().then_some(reading.top.ceil());
        }
        if let Some(top) = locked {
            let (range, step) = (Some(1e-6..=1e100), *top / 200.0);
            NumberField {
                name: "Top of the scale",
                unit: "",
                range,
                step,
                whole: false,
                width: 60.0,
            }
            .show(ui, top);
        }
    };
    split_row(ui, lock, |ui| {
        drop(ui.add(Label::new(RichText::new(reading.scale_title()).small()).truncate()))
    });
    let labels = [0.0, 0.5, 1.0].map(|share| compact(share * reading.top));
    color_scale(ui, Overlay::Sections, ui.available_width(), labels.each_ref().map(String::as_str));
}

fn details(ui: &mut Ui, reading: &Reading, cell: Cell) {
    ui.spacing_mut().item_spacing.y = GAP / 2.0;
    ui.label(RichText::new(cell.to_string()).font(theme::bold(11.5)));
    let values =
        Channel::ALL.map(|it| (it, words::of_channel(it))).map(|(channel, name)| {
            match [&reading.old, &reading.new].map(|snapshot| snapshot.get(channel, cell)) {
                [0.0, new] => format!("{name} {}", compact(new)),
                [old, new] => format!("{name} {} → {}", compact(old), compact(new)),
            }
        });
    ui.add(Label::new(RichText::new(values.join("  ·  ")).small()).truncate());
}
