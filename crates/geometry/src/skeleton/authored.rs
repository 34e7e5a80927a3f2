//! A vehicle that comes with nodes and beams of its own.

use std::collections::BTreeSet;

use glam::{DMat2, DVec3, dvec2};
use xxhash_rust::xxh3::xxh3_64;

use super::{Binding, Patch};
use crate::{Bounds, Chunk, Face, PartId, Solid, Surface, surface::PolygonSource};

/// Half the side of the cube that shows a node, in metres.
const NODE_SIZE: f64 = 0.015;

/// In N/m, N·s/m and N.
#[derive(Clone, Copy, Debug)]
pub struct AuthoredBeam {
    pub ends: [u32; 2],
    pub spring: f64,
    pub damping: f64,
    /// The force at which it yields.
    pub deform: f64,
    /// The force at which it breaks.
    pub strength: f64,
    /// For one that only pushes: the share of its length by which it can be stretched unbroken.
    pub slack: Option<f64>,
}

/// It stands on the ground, centred on the origin.
#[derive(Clone, Debug)]
pub struct Authored {
    /// By node.
    pub places: Vec<DVec3>,
    /// By node, in kg.
    pub weights: Vec<f64>,
    /// The nodes that the world holds still, until a crash throws the vehicle.
    pub fixed_nodes: BTreeSet<u32>,
    /// The nodes that pass through everything, as their triangles do. Some node always collides.
    pub non_colliding_nodes: BTreeSet<u32>,
    /// Those that steer come last.
    pub beams: Vec<AuthoredBeam>,
    pub steering_beams: usize,
    pub triangles: Vec<[u32; 3]>,
    /// Indices into `triangles` of those that are drawn but collide with nothing.
    pub non_colliding_triangles: BTreeSet<usize>,
    /// The way that the vehicle faces, if it has `refNodes`.
    pub forward: Option<DVec3>,
    /// The names of the parts that it is put together from.
    pub parts: Vec<String>,
    /// What of its files is left out.
    pub remarks: Vec<String>,
}

impl Authored {
    pub fn mass(&self) -> f64 {
        self.weights.iter().sum()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.places.iter().copied())
    }

    /// A hash of all that a run depends on. Baselines store it, so what was added later counts only
    /// for a vehicle that has it.
    pub fn digest(&self) -> u64 {
        let Self { places, weights, beams, triangles, .. } = self;
        let mut text = format!("{places:?} {weights:?} {beams:?} {triangles:?}");
        let marks = (&self.fixed_nodes, &self.non_colliding_nodes, &self.non_colliding_triangles);
        if marks != (&BTreeSet::new(), &BTreeSet::new(), &BTreeSet::new()) {
            text += &format!(" {marks:?}");
        }
        xxh3_64(text.as_bytes())
    }

    fn corners_of(&self, triangle: [u32; 3]) -> [DVec3; 3] {
        triangle.map(|node| self.places[node as usize])
    }

    /// One for each node: a small cube, and the nearest third of each of the node's triangles.
    pub(crate) fn chunks(&self) -> Vec<Chunk> {
        let cube =
            |&place: &DVec3| Solid::cuboid(Bounds { min: place, max: place }.grown(NODE_SIZE));
        let mut faces = Vec::from_iter(self.places.iter().map(|it| cube(it).faces));
        for &triangle in &self.triangles {
            for turn in 0..3 {
                let [a, b, c] = self.corners_of([0, 1, 2].map(|it| triangle[(it + turn) % 3]));
                let third = Face::through(vec![a, a.midpoint(b), (a + b + c) / 3.0, a.midpoint(c)]);
                // They are made to collide with, and need not enclose anything.
                let sides = third.into_iter().flat_map(|it| [it.clone().flipped(), it]);
                faces[triangle[turn] as usize].extend(sides);
            }
        }
        let chunk = |(place, faces): (&DVec3, Vec<Face>)| {
            let faces = Vec::from_iter(faces.into_iter().map(|it| (it, PolygonSource::default())));
            let mass = cube(place).mass_properties();
            Chunk::with_surface(PartId::at(0), vec![cube(place)], Surface::new(&faces), mass)
        };
        self.places.iter().zip(faces).map(chunk).collect()
    }

    /// The nodes that collide, and points about `spacing` apart on the triangles that do.
    pub(super) fn patches(&self, spacing: f64) -> Vec<Patch> {
        /// With more, the spacing widens.
        const MOST: f64 = 20_000.0;
        let of_node = |(node, &place): (u32, &DVec3)| Patch {
            place,
            normal: DVec3::ZERO,
            area: spacing * spacing,
            binding: Binding::of([(node, 1.0)]),
        };
        let collides = |node: &u32| !self.non_colliding_nodes.contains(node);
        let nodes = (0..).zip(&self.places).filter(|(node, _)| collides(node));
        let mut patches = Vec::from_iter(nodes.map(of_node));
        let (center, most_rows) =
            (self.bounds().center(), (MOST / self.triangles.len() as f64).sqrt());
        for (index, &triangle) in self.triangles.iter().enumerate() {
            if self.non_colliding_triangles.contains(&index) || !triangle.iter().all(collides) {
                continue;
            }
            let [a, b, c] = self.corners_of(triangle);
            let across = (b - a).cross(c - a) / 2.0;
            let Some(normal) = across.try_normalize() else { continue };
            let normal = normal * normal.dot(a - center).signum();
            let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
            let rows = (longest / spacing).min(most_rows).ceil();
            let area = 2.0 * across.length() / (rows * (rows + 1.0));
            for (u, v) in (0..rows as u32).flat_map(|u| (0..rows as u32 - u).map(move |v| (u, v))) {
                let [u, v] = [u, v].map(|it| (f64::from(it) + 1.0 / 3.0) / rows);
                let binding = Binding::of(triangle.into_iter().zip([1.0 - u - v, u, v]));
                patches.push(Patch { place: a + (b - a) * u + (c - a) * v, normal, area, binding });
            }
        }
        patches
    }

    /// To the nearest triangle, or without any to the nearest node.
    pub(super) fn bind(&self, point: DVec3) -> Binding {
        let on_triangle = |&triangle: &[u32; 3]| {
            let [a, b, c] = self.corners_of(triangle);
            let dots = |vector: DVec3| dvec2(vector.dot(b - a), vector.dot(c - a));
            let shares = DMat2::from_cols(dots(b - a), dots(c - a)).inverse() * dots(point - a);
            let weights = shares.extend(1.0 - shares.element_sum()).max(DVec3::ZERO);
            let DVec3 { x: u, y: v, z: w } = weights / weights.element_sum();
            let distance = point.distance(a * w + b * u + c * v);
            shares.is_finite().then(|| (distance, Binding::of(triangle.into_iter().zip([w, u, v]))))
        };
        let at_node =
            |(node, place): (u32, &DVec3)| (place.distance(point), Binding::of([(node, 1.0)]));
        let by_distance = |a: &(f64, Binding), b: &(f64, Binding)| a.0.total_cmp(&b.0);
        let nearest = self.triangles.iter().filter_map(on_triangle).min_by(by_distance);
        let nearest = nearest.or_else(|| (0..).zip(&self.places).map(at_node).min_by(by_distance));
        nearest.map(|it| it.1).unwrap_or_default()
    }
}
