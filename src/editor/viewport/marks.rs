//! Picks and marks bonds and chunks: the one whose history is shown, and the weakest.

use blastlab_core::{sim::Fate, study::Subject};
use blastlab_geometry::{Asset, BondId, ChunkId};
use egui::{Align2, Color32, Pos2, Response, Stroke, Ui, vec2};

use super::Lens;
use crate::{
    editor::{Lower, PanelContext, ScenarioCommand, theme::palette, widgets::Tag},
    render::{Overlay, Pick, Picture},
};

pub(super) fn highlights(panel: &PanelContext<'_>, asset: &Asset) -> Vec<ChunkId> {
    match panel.view.subject().filter(|_| panel.view.lower == Lower::Why) {
        Some(Subject::Chunk(chunk)) => vec![chunk],
        Some(Subject::Bond(bond)) => asset.bond(bond).chunks().collect(),
        Some(Subject::Hit(_)) | None => Vec::new(),
    }
}

fn place_of(lens: Lens, picture: &Picture, bond: BondId) -> Option<Pos2> {
    let bond = picture.asset.bonds().get(bond.index())?;
    Some(lens.project(picture.pose_of(bond.chunk).to_world(bond.centroid))?.0)
}

pub(super) fn show(ui: &Ui, panel: &PanelContext<'_>, lens: Lens, picture: &Picture) {
    let palette = palette(ui);
    let ring = |bond: BondId, color: Color32, name: &str| {
        let Some(center) = place_of(lens, picture, bond) else { return };
        ui.painter().circle_stroke(center, 7.0, Stroke::new(4.0, palette.bar.gamma_multiply(0.7)));
        ui.painter().circle_stroke(center, 7.0, Stroke::new(2.0, color));
        let tag = Tag::centered(ui, center + vec2(15.0, 0.0), name.to_owned());
        Tag { align: Align2::LEFT_CENTER, ink: color, ..tag }.paint(ui, &[]);
    };
    let inspected = panel.view.subject().filter(|_| panel.view.lower == Lower::Why);
    if let Some(Subject::Bond(bond)) = inspected {
        ring(bond, palette.accent, &format!("Bond {}", bond.index()));
    }
    let Some((stand, bond)) =
        panel.studies.verdict.stand.as_ref().and_then(|it| Some((it, it.weakest?)))
    else {
        return;
    };
    let is_sound = matches!(stand.fate, Fate::Stands { .. });
    let is_wanted = if is_sound {
        picture.overlay == Overlay::Load
    } else {
        picture.frame.totals.percent_broken() < 5.0
    };
    if is_wanted && inspected != Some(Subject::Bond(bond)) {
        ring(bond, if is_sound { palette.text } else { palette.error }, "Weakest bond");
    }
}

/// A click takes a bond where those are drawn, else a chunk.
pub(super) fn select(
    panel: &mut PanelContext<'_>,
    response: &Response,
    lens: Lens,
    picture: &Picture,
    picked: Option<Pick>,
) {
    let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) else {
        return;
    };
    let bond = nearest_bond(lens, picture, pointer).map(Subject::Bond);
    // With the sections on show, a click is for a cell.
    let subject = bond
        .or(picked.map(|it| Subject::Chunk(it.chunk)))
        .filter(|_| picture.overlay != Overlay::Sections);
    match subject {
        Some(subject) => panel.view.inspect(Some((subject, &picture.asset))),
        None => panel.send(ScenarioCommand::Select(None)),
    }
}

fn nearest_bond(lens: Lens, picture: &Picture, pointer: Pos2) -> Option<BondId> {
    const REACH: f32 = 14.0;
    let drawn = picture
        .asset
        .bond_ids()
        .filter(|it| picture.overlay == Overlay::Bonds && picture.frame.health[it.index()] > 0.0);
    let distances =
        drawn.filter_map(|bond| Some((place_of(lens, picture, bond)?.distance(pointer), bond)));
    distances
        .filter(|(distance, _)| *distance < REACH)
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, bond)| bond)
}
