//! Gives a thickness to surfaces that enclose nothing.

use std::collections::BTreeMap;

use glam::DVec3;

use super::{
    Import, MeshTriangle,
    cards::Card,
    welded::{Facet, FacetId, VertexId, Welded},
};

/// How thick sheets become, in unit space.
#[derive(Clone, Copy)]
pub(crate) struct Thickness {
    /// The thickness of any sheet but a narrow ribbon.
    pub usual: f64,
    /// Whether the user has set the thickness. It then holds for ribbons too.
    pub is_set: bool,
}

/// The closed surfaces that sheets have become.
pub(super) struct Slabs<'a> {
    pub triangles: Vec<MeshTriangle>,
    /// The parts of the slabs that lie behind cut-out triangles.
    pub cards: Vec<Card>,
    /// Whether each triangle's texture has holes in it, indexed by shading.
    are_cut_out: &'a [bool],
}

impl<'a> Slabs<'a> {
    pub fn new(are_cut_out: &'a [bool]) -> Self {
        Self { triangles: Vec::new(), cards: Vec::new(), are_cut_out }
    }

    /// Adds a sheet, with its thickness behind it.
    pub fn add_sheet(&mut self, welded: &Welded, facets: &[FacetId], thickness: Thickness) {
        for (facets, thickness) in thickness.by_patch(welded, facets) {
            let depths = depths_behind(welded, &facets, thickness);
            // A sheet that is seen from both sides has half of its thickness on each.
            let front = if welded.facets[facets[0]].is_two_sided { -0.5 } else { 0.0 };
            self.add(welded, &facets, |vertex| {
                [front, front + 1.0].map(|share| depths[&vertex] * share)
            });
        }
    }

    /// Adds a deck: a sheet whose rim lies against a hull, and is bevelled for that.
    pub fn add_deck(&mut self, welded: &Welded, facets: &[FacetId], thickness: f64) {
        let mut depths = depths_behind(welded, facets, thickness);
        bevel(welded, facets, &mut depths, thickness);
        self.add(welded, facets, |vertex| [DVec3::ZERO, depths[&vertex]]);
    }

    /// Adds facets whose fronts may be on either side. Each gets half the thickness on both sides.
    pub fn add_loose_facets(&mut self, welded: &Welded, facets: &[FacetId], thickness: Thickness) {
        for (facets, thickness) in thickness.by_patch(welded, facets) {
            for facet in facets {
                let normal = welded.triangle(facet).area_vector().normalize_or_zero();
                let half = normal * (thickness / 2.0);
                self.add(welded, &[facet], |_| [half, -half]);
            }
        }
    }

    /// Adds the closed surface between two copies of a sheet, which is a slab. `offsets` gives the
    /// way from a vertex to the front, and to the back.
    pub fn add(
        &mut self,
        welded: &Welded,
        facets: &[FacetId],
        offsets: impl Fn(VertexId) -> [DVec3; 2],
    ) {
        let front_of = |vertex: VertexId| welded.vertices[vertex] + offsets(vertex)[0];
        let back_of = |vertex: VertexId| welded.vertices[vertex] + offsets(vertex)[1];

        // Each part gets a closed slab of its own.
        let mut facets = facets.to_vec();
        facets.sort_by_key(|&facet| welded.facets[facet].part);
        for of_part in facets.chunk_by(|&a, &b| welded.facets[a].part == welded.facets[b].part) {
            let part = welded.facets[of_part[0]].part;
            let rim = welded.rim(of_part);
            for &facet in of_part {
                let Facet { corners, shading, .. } = welded.facets[facet];
                let front = corners.map(front_of);
                let back = corners.map(back_of);
                self.triangles.push(MeshTriangle { corners: front, part, shading });
                self.triangles.push(MeshTriangle { corners: back, part, shading }.flipped());
                if let Some(shading) = shading.filter(|&shading| self.are_cut_out[shading as usize])
                {
                    let are_rim =
                        welded.facets[facet].edges().map(|edge| rim.binary_search(&edge).is_ok());
                    self.cards.extend(Card::new(front, back, are_rim, shading));
                }
            }
            for [from, to] in rim {
                self.triangles.extend([
                    MeshTriangle::new([front_of(to), front_of(from), back_of(from)], part),
                    MeshTriangle::new([front_of(to), back_of(from), back_of(to)], part),
                ]);
            }
        }
    }
}

impl Thickness {
    /// Splits a sheet into its wide facets and its ribbons, each with a thickness. A rope that is
    /// drawn as a ribbon becomes no thicker than it is wide, or it would be a plank.
    fn by_patch(self, welded: &Welded, facets: &[FacetId]) -> Vec<(Vec<FacetId>, f64)> {
        let mut wide = facets.to_vec();
        let mut groups = Vec::new();
        if !self.is_set {
            for patch in welded.joined_at_edges(facets) {
                let width = width_of_patch(welded, &patch);
                if width < self.usual {
                    groups.push((patch, width.max(Import::THINNEST)));
                }
            }
            let mut narrow: Vec<FacetId> =
                groups.iter().flat_map(|(patch, _)| patch).copied().collect();
            narrow.sort_unstable();
            wide.retain(|facet| narrow.binary_search(facet).is_err());
        }
        if !wide.is_empty() {
            groups.insert(0, (wide, self.usual));
        }
        groups
    }
}

/// Draws the back of a slab in along its rim. A square rim would show on the outside of an upright
/// wall that it lies against, and would stick out of one that leans.
fn bevel(
    welded: &Welded,
    facets: &[FacetId],
    depths: &mut BTreeMap<VertexId, DVec3>,
    thickness: f64,
) {
    let mut inwards: BTreeMap<VertexId, Vec<DVec3>> = BTreeMap::new();
    for edge @ [from, to] in welded.rim(facets) {
        let along = welded.vertices[to] - welded.vertices[from];
        for vertex in edge {
            inwards
                .entry(vertex)
                .or_default()
                .push(along.cross(depths[&vertex]).normalize_or_zero());
        }
    }
    let distance = thickness.min(width_of_patch(welded, facets) / 4.0);
    for (vertex, directions) in inwards {
        depths.insert(vertex, depths[&vertex] + mitre(&directions, distance));
    }
}

/// The step from a corner that goes `distance` along each of `directions`, as nearly as it can.
fn mitre(directions: &[DVec3], distance: f64) -> DVec3 {
    let (direction, length) = directions.iter().sum::<DVec3>().normalize_and_length();
    // The sharper the corner, the longer the step, up to a limit.
    direction * distance / (length / directions.len() as f64).max(0.4)
}

fn width_of_patch(welded: &Welded, facets: &[FacetId]) -> f64 {
    let areas = facets.iter().map(|&facet| welded.triangle(facet).area_vector().length());
    let rim = welded.rim(facets).into_iter();
    let lengths = rim.map(|[from, to]| welded.vertices[from].distance(welded.vertices[to]));
    width_of(areas.sum(), lengths.sum())
}

/// The shorter side of the rectangle with this area and this perimeter. What is rounder
/// than a square counts as a square.
pub(super) fn width_of(area: f64, perimeter: f64) -> f64 {
    let half = perimeter / 2.0;
    let discriminant = half * half - 4.0 * area;
    if discriminant > 0.0 { (half - discriminant.sqrt()) / 2.0 } else { area.sqrt() }
}

/// For each vertex of a sheet, the way to the back of the slab that it is the front of.
pub(super) fn depths_behind(
    welded: &Welded,
    facets: &[FacetId],
    thickness: f64,
) -> BTreeMap<VertexId, DVec3> {
    let mut normals: BTreeMap<VertexId, Vec<DVec3>> = BTreeMap::new();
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
    normals.into_iter().map(|(vertex, around)| (vertex, mitre(&around, -thickness))).collect()
}
