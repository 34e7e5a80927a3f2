//! Projectiles against the skin. They do not bounce off it, and do not go through.

use blastlab_geometry::{Patch, Skeleton};
use glam::Vec3A;

use super::nodes::Nodes;
use crate::{document::ForceId, sim::tuning::IMPACT_SPEED};

/// A ball for the length of a tick, in the frame of the nodes.
pub(in crate::sim) struct Missile {
    pub force: ForceId,
    pub center: Vec3A,
    pub velocity: Vec3A,
    pub radius: f32,
    pub mass: f32,
    /// The first patch that it has struck, and the impulse on all of them.
    pub struck: Option<(usize, f32)>,
    /// Whether it came fast enough to be an impact, and does not just lie on the body.
    pub(super) is_fast: bool,
    /// The patches that it may meet soon, each with the way that it faces.
    near: Vec<(usize, Vec3A)>,
}

fn distance_squared(point: Vec3A, start: Vec3A, path: Vec3A) -> f32 {
    let share = (point - start).dot(path) / path.length_squared().max(1e-20);
    point.distance_squared(start + path * share.clamp(0.0, 1.0))
}

impl Missile {
    pub fn new(force: ForceId, [center, velocity]: [Vec3A; 2], radius: f32, mass: f32) -> Self {
        Self {
            force,
            center,
            velocity,
            radius,
            mass,
            struck: None,
            is_fast: f64::from(velocity.length()) > IMPACT_SPEED,
            near: Vec::new(),
        }
    }

    /// A bullet would pass between the patches if it were no wider than it is.
    fn reach(&self, skeleton: &Skeleton) -> f32 {
        self.radius.max(0.8 * skeleton.skin_grid.step.max_element() as f32)
    }

    /// Lists the patches that it can meet within `seconds`, in which none moves by more than
    /// `margin`. `facing` gives the way that one faces in the world. Returns whether it comes at any.
    pub(super) fn look_ahead(
        &mut self,
        skeleton: &Skeleton,
        nodes: &Nodes,
        [seconds, margin]: [f32; 2],
        facing: impl Fn(&Patch) -> Vec3A,
    ) -> bool {
        let (path, reach) = (self.velocity * seconds, self.reach(skeleton) + margin);
        let is_within =
            |point: Vec3A, reach: f32| distance_squared(point, self.center, path) < reach * reach;
        let gap = (skeleton.skin_grid.step * skeleton.skin_grid.counts.as_dvec3()).max_element()
            as f32
            / 4.0;
        self.near.clear();
        if nodes.places.iter().any(|&it| is_within(it, reach + gap)) {
            let patches = skeleton.patches.iter().enumerate();
            let near = patches.filter(|(_, it)| is_within(it.binding.blend(&nodes.places), reach));
            self.near.extend(near.map(|(index, it)| (index, facing(it))));
        }
        self.near.iter().any(|(_, facing)| self.velocity.dot(*facing) <= 0.0)
    }

    /// Moves on by `seconds`, and shares its momentum with the skin that is in its way.
    pub(super) fn step(&mut self, skeleton: &Skeleton, nodes: &mut Nodes, seconds: f32) {
        let (reach, path) = (self.reach(skeleton), self.velocity * seconds);
        let mut touched = Vec::new();
        for &(index, facing) in &self.near {
            let binding = &skeleton.patches[index].binding;
            let (place, closing) =
                (binding.blend(&nodes.places), self.velocity - binding.blend(&nodes.velocities));
            let inward = if facing == Vec3A::ZERO { closing.normalize_or_zero() } else { -facing };
            let ahead = (place - self.center).dot(inward);
            if distance_squared(place, self.center, path) < reach * reach
                && closing.dot(inward) > 0.0
                && ahead > 0.0
            {
                touched.push((index, inward, ahead));
            }
        }
        // In one step a bullet could reach both sides of a door.
        if let Some(&(first, _, nearest)) = touched.iter().min_by(|a, b| a.2.total_cmp(&b.2)) {
            touched.retain(|it| it.2 < nearest + reach);
            let inward = touched.iter().map(|it| it.1).sum::<Vec3A>().normalize_or_zero();
            let mut shares = vec![Vec3A::ZERO; nodes.masses.len()];
            for &(index, ..) in &touched {
                skeleton.patches[index].binding.spread(inward / touched.len() as f32, &mut shares);
            }
            let (mut closing, mut lightness) = (self.velocity.dot(inward), self.mass.recip());
            for ((share, velocity), mass) in shares.iter().zip(&nodes.velocities).zip(&nodes.masses)
            {
                closing -= share.dot(*velocity);
                lightness += share.length_squared() / mass;
            }
            let impulse = closing.max(0.0) / lightness;
            for ((share, velocity), mass) in
                shares.iter().zip(&mut nodes.velocities).zip(&nodes.masses)
            {
                *velocity += share * (impulse / mass);
            }
            self.velocity -= inward * (impulse / self.mass);
            self.struck.get_or_insert((first, 0.0)).1 += impulse;
        }
        self.center += self.velocity * seconds;
    }
}
