//! A vehicle that comes with nodes and beams of its own.

use std::collections::BTreeSet;

use glam::{DMat2, DVec3, dvec2};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::{NodeWeights, SkinPatch};
use crate::{AuthoredWheel, Bounds, Linkages, SkinMesh, VehicleSkin};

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
#[derive(Clone, Debug, Default)]
pub struct AuthoredVehicle {
    /// Where each node is.
    pub positions: Vec<DVec3>,
    /// Each node's mass, in kg.
    pub masses: Vec<f64>,
    /// How many of the nodes are the files' own. The rest were made for the wheels, and come last.
    pub own_nodes: u32,
    /// The nodes that the world holds still, until a crash throws the vehicle.
    pub fixed_nodes: BTreeSet<u32>,
    /// The nodes that pass through everything, as their triangles do. Some node always collides.
    pub non_colliding_nodes: BTreeSet<u32>,
    pub beams: Vec<AuthoredBeam>,
    /// How many of the beams steer.
    pub steering_beams: usize,
    /// The three nodes of each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// Indices into `triangles` of those that are drawn but collide with nothing.
    pub non_colliding_triangles: BTreeSet<usize>,
    pub wheels: Vec<AuthoredWheel>,
    pub linkages: Linkages,
    /// The box of the visible meshes, and a hash of their shapes. `None` if there are no meshes.
    pub skin_summary: Option<(Bounds, u64)>,
    /// The way that the vehicle faces, if it has `refNodes`.
    pub forward: Option<DVec3>,
    /// The names of the parts that the vehicle is put together from.
    pub parts: Vec<String>,
    /// Notes for the user on what was left out of the vehicle's files.
    pub remarks: Vec<String>,
}

impl AuthoredVehicle {
    /// The mass with the wheels, in kg.
    pub fn mass(&self) -> f64 {
        self.masses.iter().sum()
    }

    /// The box of all nodes and visible meshes.
    pub fn bounds(&self) -> Bounds {
        let of_skin = self.skin_summary.iter().flat_map(|(bounds, _)| [bounds.min, bounds.max]);
        Bounds::around(self.positions.iter().copied().chain(of_skin))
    }

    pub fn own_positions(&self) -> &[DVec3] {
        &self.positions[..self.own_nodes as usize]
    }

    /// The mass of the files' own nodes, in kg.
    pub fn own_mass(&self) -> f64 {
        self.masses[..self.own_nodes as usize].iter().sum()
    }

    /// The box of the files' own nodes.
    pub fn own_bounds(&self) -> Bounds {
        Bounds::around(self.own_positions().iter().copied())
    }

    /// True if all of `nodes` are the files' own.
    pub fn are_own(&self, nodes: &[u32]) -> bool {
        nodes.iter().all(|&node| node < self.own_nodes)
    }

    /// How many beams join the files' own nodes, and do not steer.
    pub fn own_beam_count(&self) -> usize {
        self.beams.iter().filter(|beam| self.are_own(&beam.ends)).count() - self.steering_beams
    }

    /// The triangles between the files' own nodes.
    pub fn own_triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.triangles.iter().copied().filter(|triangle| self.are_own(triangle))
    }

    /// The index of the wheel that has a node in its rings.
    pub fn wheel_of(&self, node: u32) -> Option<usize> {
        self.wheels.iter().position(|wheel| wheel.nodes.contains(&node))
    }

    /// Notes the visible meshes, since they decide where the sections are, and what can come off.
    pub(crate) fn take_account_of(&mut self, skin: &VehicleSkin) {
        if skin.meshes.is_empty() {
            return;
        }
        let mut hasher = Xxh3Default::new();
        for mesh in &skin.meshes {
            hasher.update(format!("{:?}", mesh.kind).as_bytes());
            for coordinate in mesh.corners().flat_map(|corner| corner.to_array()) {
                hasher.update(&coordinate.to_le_bytes());
            }
        }
        let bounds = Bounds::around(skin.meshes.iter().flat_map(SkinMesh::corners));
        self.skin_summary = Some((bounds, hasher.digest()));
    }

    /// A hash of all that a run depends on. Baselines store it, so it must stay the same for a
    /// vehicle of plain nodes, beams and triangles.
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
        if !self.linkages.is_empty() || self.skin_summary.is_some() {
            text += &format!(" {:?} {:?}", self.linkages, self.skin_summary);
        }
        xxh3_64(text.as_bytes())
    }

    fn corners_of(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|node| self.positions[node as usize])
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
            let mut normal = normal * normal.dot(a - center).signum();
            // A wheel faces no one way, or the travel of its suspension would be measured as a dent.
            if self.wheel_of(triangle[0]).is_some() {
                normal = DVec3::ZERO;
            }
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

    /// Binds a point to the nearest triangle of the body, or to the nodes around it if there is none.
    pub(super) fn bind(&self, point: DVec3) -> NodeWeights {
        let on_triangles =
            self.own_triangles().filter_map(|triangle| self.bind_to(triangle, point));
        match on_triangles.min_by(|(a, _), (b, _)| a.total_cmp(b)) {
            Some((_, binding)) => binding,
            None => self.bind_to_nodes(point),
        }
    }

    /// Shepard's interpolation among the nearest nodes. A node's weight falls to 0 as it stops being
    /// one of them, so that a mesh bends without steps.
    fn bind_to_nodes(&self, point: DVec3) -> NodeWeights {
        const NEAREST: usize = 8;
        let distance_of = |(node, place): (u32, &DVec3)| (node, place.distance(point).max(1e-9));
        let mut nodes: Vec<(u32, f64)> = (0..).zip(self.own_positions()).map(distance_of).collect();
        let mut reach = f64::INFINITY;
        if nodes.len() > NEAREST {
            let (_, &mut (_, next), _) =
                nodes.select_nth_unstable_by(NEAREST, |(_, a), (_, b)| a.total_cmp(b));
            // The margin leaves some weight where all of the nodes are equally far.
            reach = next * 1.001;
            nodes.truncate(NEAREST);
        }
        let weight_at = |distance: f64| (distance.recip() - reach.recip()).powi(2);
        let total: f64 = nodes.iter().map(|&(_, distance)| weight_at(distance)).sum();
        NodeWeights::of(nodes.iter().map(|&(node, distance)| (node, weight_at(distance) / total)))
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
