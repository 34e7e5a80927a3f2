//! The form for which chunks are bonded to the world.

use blastlab_core::document::{Family, ParameterValue};
use blastlab_geometry::{AnchorPlane, Anchors, Axis};
use blastlab_runtime::Tick;
use egui::{Response, Ui};
use lucide_icons::Icon;

use super::AssetView;
use crate::{
    editor::{
        preview::{timeline::TimelineCommand, viewport::ViewCommand},
        shell::PanelContext,
        theme::ROW,
        widgets::{self, form, split_row},
    },
    render::Overlay,
};

const SIDES: [(Option<Axis>, &str); 7] = [
    (Some(Axis::MinusZ), "The base"),
    (Some(Axis::PlusZ), "The top"),
    (Some(Axis::MinusX), "The left side"),
    (Some(Axis::PlusX), "The right side"),
    (Some(Axis::MinusY), "The front"),
    (Some(Axis::PlusY), "The back"),
    (None, "No plane"),
];

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, view: &mut AssetView) {
    let family = panel.scenario().family();
    if family.front.is_some() {
        widgets::remark(ui, "A vehicle has no anchors.");
        return;
    }
    let asset = panel.preview.shown().map(|run| &*run.asset);
    let before =
        family.anchors.clone().unwrap_or_else(|| asset.map_or_else(Anchors::base, Anchors::of));
    let mut anchors = before.clone();

    let mut toggles_brush = false;
    form::row(ui, "Anchors", "The side at which the asset is bonded to the world.", |ui| {
        split_row(
            ui,
            |ui| toggles_brush = brush_button(ui, view.is_painting_anchors).clicked(),
            |ui| side_choice(ui, &mut anchors),
        );
    });
    if let Some(plane) = &mut anchors.plane {
        form::parameter(ui, &Family::ANCHOR_DEPTH, ParameterValue::Number(&mut plane.depth));
    }
    painted_chunks(ui, &mut anchors);
    if asset.is_some_and(|asset| asset.anchor_count() == 0) {
        widgets::warning(
            ui,
            "Nothing holds it to the world, so gravity puts no load on its bonds.",
        );
        if ui.button("Anchor the base").clicked() {
            anchors = Anchors::base();
        }
    }

    if toggles_brush {
        view.is_painting_anchors = !view.is_painting_anchors;
    }
    if toggles_brush && !view.is_painting_anchors {
        panel.send(ViewCommand::SetOverlay(Overlay::Look));
    } else if toggles_brush || anchors != before {
        // Anchors are looked at on the intact asset.
        panel.send(ViewCommand::SetOverlay(Overlay::Anchors));
        panel.send(TimelineCommand::Seek(Tick(0)));
    }
    if anchors != before {
        panel.send(Family { anchors: Some(anchors), ..family.clone() });
    }
}

fn brush_button(ui: &mut Ui, is_painting: bool) -> Response {
    widgets::icon_button(ui, Icon::Anchor, "Paint anchors", is_painting, ROW)
        .on_hover_text("Paint anchors: drag over chunks in the 3D view to anchor or free them")
}

fn side_choice(ui: &mut Ui, anchors: &mut Anchors) {
    let current = anchors.plane.map(|plane| plane.side);
    let shown = SIDES.iter().find(|(side, _)| *side == current).map_or("", |(_, label)| label);
    if let Some(side) = form::choice(ui, "Anchor plane", shown, Some(current), || SIDES.to_vec()) {
        let depth = anchors.plane.map_or(0.0, |plane| plane.depth);
        anchors.plane = side.map(|side| AnchorPlane { side, depth });
        // These chunks were freed from the former plane.
        anchors.freed.clear();
    }
}

fn painted_chunks(ui: &mut Ui, anchors: &mut Anchors) {
    if anchors.held.is_empty() && anchors.freed.is_empty() {
        return;
    }
    let text = format!("Painted: {} anchored, {} freed", anchors.held.len(), anchors.freed.len());
    let clear_button = |ui: &mut Ui| {
        if ui.small_button("Clear").clicked() {
            anchors.held.clear();
            anchors.freed.clear();
        }
    };
    split_row(ui, clear_button, |ui| _ = widgets::remark(ui, &text));
}
