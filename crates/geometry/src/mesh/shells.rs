//! Turns a mesh's shells into closed surfaces that face outwards.
//!
//! A point is then inside where the surfaces wind round it, however they overlap.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use glam::DVec3;
use rayon::prelude::*;

use super::{
    MeshTriangle, caps,
    cards::Cards,
    decks::{self, Deck, Kind, Opening, Scenery},
    hollow::{Cavity, Depths},
    sheets::{Slabs, Thickness},
    welded::Welded,
    winding::Surfaces,
};
use crate::{PartId, Plane};

/// How far from a triangle its two sides are probed, where the mesh is 1 long.
const PROBE: f64 = 2e-6;
/// A shell whose uneven holes would need more cap than this share of its own area is a sheet.
const MOST_CAP: f64 = 0.7;

/// A shell with its holes closed.
struct Shell {
    facets: Vec<usize>,
    /// Its facets, and then its caps. All carry the part that has most of the shell's area.
    closed: Vec<MeshTriangle>,
    /// For each hole: where its cap is in `closed`, and the length of its outline.
    holes: Vec<(Range<usize>, f64)>,
    volume: f64,
    is_sheet: bool,
    /// Whether it has neither holes nor two-sided sheets, and so has solid behind every triangle.
    is_sound: bool,
}

#[derive(Default)]
pub(super) struct Closed {
    pub triangles: Vec<MeshTriangle>,
    /// The triangles of shells that span several parts, with the part that the shell goes by.
    pub shared: Vec<(PartId, MeshTriangle)>,
    pub cavities: Vec<Cavity>,
    pub has_rooms: bool,
    pub cards: Option<Cards>,
}

/// How a mesh that is 1 long is made solid.
pub(crate) struct Closing {
    /// What single sheets get.
    pub thickness: Thickness,
    /// Solids become shells this thick.
    pub hollow: Option<f64>,
    /// Whether the parts are the pieces of a fracture, which share corners and edges but no surface.
    pub are_pieces: bool,
    /// By shading, whether the triangle's texture has holes in it.
    pub are_cut_out: Vec<bool>,
}

pub(super) fn close(triangles: Vec<MeshTriangle>, closing: &Closing) -> Closed {
    let Closing { thickness, hollow, are_pieces, ref are_cut_out } = *closing;
    // Each piece would get a cavity of its own.
    let hollow = hollow.filter(|_| !are_pieces);
    let mut welded = Welded::new(&triangles);
    drop(triangles);
    welded.are_pieces = are_pieces;
    let shells = welded.mend().into_par_iter().map(|facets| Shell::new(&welded, facets, closing));
    let (sheets, mut solids): (Vec<Shell>, Vec<Shell>) = shells.partition(|shell| shell.is_sheet);
    let mut rooms = Slabs::new(are_cut_out);
    if let Some(wall) = hollow {
        add_walls_of_rooms(&mut rooms, &welded, &mut solids, wall);
    }
    face_outwards(&mut solids);

    let mut shared = Vec::new();
    for Shell { facets, closed, .. } in &solids {
        if facets.iter().any(|&facet| welded.facets[facet].part != closed[0].part) {
            shared.extend(facets.iter().map(|&facet| (closed[0].part, welded.triangle(facet))));
        }
    }
    let mut slabs = Slabs::new(are_cut_out);
    let (decks, mut deck_sheets) = (decks_in(&solids, &sheets, thickness.usual), BTreeSet::new());
    for (shell, deck) in solids.iter_mut().zip(decks) {
        if let Some(Deck { level, sheets }) = deck {
            decks::add_parapet(&mut slabs, shell.drawn(), level, thickness.usual);
            shell.fill_up_to(level);
            deck_sheets.extend(sheets);
        }
    }
    solids.retain(|shell| !shell.closed.is_empty());

    let mut triangles: Vec<MeshTriangle> = solids.iter().flat_map(|it| it.closed.clone()).collect();
    let doubtful: Vec<usize> =
        solids.iter().filter(|it| !it.is_sound).flat_map(|it| it.facets.clone()).collect();
    if !doubtful.is_empty() {
        let surfaces = Surfaces::new(triangles.clone());
        let bounds_nothing = |&facet: &usize| {
            let triangle = welded.triangle(facet);
            let step = triangle.area_vector().normalize_or_zero() * PROBE;
            [step, -step]
                .iter()
                .all(|&step| surfaces.parts_round(triangle.centroid() + step).is_empty())
        };
        let bare: Vec<usize> = doubtful.into_par_iter().filter(bounds_nothing).collect();
        slabs.add_loose_facets(&welded, &welded.without_twins(bare.into_iter()), thickness);
    }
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
    let stands_in_a_room = |shell: &&Shell| has_rooms && shell.lies_between(&rooms.triangles);
    let solids = Vec::from_iter(solids.iter().filter(|shell| !stands_in_a_room(shell)));
    let cavities = hollow.map(|wall| cavities_in(solids, wall)).unwrap_or_default();
    Closed { triangles, shared, cavities, has_rooms, cards }
}

/// For each of `solids`, the deck that its cap would bury.
fn decks_in(solids: &[Shell], sheets: &[Shell], thickness: f64) -> Vec<Option<Deck>> {
    if solids.iter().all(|shell| shell.openings(thickness).next().is_none()) {
        return solids.iter().map(|_| None).collect();
    }
    let mut drawn = Vec::new();
    for shell in solids {
        let kind = if shell.volume < 0.0 { Kind::Cavity } else { Kind::Solid };
        drawn.extend(shell.drawn().iter().map(|&triangle| (triangle, kind)));
    }
    for (index, sheet) in sheets.iter().enumerate() {
        drawn.extend(sheet.drawn().iter().map(|&triangle| (triangle, Kind::Sheet(index))));
    }
    let scenery = Scenery::new(drawn.into_iter());
    let deck_in = |shell: &Shell| {
        let mut openings = shell.openings(thickness);
        openings.find_map(|opening| opening.deck(&shell.closed, &scenery, thickness))
    };
    solids.par_iter().map(deck_in).collect()
}

/// Takes out the shells that are seen from inside, and puts walls behind them. Their doors stay open.
fn add_walls_of_rooms(walls: &mut Slabs<'_>, welded: &Welded, solids: &mut Vec<Shell>, wall: f64) {
    let outward = solids.iter().filter(|it| it.volume > 0.0).flat_map(|it| it.closed.clone());
    let outward = Surfaces::new(outward.collect());
    let has_room = |it: &Shell| -it.volume > (4.0 * wall).powi(3);
    for Shell { facets, .. } in
        solids.extract_if(.., |it| has_room(it) && !it.lies_within(&outward))
    {
        let depths = Depths::behind(&Vec::from_iter(facets.iter().map(|&it| welded.triangle(it))));
        walls.add(welded, &facets, |vertex| {
            [DVec3::ZERO, depths.at(welded.vertices[vertex]) * wall]
        });
    }
}

/// Only for what is of some size beside the largest, and outside it: furniture stays as it is.
fn cavities_in(mut solids: Vec<&Shell>, wall: f64) -> Vec<Cavity> {
    /// As a share of the largest volume.
    const FURNITURE: f64 = 0.01;
    solids.retain(|it| it.volume > 0.0);
    solids.sort_by(|a, b| b.volume.total_cmp(&a.volume));
    let mut cavities: Vec<Cavity> = Vec::new();
    for shell in solids.iter().take_while(|it| it.volume > FURNITURE * solids[0].volume) {
        if !cavities.iter().any(|it| it.surrounds(&shell.closed)) {
            cavities.extend(Cavity::within(&shell.closed, wall));
        }
    }
    cavities
}

impl Shell {
    fn new(welded: &Welded, facets: Vec<usize>, closing: &Closing) -> Self {
        let area_of = |triangle: &MeshTriangle| triangle.area_vector().length();
        let mut closed: Vec<MeshTriangle> =
            facets.iter().map(|&facet| welded.triangle(facet)).collect();
        let mut areas: BTreeMap<PartId, f64> = BTreeMap::new();
        closed.iter().for_each(|it| *areas.entry(it.part).or_default() += area_of(it));
        let largest = areas.iter().max_by(|a, b| a.1.total_cmp(b.1));
        let (part, area) =
            (largest.map_or(closed[0].part, |it| *it.0), areas.values().sum::<f64>());
        closed.iter_mut().for_each(|triangle| triangle.part = part);

        let is_cut_out = |triangle: &&MeshTriangle| {
            triangle.shading.is_some_and(|shading| closing.are_cut_out[shading as usize])
        };
        let cut_out_area: f64 = closed.iter().filter(is_cut_out).map(area_of).sum();

        let (mut cap_area, mut flat_area, mut holes) = (0.0, 0.0, Vec::new());
        let loops =
            if welded.is_watertight { Vec::new() } else { caps::loops(&welded.rim(&facets)) };
        for hole in &loops {
            let corners: Vec<DVec3> = hole.iter().map(|&vertex| welded.vertices[vertex]).collect();
            let cap: Vec<MeshTriangle> =
                caps::cap(&corners).into_iter().map(|it| MeshTriangle::new(it, part)).collect();
            cap_area += cap.iter().map(area_of).sum::<f64>();
            flat_area += cap.iter().map(MeshTriangle::area_vector).sum::<DVec3>().length();
            let sides = corners.iter().zip(corners.iter().cycle().skip(1));
            let outline = sides.map(|(from, to)| from.distance(*to)).sum();
            holes.push((closed.len()..closed.len() + cap.len(), outline));
            closed.extend(cap);
        }
        let volume: f64 = closed.iter().map(|it| it.volume_over(closed[0].corners[0])).sum();

        // A flat hole is where an artist deleted a face that nobody sees.
        let is_curved_sheet = flat_area < 0.999 * cap_area && cap_area > MOST_CAP * area;
        let is_flat_sheet =
            cap_area > MOST_CAP * area && volume.abs() < 0.1 * closing.thickness.usual * area;
        let has_twins = !welded.is_watertight
            && welded.without_twins(facets.iter().copied()).len() < facets.len();
        let is_seen_from_behind = welded.facets[facets[0]].is_two_sided && !holes.is_empty();
        // Anyone can see that a ring of wire fence has nothing in it.
        let is_seen_through = cut_out_area > area / 2.0 && !holes.is_empty();
        Self {
            is_sheet: (is_curved_sheet || is_flat_sheet || is_seen_through) && !has_twins
                || is_seen_from_behind,
            is_sound: holes.is_empty() && !has_twins && volume.abs() > PROBE * area,
            facets,
            closed,
            holes,
            volume,
        }
    }

    /// Without the caps.
    fn drawn(&self) -> &[MeshTriangle] {
        &self.closed[..self.facets.len()]
    }

    fn openings(&self, thickness: f64) -> impl Iterator<Item = Opening<'_>> {
        // A cavity's holes lie in the solid round it.
        let holes = self.holes.iter().filter(|_| self.volume > 0.0);
        holes.filter_map(move |(cap, outline)| {
            Opening::of(&self.closed[cap.clone()], *outline, thickness)
        })
    }

    /// Leaves only the solid below `level`, which may be nothing. Its facets are then done with.
    fn fill_up_to(&mut self, level: Plane) {
        self.closed = decks::filling(&self.closed, level);
        self.volume = self.closed.iter().map(|face| face.volume_over(DVec3::ZERO)).sum();
        self.facets.clear();
        self.holes.clear();
    }

    /// Whether it is within the bounds of `walls`.
    fn lies_between(&self, walls: &[MeshTriangle]) -> bool {
        let (own, room) = (super::bounds_of(&self.closed), super::bounds_of(walls));
        own.min.cmpge(room.min).all() && own.max.cmple(room.max).all()
    }

    fn turn_inside_out(&mut self) {
        self.closed.iter_mut().for_each(|triangle| *triangle = triangle.flipped());
        self.volume = -self.volume;
    }

    /// Whether all that it encloses is enclosed by others of its part too.
    fn lies_within(&self, others: &Surfaces) -> bool {
        const PROBES: usize = 24;
        let mut probed = self.closed.iter().step_by(self.closed.len().div_ceil(PROBES));
        probed.all(|triangle| {
            let inward = triangle.area_vector().normalize_or_zero() * -self.volume.signum();
            inward == DVec3::ZERO
                || others
                    .parts_round(triangle.centroid() + inward * (10.0 * PROBE))
                    .contains(&triangle.part)
        })
    }
}

/// A shell that faces inwards is a cavity if it lies within another, and else a mistake.
fn face_outwards(shells: &mut [Shell]) {
    if shells.iter().all(|shell| shell.volume >= 0.0) {
        return;
    }
    // A part whose largest shell is inside out was mirrored as a whole, cavities and all.
    let mut largest: BTreeMap<PartId, f64> = BTreeMap::new();
    for shell in shells.iter() {
        let volume = largest.entry(shell.closed[0].part).or_default();
        *volume = if shell.volume.abs() > volume.abs() { shell.volume } else { *volume };
    }
    shells
        .iter_mut()
        .filter(|shell| largest[&shell.closed[0].part] < 0.0)
        .for_each(Shell::turn_inside_out);

    let outward = shells.iter().filter(|shell| shell.volume > 0.0);
    let outward = Surfaces::new(outward.flat_map(|shell| shell.closed.clone()).collect());
    shells
        .iter_mut()
        .filter(|shell| shell.volume < 0.0 && !shell.lies_within(&outward))
        .for_each(Shell::turn_inside_out);
}
