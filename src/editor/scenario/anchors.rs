//! Which chunks are bonded to the world.

use blastlab_core::{
    document::{Family, Slot},
    sim::Tick,
};
use blastlab_geometry::{AnchorPlane, Anchors, Axis};
use egui::Ui;
use lucide_icons::Icon;

use crate::{
    editor::{
        PanelContext, SceneCommand, TimelineCommand,
        theme::ROW,
        widgets::{self, form, icon_button, split_row},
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

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let family = &panel.scenario().family;
    if family.front.is_some() {
        widgets::remark(ui, "A vehicle has no anchors.");
        return;
    }
    let is_held = panel.preview.shown.as_ref().is_none_or(|run| run.asset.anchor_count() > 0);
    let own =
        || panel.preview.shown.as_ref().map_or_else(Anchors::base, |run| Anchors::of(&run.asset));
    let before = family.anchors.clone().unwrap_or_else(own);
    let mut anchors = before.clone();

    let mut picking = panel.view.scenario.picking_anchors;
    form::row(ui, "Anchors", "The side at which the asset is bonded to the world.", |ui| {
        let pick = |ui: &mut Ui| {
            let button = icon_button(ui, Icon::Anchor, "Paint anchors", picking, ROW);
            picking ^= button
                .on_hover_text(
                    "Paint anchors: drag over chunks in the 3D view to anchor or free them",
                )
                .clicked();
        };
        split_row(ui, pick, |ui| {
            let side = anchors.plane.map(|plane| plane.side);
            let shown = SIDES.iter().find(|(it, _)| *it == side).map_or("", |(_, name)| name);
            if let Some(side) =
                form::choice(ui, "Anchor plane", shown, Some(side), || SIDES.to_vec())
            {
                let depth = anchors.plane.map_or(0.0, |plane| plane.depth);
                (anchors.plane, anchors.freed) =
                    (side.map(|side| AnchorPlane { side, depth }), Vec::new());
            }
        });
    });
    if let Some(plane) = &mut anchors.plane {
        form::parameter(ui, &Family::ANCHOR_DEPTH, Slot::Number(&mut plane.depth));
    }
    let (held, freed) = (anchors.held.len(), anchors.freed.len());
    if held + freed > 0 {
        let clear = |ui: &mut Ui| {
            if ui.small_button("Clear").clicked() {
                (anchors.held, anchors.freed) = Default::default();
            }
        };
        split_row(ui, clear, |ui| {
            drop(widgets::remark(ui, &format!("Painted: {held} anchored, {freed} freed")))
        });
    }
    if !is_held {
        widgets::warning(
            ui,
            "Nothing holds it to the world, so gravity puts no load on its bonds.",
        );
        if ui.button("Anchor the base").clicked() {
            anchors = Anchors::base();
        }
    }

    if picking != panel.view.scenario.picking_anchors && !picking {
        panel.send(SceneCommand::SetOverlay(Overlay::Look));
    } else if anchors != before || picking != panel.view.scenario.picking_anchors {
        panel.send(SceneCommand::SetOverlay(Overlay::Anchors));
        panel.send(TimelineCommand::Seek(Tick(0)));
    }
    panel.view.scenario.picking_anchors = picking;
    if anchors != before {
        panel.send(Family { anchors: Some(anchors), ..family.clone() });
    }
}
