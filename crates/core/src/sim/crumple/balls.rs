//! Projectiles against the skin. They do not bounce off it. Those that go through are in `piercing`.

use blastlab_geometry::{Skeleton, SkinPatch};
use blastlab_runtime::{ForceId, IMPACT_SPEED};
use glam::{DVec3, Vec3A};

use super::nodes::MassNodes;
use crate::sim::physics::MovingBall;

/// A ball that the soft body moves for the length of a tick, in rapier's place.
pub(in crate::sim) struct FlyingBall {
    /// The ball's number among the rigid bodies.
    pub number: usize,
    pub force: ForceId,
    /// Relative to the origin of the nodes.
    pub center: Vec3A,
    pub velocity: Vec3A,
    radius: f32,
    mass: f32,
    /// `None` until the ball has met the skin in this tick.
    pub strike: Option<BallStrike>,
    /// True if the ball came fast enough to be an impact, and does not just lie on the body.
    pub(super) is_fast: bool,
    nearby: Vec<PatchAhead>,
}

pub(in crate::sim) struct BallStrike {
    /// The index of the first patch that was struck.
    pub(super) patch: usize,
    /// The impulse on all struck patches, in N·s.
    pub(super) impulse: f32,
}

/// A patch that the ball may meet soon.
struct PatchAhead {
    index: usize,
    /// The patch's normal in the world, or zero for a node that has no surface.
    normal: Vec3A,
}

/// A patch that the ball meets in one step.
struct TouchedPatch {
    index: usize,
    /// The direction in which the ball pushes the patch.
    inward: Vec3A,
    /// The distance from the ball's centre to the patch, along `inward`.
    distance: f32,
}

/// The squared distance from `point` to the segment from `start` to `start + path`.
fn distance_squared_to_path(point: Vec3A, start: Vec3A, path: Vec3A) -> f32 {
    let share = (point - start).dot(path) / path.length_squared().max(1e-20);
    point.distance_squared(start + path * share.clamp(0.0, 1.0))
}

impl FlyingBall {
    /// `origin` is that of the nodes.
    pub fn new(ball: &MovingBall, origin: DVec3) -> Self {
        let velocity = ball.velocity.as_vec3a();
        Self {
            number: ball.number,
            force: ball.force,
            center: (ball.center - origin).as_vec3a(),
            velocity,
            radius: ball.radius,
            mass: ball.mass,
            strike: None,
            is_fast: f64::from(velocity.length()) > IMPACT_SPEED,
            nearby: Vec::new(),
        }
    }

    /// The radius within which the ball meets patches. At its true size a bullet would pass between them.
    fn contact_radius(&self, skeleton: &Skeleton) -> f32 {
        self.radius.max(0.8 * skeleton.skin_grid.step.max_element() as f32)
    }

    /// Lists the patches that the ball can meet within `seconds`, in which no patch moves by more than
    /// `margin`. `normal_of` gives a patch's normal in the world. Returns true if the ball is coming at any.
    pub(super) fn look_ahead(
        &mut self,
        skeleton: &Skeleton,
        nodes: &MassNodes,
        seconds: f32,
        margin: f32,
        normal_of: impl Fn(&SkinPatch) -> Vec3A,
    ) -> bool {
        let path = self.velocity * seconds;
        let range = self.contact_radius(skeleton) + margin;
        let is_within = |point: Vec3A, range: f32| {
            distance_squared_to_path(point, self.center, path) < range * range
        };

        // There are far fewer nodes than patches, and no patch is further than this from a node.
        let body_length =
            (skeleton.skin_grid.step * skeleton.skin_grid.counts.as_dvec3()).max_element() as f32;
        let node_range = range + body_length / 4.0;

        self.nearby.clear();
        if nodes.positions.iter().any(|&position| is_within(position, node_range)) {
            for (index, patch) in skeleton.patches.iter().enumerate() {
                if is_within(patch.binding.blend(&nodes.positions), range) {
                    self.nearby.push(PatchAhead { index, normal: normal_of(patch) });
                }
            }
        }
        self.nearby.iter().any(|patch| self.velocity.dot(patch.normal) <= 0.0)
    }

    /// Moves on by `seconds`, and shares the ball's momentum with the skin that is in its way.
    pub(super) fn step(&mut self, skeleton: &Skeleton, nodes: &mut MassNodes, seconds: f32) {
        let mut touched = self.touched_patches(skeleton, nodes, seconds);
        let nearest =
            touched.iter().min_by(|first, second| first.distance.total_cmp(&second.distance));
        if let Some(&TouchedPatch { index, distance, .. }) = nearest {
            // In one step a bullet could reach both sides of a door. Only the near side counts.
            let radius = self.contact_radius(skeleton);
            touched.retain(|patch| patch.distance < distance + radius);
            let impulse = self.collide_with(&touched, skeleton, nodes);
            self.strike.get_or_insert(BallStrike { patch: index, impulse: 0.0 }).impulse += impulse;
        }
        self.center += self.velocity * seconds;
    }

    fn touched_patches(
        &self,
        skeleton: &Skeleton,
        nodes: &MassNodes,
        seconds: f32,
    ) -> Vec<TouchedPatch> {
        let radius = self.contact_radius(skeleton);
        let path = self.velocity * seconds;
        let mut touched = Vec::new();
        for &PatchAhead { index, normal } in &self.nearby {
            let binding = &skeleton.patches[index].binding;
            let position = binding.blend(&nodes.positions);
            let closing = self.velocity - binding.blend(&nodes.velocities);
            let inward = if normal == Vec3A::ZERO { closing.normalize_or_zero() } else { -normal };
            let distance = (position - self.center).dot(inward);

            let is_on_the_path =
                distance_squared_to_path(position, self.center, path) < radius * radius;
            if is_on_the_path && closing.dot(inward) > 0.0 && distance > 0.0 {
                touched.push(TouchedPatch { index, inward, distance });
            }
        }
        touched
    }

    /// Makes one inelastic collision of the ball with all `touched` patches. Returns its impulse.
    fn collide_with(
        &mut self,
        touched: &[TouchedPatch],
        skeleton: &Skeleton,
        nodes: &mut MassNodes,
    ) -> f32 {
        let inward = touched.iter().map(|patch| patch.inward).sum::<Vec3A>().normalize_or_zero();
        // The part of a unit impulse that each node gets.
        let mut shares = vec![Vec3A::ZERO; nodes.masses.len()];
        for patch in touched {
            skeleton.patches[patch.index]
                .binding
                .spread(inward / touched.len() as f32, &mut shares);
        }

        let mut closing_speed = self.velocity.dot(inward);
        let mut inverse_mass = self.mass.recip();
        for ((share, velocity), mass) in shares.iter().zip(&nodes.velocities).zip(&nodes.masses) {
            closing_speed -= share.dot(*velocity);
            inverse_mass += share.length_squared() / mass;
        }

        let impulse = closing_speed.max(0.0) / inverse_mass;
        for ((share, velocity), mass) in shares.iter().zip(&mut nodes.velocities).zip(&nodes.masses)
        {
            *velocity += share * (impulse / mass);
        }
        self.velocity -= inward * (impulse / self.mass);
        impulse
    }
}
