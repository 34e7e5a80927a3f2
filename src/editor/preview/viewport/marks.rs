//! Picks and marks bonds and chunks: the one whose history is shown, and the weakest.

use blastlab_core::study::LedgerSubject;
use blastlab_geometry::Asset;
use blastlab_runtime::{BondId, ChunkId, Fate, Stand};
use egui::{Align2, Color32, Pos2, Response, Stroke, Ui, vec2};

use super::lens::DrawnScene;
use crate::{
    editor::{
        author::scenario::ScenarioCommand, preview::why::WhyCommand, shell::PanelContext,
        theme::palette, widgets::ViewportLabel,
    },
    render::Overlay,
};

/// How near a click must be to a bond, in points.
const BOND_REACH: f32 = 14.0;

pub(super) fn highlighted_chunks(subject: Option<LedgerSubject>, asset: &Asset) -> Vec<ChunkId> {
    match subject {
        Some(LedgerSubject::Chunk(chunk)) => vec![chunk],
        Some(LedgerSubject::Bond(bond)) => asset.bond(bond).chunks().collect(),
        Some(LedgerSubject::Hit(_)) | None => Vec::new(),
    }
}

/// Rings the bond that is the `subject`, and the weakest bond where that is of interest.
pub(super) fn show(
    ui: &Ui,
    scene: &DrawnScene,
    subject: Option<LedgerSubject>,
    stand: Option<&Stand>,
) {
    let palette = palette(ui);
    if let Some(LedgerSubject::Bond(bond)) = subject {
        ring(ui, scene, bond, palette.accent, format!("Bond {}", bond.index()));
    }

    let Some(stand) = stand else { return };
    let Some(weakest) = stand.weakest else { return };
    // An asset that falls has its weakest bond marked until the collapse is under way.
    let (is_wanted, color) = match stand.fate {
        Fate::Stands { .. } => (scene.picture.overlay == Overlay::Load, palette.text),
        _ => (scene.picture.frame.totals.percent_broken() < 5.0, palette.error),
    };
    if is_wanted && subject != Some(LedgerSubject::Bond(weakest)) {
        ring(ui, scene, weakest, color, "Weakest bond".to_owned());
    }
}

fn ring(ui: &Ui, scene: &DrawnScene, bond: BondId, color: Color32, name: String) {
    let Some(center) = place_of(scene, bond) else { return };
    ui.painter().circle_stroke(center, 7.0, Stroke::new(4.0, palette(ui).bar.gamma_multiply(0.7)));
    ui.painter().circle_stroke(center, 7.0, Stroke::new(2.0, color));
    let tag = ViewportLabel::centered(ui, center + vec2(15.0, 0.0), name);
    ViewportLabel { align: Align2::LEFT_CENTER, color, ..tag }.paint(ui, &[]);
}

/// A click takes a bond where those are drawn, and else a chunk. A click on nothing clears the selection.
pub(super) fn select(panel: &mut PanelContext<'_>, response: &Response, scene: &DrawnScene) {
    if !response.clicked() {
        return;
    }
    let Some(pointer) = response.interact_pointer_pos() else { return };
    let chunk = scene.picked.as_ref().map(|pick| LedgerSubject::Chunk(pick.chunk));
    let subject = match scene.picture.overlay {
        // With the sections on show, a click is for a cell.
        Overlay::Sections => None,
        Overlay::Bonds => nearest_bond(scene, pointer).map(LedgerSubject::Bond).or(chunk),
        _ => chunk,
    };
    match subject {
        Some(subject) => panel.send(WhyCommand::Inspect(subject)),
        None => panel.send(ScenarioCommand::Select(None)),
    }
}

/// The nearest intact bond within reach of the pointer.
fn nearest_bond(scene: &DrawnScene, pointer: Pos2) -> Option<BondId> {
    let picture = &scene.picture;
    let intact = picture.asset.bond_ids().filter(|bond| picture.frame.health[bond.index()] > 0.0);
    let (_, nearest) = intact
        .filter_map(|bond| Some((place_of(scene, bond)?.distance(pointer), bond)))
        .filter(|(distance, _)| *distance < BOND_REACH)
        .min_by(|(distance_a, _), (distance_b, _)| distance_a.total_cmp(distance_b))?;
    Some(nearest)
}

fn place_of(DrawnScene { lens, picture, .. }: &DrawnScene, bond: BondId) -> Option<Pos2> {
    let bond = picture.asset.bonds().get(bond.index())?;
    lens.project(picture.pose_of(bond.chunk).to_world(bond.centroid))
}
