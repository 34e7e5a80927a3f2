//! Keeps a cap from burying what is meant to be seen.
//!
//! Most holes are where an artist has deleted a face that nobody sees, and a cap puts that back. But
//! a hull is open above its deck, and a building above the roof within its parapet. Such a shell is
//! filled only up to the deck, and what stands higher becomes a wall.

use std::collections::BTreeSet;

use glam::DVec3;

use super::{
    MeshTriangle, caps,
    sheets::{Slabs, depths_behind, width_of},
    welded::Welded,
    winding::Surfaces,
};
use crate::{Face, Plane, Ray, face::Clipped};

/// How many places of a cap are looked through.
const SAMPLES: u32 = 128;
/// A deck takes up at least this share of the view through an opening.
const LEAST_SHARE: f64 = 0.25;
/// Lengths are shares of the mesh's. What lies less deep than this is a lid, and flush with the rim.
const LEAST_DEPTH: f64 = 1e-3;
/// The filling ends so far below the deck's top, so that the deck's own faces are what is seen.
const SINKING: f64 = 2e-4;
/// Points nearer to a plane than this lie on it.
const ON_LEVEL: f64 = 5e-6;

/// What the artist has drawn, without any cap.
pub(super) struct Scenery {
    surfaces: Surfaces,
    /// By triangle.
    kinds: Vec<Kind>,
}

/// What a triangle of the scenery belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A shell that faces outwards.
    Solid,
    /// A shell that faces inwards, such as the lining of a hull.
    Cavity,
    /// With its position among the sheets.
    Sheet(usize),
}

impl Scenery {
    pub fn new(triangles: impl Iterator<Item = (MeshTriangle, Kind)>) -> Self {
        let (triangles, kinds) = triangles.unzip();
        Self { surfaces: Surfaces::new(triangles), kinds }
    }

    /// The distance to the first triangle that `ray` meets beyond `start`, and its position.
    fn first_hit(&self, ray: Ray, start: f64) -> Option<(f64, usize)> {
        let hits = self.surfaces.hits(ray, start).map(|(distance, index, _)| (distance, index));
        hits.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
    }
}

/// What is seen through an opening.
pub(super) struct Deck {
    /// The plane just below all that is seen. It faces the opening.
    pub level: Plane,
    /// The positions of the sheets that are part of it.
    pub sheets: BTreeSet<usize>,
}

/// A hole that someone could look into.
pub(super) struct Opening<'a> {
    cap: &'a [MeshTriangle],
    outwards: DVec3,
    width: f64,
}

impl<'a> Opening<'a> {
    /// `cap` must face outwards. `None` if it faces the ground, or if walls of `thickness` would close it.
    pub fn of(cap: &'a [MeshTriangle], outline: f64, thickness: f64) -> Option<Self> {
        let area_vector: DVec3 = cap.iter().map(MeshTriangle::area_vector).sum();
        let (outwards, area) = area_vector.normalize_and_length();
        let width = width_of(area, outline);
        (outwards.z > -0.5 && width > 2.0 * thickness).then_some(Self { cap, outwards, width })
    }

    /// The deck that is seen through it, if any.
    /// `shell` is the closed surface that it is an opening of.
    pub fn deck(&self, shell: &[MeshTriangle], scenery: &Scenery, thickness: f64) -> Option<Deck> {
        let far_end = Plane::touching(shell.iter().flat_map(|face| face.corners), -self.outwards);
        let (mut seen, mut deck_normals, mut sheets) = (Vec::new(), Vec::new(), BTreeSet::new());
        for origin in self.samples() {
            let is_covered =
                scenery.first_hit(Ray { origin, direction: self.outwards }, -LEAST_DEPTH).is_some();
            if is_covered {
                continue;
            }
            let (inwards, span) =
                (Ray { origin, direction: -self.outwards }, -far_end.height_of(origin));
            let hit =
                scenery.first_hit(inwards, 0.0).filter(|&(depth, _)| depth < span + LEAST_DEPTH);
            let Some((depth, index)) = hit else {
                seen.push(inwards.at(span));
                continue;
            };
            let triangle = &scenery.surfaces.triangles[index];
            let normal = triangle.area_vector().normalize_or_zero();
            let is_a_top = match scenery.kinds[index] {
                Kind::Solid => normal.dot(self.outwards) > 0.0,
                Kind::Cavity => return None,
                Kind::Sheet(_) => true,
            };
            // The floor at the foot of a pillar that lacks both ends is no deck.
            if is_a_top && (depth < self.width || depth < 0.75 * span) {
                deck_normals.push(normal * normal.dot(self.outwards).signum());
                seen.extend(triangle.corners);
                if let Kind::Sheet(sheet) = scenery.kinds[index] {
                    sheets.insert(sheet);
                }
            } else {
                seen.push(inwards.at(depth));
            }
        }
        if (deck_normals.len() as f64) < LEAST_SHARE * f64::from(SAMPLES) {
            return None;
        }
        let of_deck = deck_normals.iter().sum::<DVec3>().normalize_or_zero();
        let up = if of_deck.dot(self.outwards) > 0.7 { of_deck } else { self.outwards };
        let lowest = Plane::touching(seen.into_iter(), -up).flipped();
        let level = Plane { offset: lowest.offset - SINKING.min(thickness / 2.0), ..lowest };
        Some(Deck { level, sheets })
    }

    /// Points that are spread evenly over the cap.
    fn samples(&self) -> impl Iterator<Item = DVec3> {
        /// Multiples of these fill a square evenly, without ever repeating.
        const STEPS: [f64; 2] = [0.754_877_666_2, 0.569_840_291_0];
        let (mut totals, mut area) = (Vec::new(), 0.0);
        for face in self.cap {
            area += face.area_vector().length();
            totals.push(area);
        }
        (0..SAMPLES).map(move |number| {
            let number = f64::from(number) + 0.5;
            let wanted = number / f64::from(SAMPLES) * area;
            let [a, b, c] = self.cap[totals.partition_point(|&total| total < wanted)].corners;
            let [u, v] = STEPS.map(|step| (number * step).fract());
            let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
            a + (b - a) * u + (c - a) * v
        })
    }
}

/// The closed surface of what `shell` encloses below `level`.
pub(super) fn filling(shell: &[MeshTriangle], level: Plane) -> Vec<MeshTriangle> {
    let welded = Welded::new(&below(shell, level));
    let facets: Vec<usize> = (0..welded.facets.len()).collect();
    let mut triangles: Vec<MeshTriangle> =
        facets.iter().map(|&facet| welded.triangle(facet)).collect();
    for hole in caps::loops(&welded.rim(&facets)) {
        let corners: Vec<DVec3> = hole.iter().map(|&vertex| welded.vertices[vertex]).collect();
        let cap = caps::cap(&corners).into_iter();
        triangles.extend(cap.map(|corners| MeshTriangle::new(corners, shell[0].part)));
    }
    triangles
}

/// Makes a wall of what `drawn` has above `level`. It stands flat on the [`filling`].
pub(super) fn add_parapet(
    slabs: &mut Slabs<'_>,
    drawn: &[MeshTriangle],
    level: Plane,
    thickness: f64,
) {
    let welded = Welded::new(&below(drawn, level.flipped()));
    let all: Vec<usize> = (0..welded.facets.len()).collect();
    // A deck that shares its corners with the hull must not bend the wall's inner side.
    for facets in welded.joined_at_plain_edges(&all) {
        let is_level = |&facet: &usize| {
            welded.triangle(facet).area_vector().normalize_or_zero().dot(level.normal) > 0.9
        };
        if facets.iter().all(is_level) {
            slabs.add_deck(&welded, &facets, thickness);
            continue;
        }
        let mut depths = depths_behind(&welded, &facets, thickness);
        for (&vertex, depth) in &mut depths {
            if level.height_of(welded.vertices[vertex]) < ON_LEVEL {
                *depth = depth.reject_from_normalized(level.normal);
            }
        }
        slabs.add(&welded, &facets, |vertex| [DVec3::ZERO, depths[&vertex]]);
    }
}

/// The pieces of `triangles` that lie below `plane`.
fn below(triangles: &[MeshTriangle], plane: Plane) -> Vec<MeshTriangle> {
    let mut pieces = Vec::new();
    for triangle in triangles {
        let normal = triangle.area_vector().normalize_or_zero();
        let face =
            Face::new(triangle.corners.to_vec(), Plane::through(triangle.corners[0], normal));
        if let Clipped::Below(piece) | Clipped::Both { below: piece, .. } = face.split(plane, 0.0) {
            pieces.extend(piece.triangles().map(|corners| MeshTriangle { corners, ..*triangle }));
        }
    }
    pieces
}
