//! The push of the ground and of a barrier on the skin.

use blastlab_geometry::SkinPatch;
use blastlab_runtime::IMPACT_SPEED;
use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};

use super::{
    nodes::{MassNodes, NodeLoads},
    tuning::{BARRIER_FRICTION, GROUND_FRICTION},
    wheels::{Sliding, Wheels},
};
use crate::sim::Barrier;

/// The share of a patch's depth that is undone in one step. More would be unstable beside the beams.
pub(super) const FIRMNESS: f32 = 0.3;
/// A push is part of an impact for this many seconds after something came on fast. A car that lies
/// on its roof would otherwise go on gathering collision damage.
pub(super) const IMPACT_TIME: f32 = 0.1;
/// A body that comes down faster than this, in m/s, has landed. Wheels come down at less in any crash.
const LANDING_SPEED: f32 = 1.0;

/// The force of a contact, which is a spring on its depth and a damper on its approach. At
/// `escape_speed` the depth would be undone in one step.
#[inline]
pub(super) fn contact_push(force_per_speed: f32, escape_speed: f32, approach_speed: f32) -> f32 {
    force_per_speed * (escape_speed + approach_speed.min(escape_speed)).max(0.0)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Obstacle {
    Ground,
    Barrier,
}

/// The impulse of an obstacle on one patch in one round.
#[derive(Clone, Copy)]
pub(super) struct ObstacleImpulse {
    pub obstacle: Obstacle,
    /// The patch's index.
    pub patch: usize,
    /// In N·s.
    pub impulse: f32,
}

/// Where a point is, relative to an obstacle.
struct Clearance {
    /// In metres, negative inside the obstacle.
    distance: f32,
    /// The shortest way out.
    normal: Vec3A,
}

/// A barrier seen from above, relative to the origin of the nodes: a rectangle with round corners.
#[derive(Clone, Copy)]
struct BarrierOutline {
    center: Vec2,
    /// The direction of the rectangle's first axis.
    ahead: Vec2,
    /// Half the size of the rectangle that is left without the rounding.
    core: Vec2,
    rounding: f32,
}

impl BarrierOutline {
    #[inline]
    fn clearance_of(&self, point: Vec3A) -> Clearance {
        let offset = point.xy() - self.center;
        let local = Vec2::new(offset.dot(self.ahead), offset.dot(self.ahead.perp()));
        let beyond_core = local.abs() - self.core;

        let mut distance = beyond_core.max(Vec2::ZERO).length_squared().sqrt();
        let way_out;
        if distance == 0.0 {
            distance = beyond_core.max_element();
            way_out = Vec2::AXES[beyond_core.max_position()];
        } else {
            way_out = beyond_core.max(Vec2::ZERO) / distance;
        }
        let normal = self.ahead.rotate(way_out * local.signum()).extend(0.0).into();
        Clearance { distance: distance - self.rounding, normal }
    }
}

/// A patch that may touch an obstacle in this round.
#[derive(Clone, Copy)]
struct NearbyPatch {
    index: usize,
    /// The impulse that the patch has had from the obstacle in this round.
    impulse: f32,
    /// The mass whose slide the patch's friction can stop without making any node overshoot.
    gripped_mass: f32,
    /// The share of the push that friction goes by.
    gripping_share: f32,
}

/// The state of the body's contact with one obstacle.
#[derive(Default)]
struct ObstacleTouch {
    nearby: Vec<NearbyPatch>,
    /// For how many more seconds the obstacle's push is part of an impact.
    impact_time_left: f32,
}

pub(super) struct ObstacleContacts {
    /// The height of the lowest patch of the undamaged vehicle, which is where its wheels touch.
    pub floor: f32,
    outline: Option<BarrierOutline>,
    /// The mass that each patch can stop without making any node overshoot.
    patch_masses: Vec<f32>,
    /// An upper bound on how far any patch has moved so far, in metres.
    travel: f32,
    /// For each patch, the value of `travel` before which it cannot touch anything.
    clear_until: Vec<f32>,
    ground: ObstacleTouch,
    barrier: ObstacleTouch,
    /// The share of the ground's latest push that [`Self::absorb_bounce`] did not take back.
    ground_share_kept: f32,
    pub is_on_the_ground: bool,
}

impl ObstacleContacts {
    pub fn new(patches: &[SkinPatch], nodes: &MassNodes) -> Self {
        // The area of skin that each node carries.
        let mut node_areas = vec![0.0; nodes.masses.len()];
        for patch in patches {
            for (node, weight) in patch.binding.0 {
                node_areas[node as usize] += weight.abs() * patch.area as f32;
            }
        }
        let mass_of = |patch: &SkinPatch| {
            let area_per_mass = |&(node, weight): &(u32, f32)| {
                weight.abs() * node_areas[node as usize] / nodes.masses[node as usize]
            };
            patch.area as f32 / patch.binding.0.iter().map(area_per_mass).sum::<f32>()
        };

        Self {
            floor: patches.iter().map(|patch| patch.position.z).fold(f64::MAX, f64::min) as f32,
            outline: None,
            patch_masses: patches.iter().map(mass_of).collect(),
            travel: 0.0,
            clear_until: vec![0.0; patches.len()],
            ground: ObstacleTouch::default(),
            barrier: ObstacleTouch::default(),
            ground_share_kept: 1.0,
            is_on_the_ground: false,
        }
    }

    /// Call this when the body has been put somewhere else.
    pub fn forget_clearances(&mut self) {
        self.travel = 0.0;
        self.clear_until.fill(0.0);
    }

    pub fn set_barrier(&mut self, barrier: Option<Barrier>, nodes: &MassNodes) {
        self.outline = barrier.map(|Barrier { pose, half_size, rounding, is_pole }| {
            let rounding = if is_pole { half_size.x } else { rounding };
            BarrierOutline {
                center: (pose.translation.as_dvec3() - nodes.origin).xy().as_vec2(),
                ahead: (pose.rotation * Vec3::X).xy().normalize(),
                core: (half_size.xy() - rounding).max(Vec2::ZERO),
                rounding,
            }
        });
    }

    pub fn is_in_an_impact(&self) -> bool {
        self.ground.impact_time_left > 0.0 || self.barrier.impact_time_left > 0.0
    }

    /// Notes that another object strikes the body. The ground treats that as it does a barrier's impact.
    pub fn note_collision(&mut self) {
        self.barrier.impact_time_left = IMPACT_TIME;
    }

    fn touch_mut(&mut self, obstacle: Obstacle) -> &mut ObstacleTouch {
        match obstacle {
            Obstacle::Ground => &mut self.ground,
            Obstacle::Barrier => &mut self.barrier,
        }
    }

    #[inline]
    fn clearance(&self, obstacle: Obstacle, point: Vec3A) -> Clearance {
        match (obstacle, &self.outline) {
            (Obstacle::Ground, _) => Clearance { distance: point.z - self.floor, normal: Vec3A::Z },
            (Obstacle::Barrier, Some(outline)) => outline.clearance_of(point),
            (Obstacle::Barrier, None) => Clearance { distance: f32::MAX, normal: Vec3A::ZERO },
        }
    }

    /// Starts a round in which no patch moves by more than `most_travel`, and lists the patches that
    /// can touch anything in it.
    pub fn look_ahead(&mut self, patches: &[SkinPatch], nodes: &MassNodes, most_travel: f32) {
        let former_travel = self.travel;
        self.travel += most_travel;
        for (index, patch) in patches.iter().enumerate() {
            if self.clear_until[index] > self.travel {
                continue;
            }
            let position = patch.binding.blend(&nodes.positions);
            let to_ground = self.clearance(Obstacle::Ground, position).distance;
            let to_barrier = self.clearance(Obstacle::Barrier, position).distance;
            self.clear_until[index] = former_travel + to_ground.min(to_barrier);
            let nearby = NearbyPatch {
                index,
                impulse: 0.0,
                gripped_mass: self.patch_masses[index],
                gripping_share: 1.0,
            };
            if to_ground < most_travel {
                self.ground.nearby.push(nearby);
            }
            if to_barrier < most_travel {
                self.barrier.nearby.push(nearby);
            }
        }
    }

    /// Lets the wheels of a vehicle that drives grip with all the mass of their nodes. A patch's own
    /// share is meant for a whole side that touches, and with that a braked car would coast for 10 m.
    pub fn give_tyres_grip(&mut self, patches: &[SkinPatch], nodes: &MassNodes, wheels: &Wheels) {
        if !self.ground.nearby.iter().any(|patch| wheels.is_driven_on(patch.index)) {
            return;
        }
        let mut loads = NodeLoads::default();
        for patch in &self.ground.nearby {
            loads.add(&patches[patch.index].binding, nodes);
        }
        for patch in self.ground.nearby.iter_mut().filter(|patch| wheels.is_driven_on(patch.index))
        {
            patch.gripped_mass =
                loads.inverse_mass_of(&patches[patch.index].binding, nodes).recip();
            // What is taken back of the push is no load on the tyre.
            patch.gripping_share = self.ground_share_kept;
        }
    }

    /// Adds the obstacles' forces for a step of `seconds`. They are as firm as suits steps of
    /// `longest_step`, so that rounding the number of steps hardly changes the outcome.
    pub fn add_forces(
        &mut self,
        patches: &[SkinPatch],
        nodes: &mut MassNodes,
        wheels: &Wheels,
        seconds: f32,
        longest_step: f32,
    ) {
        let step_rate = longest_step.recip();
        for (obstacle, friction) in
            [(Obstacle::Ground, GROUND_FRICTION), (Obstacle::Barrier, BARRIER_FRICTION)]
        {
            let mut touch = std::mem::take(self.touch_mut(obstacle));
            touch.impact_time_left = (touch.impact_time_left - seconds).max(0.0);
            for patch in &mut touch.nearby {
                let binding = &patches[patch.index].binding;
                let Clearance { distance, normal } =
                    self.clearance(obstacle, binding.blend(&nodes.positions));
                if distance >= 0.0 {
                    continue;
                }

                let velocity = binding.blend(&nodes.velocities);
                let approach_speed = -velocity.dot(normal);
                let escape_speed = -distance * step_rate;
                let force_per_speed = FIRMNESS * self.patch_masses[patch.index] * step_rate;
                let push = contact_push(force_per_speed, escape_speed, approach_speed);

                let sliding = Sliding {
                    velocity: velocity + normal * approach_speed,
                    push: push * patch.gripping_share,
                    force_per_speed: FIRMNESS * patch.gripped_mass * step_rate,
                };
                let drag = sliding.friction(friction, wheels.heading_of(patch.index, normal));
                binding.spread(normal * push + drag, &mut nodes.forces);

                patch.impulse += push * seconds;
                if obstacle == Obstacle::Barrier && approach_speed > IMPACT_SPEED as f32 {
                    touch.impact_time_left = IMPACT_TIME;
                }
            }
            *self.touch_mut(obstacle) = touch;
        }
    }

    /// Does at the end of a round what dampers and tyres do: the ground gives back nothing of a
    /// landing. On its beams alone, a car would bound down the road.
    pub fn absorb_bounce(&mut self, patches: &[SkinPatch], nodes: &mut MassNodes) {
        let total_impulse: f32 = self.ground.nearby.iter().map(|patch| patch.impulse).sum();
        self.is_on_the_ground = total_impulse > 0.0;
        if self.is_on_the_ground {
            let weighted_position = |patch: &NearbyPatch| {
                patches[patch.index].binding.blend(&nodes.positions)
                    * (patch.impulse / total_impulse)
            };
            let center_of_pressure = self.ground.nearby.iter().map(weighted_position).sum();
            let held = nodes.hold_down(center_of_pressure, total_impulse);
            self.ground_share_kept = 1.0 - held.impulse / total_impulse;
            if held.rising_speed < -LANDING_SPEED {
                self.ground.impact_time_left = IMPACT_TIME;
            }
        }

        // A nose that folds presses its wheels into the road, but the road has not struck them.
        if self.barrier.impact_time_left > 0.0 {
            self.ground.impact_time_left = 0.0;
        }
    }

    /// Ends a round, and adds to `impulses` those of its pushes that are part of an impact.
    pub fn take_impulses(&mut self, impulses: &mut Vec<ObstacleImpulse>) {
        for (obstacle, share_kept) in
            [(Obstacle::Ground, self.ground_share_kept), (Obstacle::Barrier, 1.0)]
        {
            let touch = self.touch_mut(obstacle);
            for patch in touch.nearby.drain(..) {
                if touch.impact_time_left > 0.0 && patch.impulse > 0.0 {
                    impulses.push(ObstacleImpulse {
                        obstacle,
                        patch: patch.index,
                        impulse: patch.impulse * share_kept,
                    });
                }
            }
        }
    }
}
