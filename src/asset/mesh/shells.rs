//! Turns a mesh's shells into closed surfaces that face outwards.
//!
//! A point is then inside where the surfaces wind round it, however they overlap.

use std::collections::BTreeMap;

use glam::DVec3;
use rayon::prelude::*;

use super::{
    MeshTriangle, caps,
    hollow::{Cavity, Depths},
    welded::{Facet, Vertex, Welded},
    winding::Surfaces,
};
use crate::asset::PartId;

/// How far from a triangle its two sides are probed, where the mesh is 1 long.
const PROBE: f64 = 2e-6;
/// A shell whose uneven holes would need more cap than this share of its own area is a sheet.
const MOST_CAP: f64 = 0.7;

/// A shell with its holes closed.
struct Shell {
    facets: Vec<usize>,
    /// All carry the part that has most of the shell's area.
    closed: Vec<MeshTriangle>,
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
}

/// How a mesh that is 1 long is made solid.
pub(in crate::asset) struct Closing {
    /// What single sheets get.
    pub thickness: f64,
    /// Solids become shells this thick.
    pub hollow: Option<f64>,
    /// Whether the parts are the pieces of a fracture, which share corners and edges but no surface.
    pub are_pieces: bool,
}

pub(super) fn close(triangles: Vec<MeshTriangle>, closing: &Closing) -> Closed {
    let Closing { thickness, hollow, are_pieces } = *closing;
    // Each piece would get a cavity of its own.
    let hollow = hollow.filter(|_| !are_pieces);
    let mut welded = Welded::new(&triangles);
    drop(triangles);
    welded.are_pieces = are_pieces;
    let shells = welded.mend().into_par_iter().map(|facets| Shell::new(&welded, facets, thickness));
    let (sheets, mut solids): (Vec<Shell>, Vec<Shell>) = shells.partition(|shell| shell.is_sheet);
    let rooms = hollow.map(|wall| walls_of_rooms(&welded, &mut solids, wall));
    face_outwards(&mut solids);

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
        for facet in welded.without_twins(bare.into_iter()) {
            // Their fronts may be on either side, so each gets half the thickness on both.
            let half = welded.triangle(facet).area_vector().normalize_or_zero() * (thickness / 2.0);
            triangles.extend(slab(&welded, &[facet], |_| [half, -half]));
        }
    }
    for sheet in &sheets {
        let depths = depths_behind(&welded, &sheet.facets, thickness);
        // One that is seen from both sides has half of its thickness on each.
        let front = if welded.facets[sheet.facets[0]].is_two_sided { -0.5 } else { 0.0 };
        let offsets = |vertex: Vertex| [front, front + 1.0].map(|it| depths[&vertex] * it);
        triangles.extend(slab(&welded, &sheet.facets, offsets));
    }
    triangles.extend(rooms.iter().flatten());

    let mut shared = Vec::new();
    for Shell { facets, closed, .. } in &solids {
        if facets.iter().any(|&facet| welded.facets[facet].part != closed[0].part) {
            shared.extend(facets.iter().map(|&facet| (closed[0].part, welded.triangle(facet))));
        }
    }
    let stands_in_a_room = |it: &&Shell| rooms.as_ref().is_some_and(|rooms| it.lies_between(rooms));
    let solids = Vec::from_iter(solids.iter().filter(|it| !stands_in_a_room(it)));
    let cavities = hollow.map(|wall| cavities_in(solids, wall)).unwrap_or_default();
    Closed { triangles, shared, cavities, has_rooms: rooms.is_some_and(|it| !it.is_empty()) }
}

/// Takes out the shells that are seen from inside, and puts walls behind them. Their doors stay open.
fn walls_of_rooms(welded: &Welded, solids: &mut Vec<Shell>, wall: f64) -> Vec<MeshTriangle> {
    let outward = solids.iter().filter(|it| it.volume > 0.0).flat_map(|it| it.closed.clone());
    let outward = Surfaces::new(outward.collect());
    let has_room = |it: &Shell| -it.volume > (4.0 * wall).powi(3);
    let rooms = solids.extract_if(.., |it| has_room(it) && !it.lies_within(&outward));
    let walls = |Shell { facets, .. }: Shell| {
        let depths = Depths::behind(&Vec::from_iter(facets.iter().map(|&it| welded.triangle(it))));
        slab(welded, &facets, |vertex| [DVec3::ZERO, depths.at(welded.vertices[vertex]) * wall])
    };
    rooms.flat_map(walls).collect()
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
    fn new(welded: &Welded, facets: Vec<usize>, thickness: f64) -> Self {
        let area_of = |triangle: &MeshTriangle| triangle.area_vector().length();
        let mut closed: Vec<MeshTriangle> =
            facets.iter().map(|&facet| welded.triangle(facet)).collect();
        let mut areas: BTreeMap<PartId, f64> = BTreeMap::new();
        closed.iter().for_each(|it| *areas.entry(it.part).or_default() += area_of(it));
        let largest = areas.iter().max_by(|a, b| a.1.total_cmp(b.1));
        let (part, area) =
            (largest.map_or(closed[0].part, |it| *it.0), areas.values().sum::<f64>());
        closed.iter_mut().for_each(|triangle| triangle.part = part);

        let (mut cap_area, mut flat_area) = (0.0, 0.0);
        let holes =
            if welded.is_watertight { Vec::new() } else { caps::loops(&welded.rim(&facets)) };
        for hole in &holes {
            let corners: Vec<DVec3> = hole.iter().map(|&vertex| welded.vertices[vertex]).collect();
            let cap: Vec<MeshTriangle> =
                caps::cap(&corners).into_iter().map(|it| MeshTriangle::new(it, part)).collect();
            cap_area += cap.iter().map(area_of).sum::<f64>();
            flat_area += cap.iter().map(MeshTriangle::area_vector).sum::<DVec3>().length();
            closed.extend(cap);
        }
        let volume: f64 = closed.iter().map(|it| it.volume_over(closed[0].corners[0])).sum();

        // A flat hole is where an artist deleted a face that nobody sees.
        let is_curved_sheet = flat_area < 0.999 * cap_area && cap_area > MOST_CAP * area;
        let is_flat_sheet = cap_area > MOST_CAP * area && volume.abs() < 0.1 * thickness * area;
        let has_twins = !welded.is_watertight
            && welded.without_twins(facets.iter().copied()).len() < facets.len();
        let is_seen_from_behind = welded.facets[facets[0]].is_two_sided && !holes.is_empty();
        Self {
            is_sheet: (is_curved_sheet || is_flat_sheet) && !has_twins || is_seen_from_behind,
            is_sound: holes.is_empty() && !has_twins && volume.abs() > PROBE * area,
            facets,
            closed,
            volume,
        }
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

/// For each vertex of a sheet, the way to the back of the slab that it is the front of.
fn depths_behind(welded: &Welded, facets: &[usize], thickness: f64) -> BTreeMap<Vertex, DVec3> {
    let mut normals: BTreeMap<Vertex, Vec<DVec3>> = BTreeMap::new();
    for &facet in facets {
        let normal = welded.triangle(facet).area_vector().normalize_or_zero();
        for corner in welded.facets[facet].corners {
            let around = normals.entry(corner).or_default();
            // Each plane counts once, however many triangles it has here.
            if around.iter().all(|known| known.dot(normal) < 0.999) {
                around.push(normal);
            }
        }
    }
    let depth = |(vertex, around): (Vertex, Vec<DVec3>)| {
        let (direction, length) = around.iter().sum::<DVec3>().normalize_and_length();
        // At a fold it is further to the back.
        (vertex, direction * -thickness / (length / around.len() as f64).max(0.4))
    };
    normals.into_iter().map(depth).collect()
}

/// The closed surface between two copies of a sheet, moved by the front and back `offsets`.
fn slab(
    welded: &Welded,
    facets: &[usize],
    offsets: impl Fn(Vertex) -> [DVec3; 2],
) -> Vec<MeshTriangle> {
    let place = |vertex: Vertex, side: usize| welded.vertices[vertex] + offsets(vertex)[side];
    let mut facets = facets.to_vec();
    facets.sort_by_key(|&facet| welded.facets[facet].part);
    let mut triangles = Vec::new();
    for of_part in facets.chunk_by(|&a, &b| welded.facets[a].part == welded.facets[b].part) {
        let part = welded.facets[of_part[0]].part;
        let mut add = |corners, shading| triangles.push(MeshTriangle { corners, part, shading });
        for Facet { corners: [a, b, c], shading, .. } in of_part.iter().map(|&it| welded.facets[it])
        {
            add([a, b, c].map(|vertex| place(vertex, 0)), shading);
            add([a, c, b].map(|vertex| place(vertex, 1)), shading);
        }
        for [from, to] in welded.rim(of_part) {
            add([place(to, 0), place(from, 0), place(from, 1)], None);
            add([place(to, 0), place(from, 1), place(to, 1)], None);
        }
    }
    triangles
}
