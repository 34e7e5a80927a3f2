//! A vehicle that comes with nodes and beams of its own.

use std::collections::BTreeSet;

use blastlab_runtime::PartId;
use glam::{DMat2, DVec3, dvec2};
use xxhash_rust::xxh3::xxh3_64;

use super::{NodeWeights, SkinPatch};
use crate::{Bounds, Chunk, Face, Solid, Surface, surface::PolygonSource};

/// Half the side of the cube that shows a node, in metres.
const NODE_SIZE: f64 = 0.015;

/// A spring between two nodes.
///
/// [`AuthoredVehicle::digest`] hashes the `Debug` text, so renaming the type or a field outdates stored baselines.
#[derive(Clone, Copy, Debug)]
pub struct AuthoredBeam {
    /// The indices of the two nodes.
    pub ends: [u32; 2],
    /// The stiffness, in N/m.
    pub spring: f64,
    /// In N·s/m.
    pub damping: f64,
    /// The force at which the beam yields, in N.
    pub deform: f64,
    /// The force at which the beam breaks, in N.
    pub strength: f64,
    /// Set for a beam that only pushes: the share of its length by which it can be stretched unbroken.
    pub slack: Option<f64>,
}

/// A vehicle's nodes, beams and triangles. It stands on the ground, centred on the origin.
#[derive(Clone, Debug)]
pub struct AuthoredVehicle {
    /// Where each node is.
    pub positions: Vec<DVec3>,
    /// Each node's mass, in kg.
    pub masses: Vec<f64>,
    /// The nodes that the world holds still, until a crash throws the vehicle.
    pub fixed_nodes: BTreeSet<u32>,
    /// The nodes that pass through everything, as their triangles do. Some node always collides.
    pub non_colliding_nodes: BTreeSet<u32>,
    /// The steering beams come last.
    pub beams: Vec<AuthoredBeam>,
    /// How many of the beams steer.
    pub steering_beams: usize,
    /// The three nodes of each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// Indices into `triangles` of those that are drawn but collide with nothing.
    pub non_colliding_triangles: BTreeSet<usize>,
    /// The way that the vehicle faces, if it has `refNodes`.
    pub forward: Option<DVec3>,
    /// The names of the parts that the vehicle is put together from.
    pub parts: Vec<String>,
    /// Notes for the user on what was left out of the vehicle's files.
    pub remarks: Vec<String>,
}

impl AuthoredVehicle {
    pub fn mass(&self) -> f64 {
        self.masses.iter().sum()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.positions.iter().copied())
    }

    /// A hash of all that a run depends on. Baselines store it, so it must stay the same for a
    /// vehicle without fixed or non-colliding elements.
    pub fn digest(&self) -> u64 {
        let Self { positions: places, masses: weights, beams, triangles, .. } = self;
        let mut text = format!("{places:?} {weights:?} {beams:?} {triangles:?}");
        let has_marks = !self.fixed_nodes.is_empty()
            || !self.non_colliding_nodes.is_empty()
            || !self.non_colliding_triangles.is_empty();
        if has_marks {
            let marks =
                (&self.fixed_nodes, &self.non_colliding_nodes, &self.non_colliding_triangles);
            text += &format!(" {marks:?}");
        }
        xxh3_64(text.as_bytes())
    }

    fn corners_of(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|node| self.positions[node as usize])
    }

    /// One chunk for each node: a small cube, and the nearest third of each of the node's triangles.
    pub(crate) fn chunks(&self) -> Vec<Chunk> {
        let cube_at =
            |place: DVec3| Solid::cuboid(Bounds { min: place, max: place }.grown(NODE_SIZE));
        let mut faces: Vec<Vec<Face>> =
            self.positions.iter().map(|&place| cube_at(place).faces).collect();
        for &[first, second, third] in &self.triangles {
            for nodes in [[first, second, third], [second, third, first], [third, first, second]] {
                let [a, b, c] = self.corners_of(nodes);
                let corners = vec![a, a.midpoint(b), (a + b + c) / 3.0, a.midpoint(c)];
                // Both sides are drawn: the triangles are made to collide with, and need not enclose anything.
                if let Some(face) = Face::through(corners) {
                    faces[nodes[0] as usize].extend([face.clone().flipped(), face]);
                }
            }
        }

        let chunk_of = |(&place, faces): (&DVec3, Vec<Face>)| {
            let faces: Vec<_> =
                faces.into_iter().map(|face| (face, PolygonSource::default())).collect();
            let cube = cube_at(place);
            let mass = cube.mass_properties();
            Chunk::with_surface(PartId::at(0), vec![cube], Surface::new(&faces), mass)
        };
        self.positions.iter().zip(faces).map(chunk_of).collect()
    }

    /// The nodes that collide, and points about `spacing` apart on the triangles that do.
    pub(super) fn patches(&self, spacing: f64) -> Vec<SkinPatch> {
        /// The spacing widens so that the triangles get no more than about this many patches.
        const MAX_PATCHES: f64 = 20_000.0;
        let collides = |node: &u32| !self.non_colliding_nodes.contains(node);

        let mut patches = Vec::new();
        for (node, &place) in (0..).zip(&self.positions) {
            if collides(&node) {
                let binding = NodeWeights::of([(node, 1.0)]);
                patches.push(SkinPatch {
                    position: place,
                    normal: DVec3::ZERO,
                    area: spacing * spacing,
                    binding,
                });
            }
        }

        let center = self.bounds().center();
        let max_rows = (MAX_PATCHES / self.triangles.len() as f64).sqrt();
        for (index, &triangle) in self.triangles.iter().enumerate() {
            if self.non_colliding_triangles.contains(&index) || !triangle.iter().all(collides) {
                continue;
            }
            let [a, b, c] = self.corners_of(triangle);
            let area_vector = (b - a).cross(c - a) / 2.0;
            let Some(normal) = area_vector.try_normalize() else { continue };
            // Authors wind triangles either way, so the normal is turned away from the middle.
            let normal = normal * normal.dot(a - center).signum();
            let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
            let rows = (longest / spacing).min(max_rows).ceil();
            let area = 2.0 * area_vector.length() / (rows * (rows + 1.0));
            for row in 0..rows as u32 {
                for column in 0..rows as u32 - row {
                    let [u, v] = [row, column].map(|step| (f64::from(step) + 1.0 / 3.0) / rows);
                    let binding = NodeWeights::of(triangle.into_iter().zip([1.0 - u - v, u, v]));
                    patches.push(SkinPatch {
                        position: a + (b - a) * u + (c - a) * v,
                        normal,
                        area,
                        binding,
                    });
                }
            }
        }
        patches
    }

    /// Binds a point to the nearest triangle, or to the nearest node if there are no triangles.
    pub(super) fn bind(&self, point: DVec3) -> NodeWeights {
        let on_triangles =
            self.triangles.iter().filter_map(|&triangle| self.bind_to(triangle, point));
        let at_nodes = (0..)
            .zip(&self.positions)
            .map(|(node, place)| (place.distance(point), NodeWeights::of([(node, 1.0)])));
        nearest(on_triangles).or_else(|| nearest(at_nodes)).unwrap_or_default()
    }

    /// The distance from `point` to a place near it on the triangle, and the binding of that place.
    /// `None` if the triangle has no area.
    fn bind_to(&self, triangle: [u32; 3], point: DVec3) -> Option<(f64, NodeWeights)> {
        let [a, b, c] = self.corners_of(triangle);
        let dots = |vector: DVec3| dvec2(vector.dot(b - a), vector.dot(c - a));
        let barycentric = DMat2::from_cols(dots(b - a), dots(c - a)).inverse() * dots(point - a);
        if !barycentric.is_finite() {
            return None;
        }
        let weights = barycentric.extend(1.0 - barycentric.element_sum()).max(DVec3::ZERO);
        let DVec3 { x: u, y: v, z: w } = weights / weights.element_sum();
        let distance = point.distance(a * w + b * u + c * v);
        Some((distance, NodeWeights::of(triangle.into_iter().zip([w, u, v]))))
    }
}

/// The binding with the least distance.
fn nearest(candidates: impl Iterator<Item = (f64, NodeWeights)>) -> Option<NodeWeights> {
    candidates.min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, binding)| binding)
}
