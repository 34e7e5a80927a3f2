//! The form for how the asset is cut into chunks, and what came of that.

use blastlab_core::{
    document::{AssetSource, Family, ParameterValue, fracture_settings},
    report::{asset_text, hierarchy_text},
};
use blastlab_geometry::{Asset, Fracture, Pattern};
use blastlab_runtime::ChunkId;
use egui::{Slider, Ui};
use lucide_icons::Icon;

use super::{AssetView, command::ScenarioCommand};
use crate::editor::{
    preview::run::StagedAsset,
    shell::PanelContext,
    theme::{GAP, ROW},
    widgets::{
        self,
        form::{self, NumberField},
        small_button,
    },
};

/// The room for the Seams checkbox beside the Explode slider, in points.
const SEAMS_WIDTH: f32 = 72.0;

pub(super) fn show(ui: &mut Ui, panel: &mut PanelContext<'_>, view: &mut AssetView) {
    let family = panel.scenario().family();
    if let Some(before) = family.asset.fracture() {
        let mut fracture = before.clone();
        cut_settings(ui, &mut fracture);
        seed(ui, panel, view);

        // Without the seams a change to the cut could not be seen.
        view.shows_seams |= fracture != before;
        let mut recut = family.clone();
        recut.asset.set_fracture(fracture);
        if recut != *family {
            panel.send(recut);
        }
    }

    form::row(ui, "Explode", "Draws the chunks apart, to show their cut faces and bonds.", |ui| {
        ui.spacing_mut().slider_width = ui.available_width() - SEAMS_WIDTH;
        ui.add(Slider::new(&mut view.explosion, 0.0..=1.0).show_value(false))
            .accessible_name("Explode");
        ui.checkbox(&mut view.shows_seams, "Seams")
            .on_hover_text("Draws a line where chunks meet.");
    });
    if let Some(run) = panel.preview.shown() {
        depth_slider(ui, &run.asset, &mut view.depth);
        outcome(ui, panel, run.staged());
    }
}

fn cut_settings(ui: &mut Ui, fracture: &mut Fracture) {
    let help = "Voronoi: stone and concrete. Clustered: small chunks round a point. Radial: glass. \
                Splinters: wood, with the grain along the longest side. Slices: blocks. Bricks: masonry.";
    form::pick(ui, ["Pattern", help], &mut fracture.pattern, &Pattern::ALL, Pattern::label);
    if fracture.pattern.has_focus() {
        form::parameter(ui, &fracture_settings::FOCUS, ParameterValue::Point(&mut fracture.focus));
    }
    form::parameter(ui, &fracture_settings::CHUNKS, ParameterValue::Count(&mut fracture.chunks));
    let label = |levels: u32| if levels > 1 { "Two: large and small" } else { "One" };
    form::pick(
        ui,
        ["Levels", fracture_settings::LEVELS.help],
        &mut fracture.levels,
        &[1, 2],
        label,
    );
}

fn seed(ui: &mut Ui, panel: &mut PanelContext<'_>, view: &mut AssetView) {
    let current = panel.scenario().seed_of(panel.scenario().active());
    form::row(ui, "Seed", "Each seed gives another fracture of the same shape.", |ui| {
        let field = NumberField {
            name: "Seed",
            unit: "",
            range: Some(0.0..=f64::from(u32::MAX)),
            step: 0.1,
            whole: true,
            width: ui.available_width() - ROW - 1.5 * GAP,
        };
        let mut seed = current as f64;
        if field.show(ui, &mut seed).changed() {
            panel.send(ScenarioCommand::SetSeed(seed as u64));
        }
        if small_button(ui, Icon::Dices, "Next seed", true).clicked() {
            view.shows_seams = true;
            panel.send(ScenarioCommand::SetSeed(current.wrapping_add(1)));
        }
    });
}

/// Shown only for an asset with chunks inside chunks.
fn depth_slider(ui: &mut Ui, asset: &Asset, chosen: &mut Option<usize>) {
    // A flat asset has its support chunks and one root.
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
            let slider = Slider::new(&mut depth, 0..=asset.depths().len() - 1);
            if ui.add(slider).accessible_name("Depth of the chunks").changed() {
                *chosen = Some(depth);
            }
        },
    );
}

fn outcome(ui: &mut Ui, panel: &mut PanelContext<'_>, staged: &StagedAsset) {
    let mut lines = vec![asset_text(&staged.asset)];
    lines.extend(hierarchy_text(&staged.asset));
    widgets::remark(ui, &lines.join("\n"));
    for remark in staged.remarks.iter() {
        widgets::warning(ui, &format!("{remark}."));
    }

    let family = panel.scenario().family();
    if let AssetSource::Mesh(mesh) = &family.asset
        && !staged.loose_parts.is_empty()
        && ui.button("Leave out the floating parts").clicked()
    {
        let mut mesh = mesh.clone();
        mesh.import.leave_out.extend_from_slice(&staged.loose_parts);
        panel.send(Family { asset: AssetSource::Mesh(mesh), ..family.clone() });
    }
}
