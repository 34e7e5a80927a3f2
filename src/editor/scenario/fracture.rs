//! How the asset is cut into chunks, and what came of it.

use blastlab_core::{
    document::{AssetSource, Slot, fracture_settings},
    report::{asset_text, hierarchy_text},
};
use blastlab_geometry::{Asset, ChunkId, Fracture, Pattern};
use egui::{Slider, Ui};
use lucide_icons::Icon;

use super::command::ScenarioCommand;
use crate::editor::{
    PanelContext,
    theme::{GAP, ROW},
    widgets::{
        self,
        form::{self, NumberField},
        small_button,
    },
};

pub(crate) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>) {
    let mut family = panel.scenario().family.clone();
    if let Some(mut fracture) = family.asset.fracture() {
        settings(ui, panel, &mut fracture);
        // Or a change to the cut could not be seen.
        panel.view.scenario.shows_seams |= Some(&fracture) != family.asset.fracture().as_ref();
        family.asset.set_fracture(fracture);
    }
    if family != panel.scenario().family {
        panel.send(family.clone());
    }

    form::row(ui, "Explode", "Draws the chunks apart, to show their cut faces and bonds.", |ui| {
        const SEAMS_WIDTH: f32 = 72.0;
        ui.spacing_mut().slider_width = ui.available_width() - SEAMS_WIDTH;
        ui.add(Slider::new(&mut panel.view.scenario.explosion, 0.0..=1.0).show_value(false))
            .accessible_name("Explode");
        ui.checkbox(&mut panel.view.scenario.shows_seams, "Seams")
            .on_hover_text("Draws a line where chunks meet.");
    });
    if let Some(run) = &panel.preview.shown {
        depth(ui, &run.asset, &mut panel.view.scenario.depth);
        let lines = std::iter::once(asset_text(&run.asset)).chain(hierarchy_text(&run.asset));
        widgets::remark(ui, &lines.collect::<Vec<_>>().join("\n"));
        run.stage.remarks.iter().for_each(|remark| widgets::warning(ui, &format!("{remark}.")));
        if let (AssetSource::Mesh(mesh), true) =
            (&mut family.asset, !run.stage.loose_parts.is_empty())
            && ui.button("Leave out the floating parts").clicked()
        {
            mesh.import.leave_out.extend_from_slice(&run.stage.loose_parts);
            panel.send(family);
        }
    }
}

/// Only for an asset with chunks inside chunks.
fn depth(ui: &mut Ui, asset: &Asset, chosen: &mut Option<usize>) {
    let is_flat = asset.chunk_ids().len() == asset.support_chunks().len() + 1;
    if is_flat {
        *chosen = None;
        return;
    }
    let mut depth = chosen.unwrap_or(asset.lineage(ChunkId::at(0)).count() - 1);
    form::row(
        ui,
        "View depth",
        "Which level of the chunks is shown. At 0 it is the whole asset.",
        |ui| {
            ui.spacing_mut().slider_width = ui.available_width() - 56.0;
            if ui
                .add(Slider::new(&mut depth, 0..=asset.depths().len() - 1))
                .accessible_name("Depth of the chunks")
                .changed()
            {
                *chosen = Some(depth);
            }
        },
    );
}

fn settings(ui: &mut Ui, panel: &mut PanelContext<'_>, fracture: &mut Fracture) {
    let help = "Voronoi: stone and concrete. Clustered: small chunks round a point. Radial: glass. \
                Splinters: wood, with the grain along the longest side. Slices: blocks. Bricks: masonry.";
    form::pick(ui, ["Pattern", help], &mut fracture.pattern, &Pattern::ALL, Pattern::label);
    if fracture.pattern.has_focus() {
        form::parameter(ui, &fracture_settings::FOCUS, Slot::Point(&mut fracture.focus));
    }
    form::parameter(ui, &fracture_settings::CHUNKS, Slot::Count(&mut fracture.chunks));
    let label = |levels: u32| if levels > 1 { "Two: large and small" } else { "One" };
    form::pick(
        ui,
        ["Levels", fracture_settings::LEVELS.help],
        &mut fracture.levels,
        &[1, 2],
        label,
    );

    let scenario = panel.scenario();
    form::row(ui, "Seed", "Each seed gives another fracture of the same shape.", |ui| {
        let mut seed = scenario.seed as f64;
        let (range, width) =
            (Some(0.0..=f64::from(u32::MAX)), ui.available_width() - ROW - 1.5 * GAP);
        let field = NumberField { name: "Seed", unit: "", range, step: 0.1, whole: true, width };
        if field.show(ui, &mut seed).changed() {
            panel.send(ScenarioCommand::SetSeed(seed as u64));
        }
        if small_button(ui, Icon::Dices, "Next seed", true).clicked() {
            panel.view.scenario.shows_seams = true;
            panel.send(ScenarioCommand::SetSeed(scenario.seed.wrapping_add(1)));
        }
    });
}
