//! What a crash test would measure: the cabin's motion, and how far things are pushed in.

use blastlab_geometry::{Binding, Bounds, Skeleton};
use glam::{DVec3, Vec3, Vec3A, dvec3};

use super::nodes::Nodes;
use crate::sections::Grid;

/// As shares of the vehicle's width, length and height. No mesh says where its cabin is.
const CABIN: Bounds = Bounds { min: dvec3(0.08, 0.3, 0.25), max: dvec3(0.92, 0.7, 0.92) };
/// The stretch of the length whose mean motion is the cabin's.
const SEATS: std::ops::RangeInclusive<f64> = 0.4..=0.72;

/// The readings of one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Readings {
    /// The cabin's velocity as the tick begins, and after each of its rounds.
    pub cabin: [Vec3; Readings::ROUNDS + 1],
    /// In metres, since the latest impact began.
    pub crush: f32,
    pub intrusion: f32,
    /// It grows whenever the vehicle is sent on its way to a crash, which ends the impact before.
    pub launches: u32,
}

impl Readings {
    /// The equal parts of a tick.
    pub const ROUNDS: usize = 10;
}

/// A point, and the way in from it.
type Probe = (Binding, Vec3A);

pub(super) struct Gauges {
    pub readings: Readings,
    /// Each with its share of their mass.
    seat_nodes: Vec<(usize, f32)>,
    skin: Vec<Probe>,
    cabin_walls: Vec<Probe>,
    /// No dent is deeper, although a node that is torn off may fly further.
    length: f32,
    /// By node, how far it had moved when the latest impact began.
    zero: Vec<Vec3A>,
}

impl Gauges {
    pub fn new(skeleton: &Skeleton, nodes: &Nodes, grid: &Grid) -> Self {
        const ACROSS: u8 = 7;
        let size = DVec3::from(grid.size());
        let weight = |(node, place): (usize, &DVec3)| {
            let is_seat = SEATS.contains(&(grid.to_local(*place).y / size.y + 0.5));
            (node, if is_seat { nodes.masses[node] } else { 0.0 })
        };
        let mut seat_nodes =
            Vec::from_iter(skeleton.nodes.iter().enumerate().map(weight).filter(|it| it.1 > 0.0));
        if seat_nodes.is_empty() {
            seat_nodes.extend(nodes.masses.iter().copied().enumerate());
        }
        let mass: f32 = seat_nodes.iter().map(|it| it.1).sum();
        seat_nodes.iter_mut().for_each(|it| it.1 /= mass);

        let mut cabin_walls = Vec::new();
        for (axis, end, step) in
            (0..3).flat_map(|axis| (0..2 * ACROSS * ACROSS).map(move |it| (axis, it % 2, it / 2)))
        {
            let mut share = DVec3::splat(end.into());
            share[(axis + 1) % 3] = (f64::from(step % ACROSS) + 0.5) / f64::from(ACROSS);
            share[(axis + 2) % 3] = (f64::from(step / ACROSS) + 0.5) / f64::from(ACROSS);
            let place = grid.to_world((CABIN.min + CABIN.size() * share - 0.5) * size);
            let inward = grid.axes().col(axis) * (1.0 - 2.0 * f64::from(end));
            cabin_walls.push((skeleton.bind(place), inward.as_vec3a()));
        }
        Self {
            readings: Readings::default(),
            seat_nodes,
            skin: skin_probes(skeleton, grid),
            length: size.max_element() as f32,
            cabin_walls,
            zero: vec![Vec3A::ZERO; nodes.masses.len()],
        }
    }

    /// After so many rounds of the tick.
    pub fn sample(&mut self, rounds: usize, nodes: &Nodes) {
        let terms = self.seat_nodes.iter().map(|&(node, share)| nodes.velocities[node] * share);
        self.readings.cabin[rounds] = terms.sum::<Vec3A>().into();
    }

    pub fn set_zero(&mut self, moves: &[Vec3A]) {
        self.zero.copy_from_slice(moves);
    }

    pub fn measure(&mut self, moves: &[Vec3A]) {
        let moves = Vec::from_iter(moves.iter().zip(&self.zero).map(|(now, zero)| now - zero));
        let depth = |(binding, inward): Probe| binding.blend(&moves).dot(inward).min(self.length);
        self.readings.crush = self.skin.iter().copied().map(depth).fold(0.0, f32::max);
        self.readings.intrusion = self.cabin_walls.iter().copied().map(depth).fold(0.0, f32::max);
    }
}

/// Every patch along its normal. Those at the sides, ends and top of the vehicle's box also count
/// straight inwards, as a pointed nose has no patch that faces the front.
fn skin_probes(skeleton: &Skeleton, grid: &Grid) -> Vec<Probe> {
    const OUTERMOST: f64 = 0.47;
    let mut probes = Vec::new();
    for patch in &skeleton.patches {
        let share =
            (grid.to_local(patch.place) / DVec3::from(grid.size())).max(dvec3(-1.0, -1.0, 0.0));
        let sides = (0..3).filter(|&axis| share[axis].abs() > OUTERMOST);
        let outward = sides.map(|axis| grid.axes().col(axis) * share[axis].signum());
        probes.extend(outward.chain([patch.normal]).map(|it| (patch.binding, -it.as_vec3a())));
    }
    probes
}
