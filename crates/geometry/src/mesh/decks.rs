//! Keeps a cap from burying what is meant to be seen.
//!
//! Most holes are where an artist has deleted a face that nobody sees, and a cap puts that back. But
//! a hull is open above its deck, and a building above the roof within its parapet. Such a shell is
//! filled only up to the deck, and what stands higher becomes a wall. All lengths are in unit space.

use std::collections::BTreeSet;

use glam::DVec3;

use super::{
    MeshTriangle, caps,
    sheets::{Slabs, depths_behind, width_of},
    welded::{FacetId, Welded},
    winding::{Crossing, TriangleTree},
};
use crate::{Face, Plane, Ray, face::Clipped};

/// How many rays are cast through a hole.
const SAMPLES: u32 = 128;
/// A deck takes up at least this share of the view through a hole.
const MIN_DECK_SHARE: f64 = 0.25;
/// What lies less deep in a hole than this is a lid, flush with the rim.
const MIN_DEPTH: f64 = 1e-3;
/// The filling ends this far below the deck's top, so that the deck's own faces are what is seen.
const SINKING: f64 = 2e-4;
/// Points nearer to a plane than this lie on it.
const ON_LEVEL: f64 = 5e-6;

/// What the artist has drawn, without any cap.
pub(super) struct Scenery {
    surfaces: TriangleTree,
    /// Indexed by triangle.
    kinds: Vec<ShellKind>,
}

/// What a triangle of the scenery belongs to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ShellKind {
    /// A shell that faces outwards.
    Solid,
    /// A shell that faces inwards, such as the lining of a hull.
    Cavity,
    /// The sheet with this index.
    Sheet(usize),
}

impl Scenery {
    pub fn new(triangles: Vec<(MeshTriangle, ShellKind)>) -> Self {
        let (triangles, kinds) = triangles.into_iter().unzip();
        Self { surfaces: TriangleTree::new(triangles), kinds }
    }

    /// The first triangle that `ray` meets beyond the distance `start`.
    fn first_hit(&self, ray: Ray, start: f64) -> Option<Crossing> {
        let crossings = self.surfaces.crossings(ray, start);
        crossings.min_by(|a, b| a.distance.total_cmp(&b.distance).then(a.triangle.cmp(&b.triangle)))
    }
}

/// A floor that is seen through a hole.
pub(super) struct Deck {
    /// The plane just below all that is seen through the hole. It faces the hole.
    pub level: Plane,
    /// The indices of the sheets that are part of the deck.
    pub sheets: BTreeSet<usize>,
}

/// A hole in a shell that someone could look into.
pub(super) struct Hole<'a> {
    cap: &'a [MeshTriangle],
    /// The cap's mean normal.
    outwards: DVec3,
    width: f64,
}

impl<'a> Hole<'a> {
    /// The hole that `cap` closes. The cap must face outwards. `None` if the hole faces the ground,
    /// or if walls of `thickness` would close it.
    pub fn if_visible(cap: &'a [MeshTriangle], perimeter: f64, thickness: f64) -> Option<Self> {
        let area_vector: DVec3 = cap.iter().map(MeshTriangle::area_vector).sum();
        let (outwards, area) = area_vector.normalize_and_length();
        let width = width_of(area, perimeter);
        let is_visible = outwards.z > -0.5 && width > 2.0 * thickness;
        if is_visible { Some(Self { cap, outwards, width }) } else { None }
    }

    /// The deck that is seen through the hole, if any. `shell` is the capped surface that has the hole.
    pub fn deck(&self, shell: &[MeshTriangle], scenery: &Scenery, thickness: f64) -> Option<Deck> {
        let far_end = Plane::touching(shell.iter().flat_map(|face| face.corners), -self.outwards);
        // The points that must stay uncovered.
        let mut seen = Vec::new();
        let mut deck_normals = Vec::new();
        let mut sheets = BTreeSet::new();
        for origin in self.samples() {
            let is_covered =
                scenery.first_hit(Ray { origin, direction: self.outwards }, -MIN_DEPTH).is_some();
            if is_covered {
                continue;
            }
            let inwards = Ray { origin, direction: -self.outwards };
            let shell_depth = -far_end.height_of(origin);
            let hit = scenery.first_hit(inwards, 0.0);
            let Some(hit) = hit.filter(|hit| hit.distance < shell_depth + MIN_DEPTH) else {
                seen.push(inwards.at(shell_depth));
                continue;
            };

            let triangle = &scenery.surfaces.triangles[hit.triangle];
            let kind = scenery.kinds[hit.triangle];
            let normal = triangle.area_vector().normalize_or_zero();
            let is_a_top = match kind {
                ShellKind::Solid => normal.dot(self.outwards) > 0.0,
                ShellKind::Cavity => return None,
                ShellKind::Sheet(_) => true,
            };
            // The floor at the foot of a pillar that lacks both ends is no deck.
            if is_a_top && (hit.distance < self.width || hit.distance < 0.75 * shell_depth) {
                deck_normals.push(normal * normal.dot(self.outwards).signum());
                seen.extend(triangle.corners);
                if let ShellKind::Sheet(sheet) = kind {
                    sheets.insert(sheet);
                }
            } else {
                seen.push(inwards.at(hit.distance));
            }
        }
        if (deck_normals.len() as f64) < MIN_DECK_SHARE * f64::from(SAMPLES) {
            return None;
        }

        let deck_normal = deck_normals.iter().sum::<DVec3>().normalize_or_zero();
        let up = if deck_normal.dot(self.outwards) > 0.7 { deck_normal } else { self.outwards };
        let lowest = Plane::touching(seen.into_iter(), -up).flipped();
        let level = Plane { offset: lowest.offset - SINKING.min(thickness / 2.0), ..lowest };
        Some(Deck { level, sheets })
    }

    /// Points that are spread evenly over the cap.
    fn samples(&self) -> impl Iterator<Item = DVec3> {
        /// Multiples of these fill a square evenly, without ever repeating (the R2 sequence).
        const STEPS: [f64; 2] = [0.754_877_666_2, 0.569_840_291_0];
        let mut totals = Vec::new();
        let mut area = 0.0;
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
    let facets = welded.all_facets();
    let mut triangles = welded.triangles(&facets);
    for hole in caps::loops(&welded.rim(&facets)) {
        let corners: Vec<DVec3> = hole.iter().map(|&vertex| welded.vertices[vertex]).collect();
        let cap = caps::cap(&corners).into_iter();
        triangles.extend(cap.map(|corners| MeshTriangle::new(corners, shell[0].part)));
    }
    triangles
}

/// Makes a wall of what `drawn` has above `level`. The wall stands flat on the [`filling`].
pub(super) fn add_parapet(
    slabs: &mut Slabs<'_>,
    drawn: &[MeshTriangle],
    level: Plane,
    thickness: f64,
) {
    let welded = Welded::new(&below(drawn, level.flipped()));
    // A deck that shares its corners with the hull must not bend the wall's inner side.
    for facets in welded.joined_at_manifold_edges(&welded.all_facets()) {
        let is_level = |&facet: &FacetId| {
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
