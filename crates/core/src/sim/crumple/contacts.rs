//! The push of the ground and of a barrier on the skin.

use blastlab_geometry::Patch;
use glam::{Vec2, Vec3A, Vec3Swizzles};

use super::{
    nodes::Nodes,
    tuning::{BARRIER_FRICTION, GROUND_FRICTION},
};
use crate::sim::{Barrier, tuning::IMPACT_SPEED};

/// The share of a patch's depth that is undone in one step. More would be unstable beside the beams.
const FIRMNESS: f32 = 0.3;
/// A push is part of an impact for this many seconds after something came on fast. A car that lies
/// on its roof would otherwise go on gathering collision damage.
const IMPACT_TIME: f32 = 0.1;
/// In m/s. Wheels come down at less in any crash.
const LANDING_SPEED: f32 = 1.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Obstacle {
    Ground,
    Barrier,
}

impl Obstacle {
    pub const ALL: [Self; 2] = [Self::Ground, Self::Barrier];
}

/// A barrier seen from above, in the frame of the nodes: a rectangle with round corners.
#[derive(Clone, Copy)]
struct Outline {
    center: Vec2,
    ahead: Vec2,
    /// Half the size of what is left without the rounding.
    core: Vec2,
    rounding: f32,
}

impl Outline {
    /// How far a point is outside it, and the way out.
    #[inline]
    fn clearance(&self, point: Vec3A) -> (f32, Vec3A) {
        let offset = point.xy() - self.center;
        let local = Vec2::new(offset.dot(self.ahead), offset.dot(self.ahead.perp()));
        let beyond = local.abs() - self.core;
        let (distance, way) = match beyond.max(Vec2::ZERO).length_squared().sqrt() {
            0.0 => (beyond.max_element(), Vec2::AXES[beyond.max_position()]),
            distance => (distance, beyond.max(Vec2::ZERO) / distance),
        };
        (distance - self.rounding, self.ahead.rotate(way * local.signum()).extend(0.0).into())
    }
}

pub(super) struct Contacts {
    /// The height of the lowest patch of the undamaged vehicle, which is where its wheels touch.
    pub floor: f32,
    outline: Option<Outline>,
    /// By patch: the mass that it can stop without making any node overshoot.
    masses: Vec<f32>,
    /// The most that any patch can have moved so far.
    travel: f32,
    /// By patch, the travel before which it cannot touch anything.
    clear_until: Vec<f32>,
    /// By obstacle: the patches that may touch it soon, each with the impulse that it has had.
    near: [Vec<(usize, f32)>; 2],
    /// The share of the ground's latest push that has not been taken back.
    kept: f32,
    pub is_on_the_ground: bool,
    /// By obstacle, for how many more seconds its push is part of an impact.
    impact_left: [f32; 2],
}

impl Contacts {
    pub fn new(patches: &[Patch], nodes: &Nodes) -> Self {
        let mut areas = vec![0.0; nodes.masses.len()];
        for Patch { binding, area, .. } in patches {
            binding
                .0
                .iter()
                .for_each(|&(node, weight)| areas[node as usize] += weight.abs() * *area as f32);
        }
        let mass = |patch: &Patch| {
            let load = |&(node, weight): &(u32, f32)| {
                weight.abs() * areas[node as usize] / nodes.masses[node as usize]
            };
            patch.area as f32 / patch.binding.0.iter().map(load).sum::<f32>()
        };
        Self {
            floor: patches.iter().map(|it| it.place.z).fold(f64::MAX, f64::min) as f32,
            outline: None,
            masses: patches.iter().map(mass).collect(),
            travel: 0.0,
            clear_until: vec![0.0; patches.len()],
            near: Default::default(),
            kept: 1.0,
            is_on_the_ground: false,
            impact_left: [0.0; 2],
        }
    }

    /// For when the body has been put somewhere else.
    pub fn forget(&mut self) {
        self.travel = 0.0;
        self.clear_until.fill(0.0);
    }

    pub fn set_barrier(&mut self, barrier: Option<Barrier>, nodes: &Nodes) {
        self.outline = barrier.map(|Barrier { pose, half_size, rounding, is_pole }| {
            let rounding = if is_pole { half_size.x } else { rounding };
            Outline {
                center: (pose.translation.as_dvec3() - nodes.origin).xy().as_vec2(),
                ahead: (pose.rotation * glam::Vec3::X).xy().normalize(),
                core: (half_size.xy() - rounding).max(Vec2::ZERO),
                rounding,
            }
        });
    }

    pub fn is_in_an_impact(&self) -> bool {
        self.impact_left.iter().any(|&it| it > 0.0)
    }

    #[inline]
    fn clearance(&self, obstacle: Obstacle, point: Vec3A) -> (f32, Vec3A) {
        match (obstacle, &self.outline) {
            (Obstacle::Ground, _) => (point.z - self.floor, Vec3A::Z),
            (Obstacle::Barrier, Some(outline)) => outline.clearance(point),
            (Obstacle::Barrier, None) => (f32::MAX, Vec3A::ZERO),
        }
    }

    /// Lists the patches that can touch anything before they have moved by `reach`.
    pub fn look_ahead(&mut self, patches: &[Patch], nodes: &Nodes, reach: f32) {
        let former = self.travel;
        self.travel += reach;
        for (index, patch) in patches.iter().enumerate() {
            if self.clear_until[index] <= self.travel {
                let place = patch.binding.blend(&nodes.places);
                let clearances = Obstacle::ALL.map(|it| self.clearance(it, place).0);
                self.clear_until[index] = former + clearances[0].min(clearances[1]);
                let near = self.near.iter_mut().zip(clearances).filter(|it| it.1 < reach);
                near.for_each(|(list, _)| list.push((index, 0.0)));
            }
        }
    }

    /// Adds the forces for a step of `seconds`. They are as firm as suits steps of `longest`, so
    /// that the number of steps hardly changes the outcome.
    pub fn push(&mut self, patches: &[Patch], nodes: &mut Nodes, seconds: f32, longest: f32) {
        let rate = longest.recip();
        for obstacle in Obstacle::ALL {
            let mut near = std::mem::take(&mut self.near[obstacle as usize]);
            let friction = [GROUND_FRICTION, BARRIER_FRICTION][obstacle as usize];
            let mut impact_left = self.impact_left[obstacle as usize] - seconds;
            for (index, impulse) in &mut near {
                let binding = &patches[*index].binding;
                let (clearance, normal) = self.clearance(obstacle, binding.blend(&nodes.places));
                if clearance >= 0.0 {
                    continue;
                }
                let velocity = binding.blend(&nodes.velocities);
                let (approach, escape) = (-velocity.dot(normal), -clearance * rate);
                let grip = FIRMNESS * self.masses[*index] * rate;
                let push = grip * (escape + approach.min(escape)).max(0.0);
                let slide = velocity + normal * approach;
                let drag = grip.min(friction * push / (slide.length_squared() + 1e-12).sqrt());
                binding.spread(normal * push - slide * drag, &mut nodes.forces);
                if obstacle == Obstacle::Barrier && approach > IMPACT_SPEED as f32 {
                    impact_left = IMPACT_TIME;
                }
                *impulse += push * seconds;
            }
            (self.near[obstacle as usize], self.impact_left[obstacle as usize]) =
                (near, impact_left.max(0.0));
        }
    }

    /// Does what dampers and tyres do, after the steps since [`Self::look_ahead`]: the ground gives
    /// back nothing of a landing. On its beams alone, a car would bound down the road.
    pub fn absorb_bounce(&mut self, patches: &[Patch], nodes: &mut Nodes) {
        let on_ground = self.near[Obstacle::Ground as usize].iter();
        let whole: f32 = on_ground.clone().map(|it| it.1).sum();
        self.is_on_the_ground = whole > 0.0;
        if self.is_on_the_ground {
            let point = on_ground
                .map(|&(index, impulse)| {
                    patches[index].binding.blend(&nodes.places) * (impulse / whole)
                })
                .sum();
            let (rise, taken_back) = nodes.hold_down(point, whole);
            self.kept = 1.0 - taken_back / whole;
            if rise < -LANDING_SPEED {
                self.impact_left[Obstacle::Ground as usize] = IMPACT_TIME;
            }
        }
        // A nose that folds presses its wheels into the road, which has not struck them.
        if self.impact_left[Obstacle::Barrier as usize] > 0.0 {
            self.impact_left[Obstacle::Ground as usize] = 0.0;
        }
    }

    /// The impulses on patches since [`Self::look_ahead`], as far as they are part of an impact.
    pub fn take_blows(&mut self) -> impl Iterator<Item = (Obstacle, usize, f32)> {
        let lists = Obstacle::ALL.into_iter().zip(&mut self.near).zip(self.impact_left);
        let kept = [self.kept, 1.0];
        lists.flat_map(move |((obstacle, near), impact_left)| {
            let blows = near.drain(..).filter(move |it| impact_left > 0.0 && it.1 > 0.0);
            blows.map(move |(patch, impulse)| (obstacle, patch, impulse * kept[obstacle as usize]))
        })
    }
}
