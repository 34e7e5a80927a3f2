//! Turns a mesh's shells into closed surfaces that face outwards.
//!
//! A point is then inside where the surfaces wind round it, however they overlap. All lengths are in
//! unit space.

mod shell;

use std::collections::{BTreeMap, BTreeSet};

use blastlab_runtime::PartId;
use glam::DVec3;
use rayon::prelude::*;

use self::shell::MeshShell;
use super::{
    MeshTriangle,
    cards::Cards,
    decks::{self, Deck, Scenery, ShellKind},
    hollow::{Cavity, InwardOffsets},
    sheets::{Slabs, Thickness},
    welded::{FacetId, Welded},
    winding::TriangleTree,
};

/// How far from a triangle its two sides are probed.
const PROBE: f64 = 2e-6;

/// The settings by which a mesh is made solid.
pub(crate) struct Closing {
    /// The thickness that sheets get.
    pub thickness: Thickness,
    /// If it is set, solids are hollowed out, which leaves walls this thick.
    pub hollow: Option<f64>,
    /// Whether the parts are the pieces of a fracture, which share corners and edges but no surface.
    pub are_pieces: bool,
    /// Whether each triangle's texture has holes in it, indexed by shading.
    pub are_cut_out: Vec<bool>,
}

#[derive(Default)]
pub(super) struct ClosedMesh {
    pub triangles: Vec<MeshTriangle>,
    /// The triangles of the shells that span several parts, with their own parts. Each comes after
    /// the part that its shell is filed under in `triangles`.
    pub multi_part_triangles: Vec<(PartId, MeshTriangle)>,
    pub cavities: Vec<Cavity>,
    /// Whether walls were put round any shell that is seen from inside.
    pub has_rooms: bool,
    pub cards: Option<Cards>,
}

pub(super) fn close(triangles: Vec<MeshTriangle>, closing: &Closing) -> ClosedMesh {
    let Closing { thickness, hollow, are_pieces, ref are_cut_out } = *closing;
    // Pieces are not hollowed, as each would get a cavity of its own.
    let hollow = if are_pieces { None } else { hollow };

    let mut welded = Welded::new(&triangles);
    drop(triangles);
    welded.are_pieces = are_pieces;
    let shells =
        welded.mend().into_par_iter().map(|facets| MeshShell::new(&welded, facets, closing));
    let (sheets, mut solids): (Vec<MeshShell>, Vec<MeshShell>) =
        shells.partition(|shell| shell.is_sheet);

    let mut rooms = Slabs::new(are_cut_out);
    if let Some(wall) = hollow {
        add_walls_of_rooms(&mut rooms, &welded, &mut solids, wall);
    }
    face_outwards(&mut solids);
    let multi_part_triangles = multi_part_triangles(&welded, &solids);

    let mut slabs = Slabs::new(are_cut_out);
    let deck_sheets = uncover_decks(&mut slabs, &mut solids, &sheets, thickness.usual);
    let mut triangles: Vec<MeshTriangle> =
        solids.iter().flat_map(|shell| shell.closed.clone()).collect();
    slabs.add_loose_facets(&welded, &loose_facets(&welded, &solids, &triangles), thickness);
    for (index, sheet) in sheets.iter().enumerate() {
        if deck_sheets.contains(&index) {
            slabs.add_deck(&welded, &sheet.facets, thickness.usual);
        } else {
            slabs.add_sheet(&welded, &sheet.facets, thickness);
        }
    }
    slabs.cards.append(&mut rooms.cards);
    let cards = Cards::new(slabs.cards, &triangles);
    triangles.extend(slabs.triangles.iter().chain(&rooms.triangles));

    let has_rooms = !rooms.triangles.is_empty();
    let mut cavities = Vec::new();
    if let Some(wall) = hollow {
        // What stands in a room stays solid.
        solids.retain(|shell| !(has_rooms && shell.lies_between(&rooms.triangles)));
        cavities = cavities_in(solids, wall);
    }
    ClosedMesh { triangles, multi_part_triangles, cavities, has_rooms, cards }
}

/// See [`ClosedMesh::multi_part_triangles`].
fn multi_part_triangles(welded: &Welded, solids: &[MeshShell]) -> Vec<(PartId, MeshTriangle)> {
    let mut triangles = Vec::new();
    for shell in solids {
        if shell.facets.iter().any(|&facet| welded.facets[facet].part != shell.part()) {
            triangles
                .extend(shell.facets.iter().map(|&facet| (shell.part(), welded.triangle(facet))));
        }
    }
    triangles
}

/// The facets of `solids` that have air on both sides, such as a fin on a box. `closed` is the
/// triangles of all the solids.
fn loose_facets(welded: &Welded, solids: &[MeshShell], closed: &[MeshTriangle]) -> Vec<FacetId> {
    let doubtful: Vec<FacetId> = solids
        .iter()
        .filter(|shell| !shell.is_sound)
        .flat_map(|shell| shell.facets.clone())
        .collect();
    if doubtful.is_empty() {
        return Vec::new();
    }
    let surfaces = TriangleTree::new(closed.to_vec());
    let is_in_the_air = |&facet: &FacetId| {
        let triangle = welded.triangle(facet);
        let step = triangle.area_vector().normalize_or_zero() * PROBE;
        !surfaces.contains(triangle.centroid() + step)
            && !surfaces.contains(triangle.centroid() - step)
    };
    let loose: Vec<FacetId> = doubtful.into_par_iter().filter(is_in_the_air).collect();
    welded.without_twins(&loose)
}

/// Lowers each solid whose cap would bury a deck to the level of that deck, and adds what stood
/// higher to `slabs`. Returns the indices of the `sheets` that are decks.
fn uncover_decks(
    slabs: &mut Slabs<'_>,
    solids: &mut Vec<MeshShell>,
    sheets: &[MeshShell],
    thickness: f64,
) -> BTreeSet<usize> {
    let decks = buried_decks(solids, sheets, thickness);
    let mut deck_sheets = BTreeSet::new();
    for (shell, deck) in solids.iter_mut().zip(decks) {
        if let Some(Deck { level, sheets }) = deck {
            decks::add_parapet(slabs, shell.drawn(), level, thickness);
            shell.fill_up_to(level);
            deck_sheets.extend(sheets);
        }
    }
    solids.retain(|shell| !shell.closed.is_empty());
    deck_sheets
}

/// For each of `solids`, the deck that its cap would bury.
fn buried_decks(solids: &[MeshShell], sheets: &[MeshShell], thickness: f64) -> Vec<Option<Deck>> {
    if solids.iter().all(|shell| shell.visible_holes(thickness).next().is_none()) {
        return solids.iter().map(|_| None).collect();
    }
    let mut drawn = Vec::new();
    for shell in solids {
        let kind = if shell.volume < 0.0 { ShellKind::Cavity } else { ShellKind::Solid };
        drawn.extend(shell.drawn().iter().map(|&triangle| (triangle, kind)));
    }
    for (index, sheet) in sheets.iter().enumerate() {
        drawn.extend(sheet.drawn().iter().map(|&triangle| (triangle, ShellKind::Sheet(index))));
    }
    let scenery = Scenery::new(drawn);
    let deck_in = |shell: &MeshShell| {
        shell
            .visible_holes(thickness)
            .find_map(|hole| hole.deck(&shell.closed, &scenery, thickness))
    };
    solids.par_iter().map(deck_in).collect()
}

/// Takes the shells that are seen from inside out of `solids`, and puts walls behind their facets.
/// Their doors stay open.
fn add_walls_of_rooms(
    walls: &mut Slabs<'_>,
    welded: &Welded,
    solids: &mut Vec<MeshShell>,
    wall: f64,
) {
    let outward = outward_facing(solids);
    let is_a_room = |shell: &mut MeshShell| {
        -shell.volume > (4.0 * wall).powi(3) && !shell.lies_within(&outward)
    };
    for MeshShell { facets, .. } in solids.extract_if(.., is_a_room) {
        let offsets = InwardOffsets::new(&welded.triangles(&facets));
        walls.add(welded, &facets, |vertex| {
            [DVec3::ZERO, offsets.at(welded.vertices[vertex]) * wall]
        });
    }
}

/// Hollows out the larger solids. Furniture stays solid: what is small beside the largest solid, or
/// is inside one that is hollowed.
fn cavities_in(mut solids: Vec<MeshShell>, wall: f64) -> Vec<Cavity> {
    /// A solid with no more than this share of the largest volume is furniture.
    const FURNITURE: f64 = 0.01;
    solids.retain(|shell| shell.volume > 0.0);
    solids.sort_by(|a, b| b.volume.total_cmp(&a.volume));
    let mut cavities: Vec<Cavity> = Vec::new();
    for shell in solids.iter().take_while(|shell| shell.volume > FURNITURE * solids[0].volume) {
        if !cavities.iter().any(|cavity| cavity.surrounds(&shell.closed)) {
            cavities.extend(Cavity::within(&shell.closed, wall));
        }
    }
    cavities
}

/// Turns the shells that face inwards by mistake. One that lies within another is a cavity, and stays.
fn face_outwards(shells: &mut [MeshShell]) {
    if shells.iter().all(|shell| shell.volume >= 0.0) {
        return;
    }
    // A part whose largest shell is inside out was mirrored as a whole, cavities and all.
    let mut largest_volumes: BTreeMap<PartId, f64> = BTreeMap::new();
    for shell in shells.iter() {
        let largest = largest_volumes.entry(shell.part()).or_default();
        if shell.volume.abs() > largest.abs() {
            *largest = shell.volume;
        }
    }
    for shell in shells.iter_mut() {
        if largest_volumes[&shell.part()] < 0.0 {
            shell.turn_inside_out();
        }
    }

    let outward = outward_facing(shells);
    for shell in shells {
        if shell.volume < 0.0 && !shell.lies_within(&outward) {
            shell.turn_inside_out();
        }
    }
}

fn outward_facing(shells: &[MeshShell]) -> TriangleTree {
    let outward = shells.iter().filter(|shell| shell.volume > 0.0);
    TriangleTree::new(outward.flat_map(|shell| shell.closed.clone()).collect())
}
