//! Whether the wheels roll, and the friction that follows from that.

use blastlab_geometry::SkinPatch;
use blastlab_runtime::{Pose, Tick};
use glam::{DVec3, Vec3A};

use crate::{document::CarPart, sim::model::ObjectModel};

/// What a tyre's rolling takes, as a share of its load.
const ROLLING_RESISTANCE: f32 = 0.012;
/// A collision that changes the speed by more than this, in m/s, is a crash, after which the driver
/// brakes. It is the 8 km/h at which cars begin to keep a dent.
const CRASH_SPEED_CHANGE: f64 = 2.2;
/// The seconds from a crash to the brakes. The crash is over by then, so the road takes next to none
/// of its momentum.
const REACTION_TIME: f64 = 1.0;
/// Wheels roll on a surface whose normal is within about 45° of the vehicle's own up.
const LEAST_UPRIGHT: f32 = 0.7;

#[derive(Clone, Copy, PartialEq)]
enum Brakes {
    /// On, so that neither wind nor a blast rolls the vehicle away, until another object pushes it.
    /// The rig throws a vehicle in this state.
    Parked,
    Off,
    Reacting {
        ticks_left: u32,
    },
    /// On until the vehicle is at rest.
    On,
}

pub(super) struct Wheels {
    /// Indexed by patch.
    is_wheel: Vec<bool>,
    brakes: Brakes,
    /// The vehicle's lengthwise axis in the asset's frame.
    lengthwise: Vec3A,
    /// That axis and the vehicle's up, in the world.
    heading: Vec3A,
    up: Vec3A,
}

/// The state of one contact that friction depends on.
#[derive(Clone, Copy)]
pub(super) struct Sliding {
    /// The patch's velocity along the surface, relative to it.
    pub velocity: Vec3A,
    /// The force between the two, in newtons.
    pub push: f32,
    /// The most friction for each m/s, which cannot reverse the slide within a step.
    pub force_per_speed: f32,
}

impl Sliding {
    /// Coulomb friction on the patch. With a `heading`, it is a wheel's that rolls that way.
    #[inline]
    pub fn friction(self, coefficient: f32, heading: Option<Vec3A>) -> Vec3A {
        let against = |velocity: Vec3A, coefficient: f32| {
            let speed = (velocity.length_squared() + 1e-12).sqrt();
            -velocity * self.force_per_speed.min(coefficient * self.push / speed)
        };
        let Some(heading) = heading else { return against(self.velocity, coefficient) };
        let rolling = heading * self.velocity.dot(heading);
        against(rolling, ROLLING_RESISTANCE) + against(self.velocity - rolling, coefficient)
    }
}

impl Wheels {
    /// `lengthwise` is the vehicle's axis in the asset's frame.
    pub fn new(model: &ObjectModel, lengthwise: DVec3) -> Self {
        let asset = &model.asset;
        let skeleton = asset.skeleton();
        let margin = 0.1 * skeleton.skin_grid.step.min_element();
        let wheel_chunks =
            asset.support_ids().filter(|&chunk| model.car_part_of(chunk) == CarPart::Wheel);
        let boxes = Vec::from_iter(wheel_chunks.map(|chunk| asset.chunk(chunk).bounds));
        let is_wheel = |patch: &SkinPatch| {
            boxes.iter().any(|bounds| bounds.distance_to(patch.position) <= margin)
        };
        Self {
            is_wheel: skeleton.patches.iter().map(is_wheel).collect(),
            brakes: Brakes::Parked,
            lengthwise: lengthwise.as_vec3a(),
            heading: lengthwise.as_vec3a(),
            up: Vec3A::Z,
        }
    }

    /// The direction in which a patch rolls on a surface with that `normal`, or `None` if it slides.
    #[inline]
    pub fn heading_of(&self, patch: usize, normal: Vec3A) -> Option<Vec3A> {
        let rolls = matches!(self.brakes, Brakes::Off | Brakes::Reacting { .. })
            && self.is_wheel[patch]
            && normal.dot(self.up) > LEAST_UPRIGHT;
        if rolls { self.heading.reject_from_normalized(normal).try_normalize() } else { None }
    }

    /// True for a wheel's patch, unless the vehicle is parked.
    pub fn is_driven_on(&self, patch: usize) -> bool {
        self.brakes != Brakes::Parked && self.is_wheel[patch]
    }

    /// Starts a tick in which the vehicle is awake.
    pub fn begin_tick(&mut self, pose: Pose) {
        self.heading = pose.rotation * self.lengthwise;
        self.up = pose.rotation * Vec3A::Z;
        if let Brakes::Reacting { ticks_left } = self.brakes {
            self.brakes = match ticks_left.checked_sub(1) {
                Some(ticks_left) => Brakes::Reacting { ticks_left },
                None => Brakes::On,
            };
        }
    }

    /// Lets a parked vehicle roll.
    pub fn release(&mut self) {
        if self.brakes == Brakes::Parked {
            self.brakes = Brakes::Off;
        }
    }

    /// Tells the driver by how much a collision has changed the speed so far, in m/s.
    pub fn feel(&mut self, speed_change: f64) {
        if self.brakes == Brakes::Off && speed_change > CRASH_SPEED_CHANGE {
            self.brakes = Brakes::Reacting { ticks_left: Tick::nearest(REACTION_TIME).0 };
        }
    }

    pub fn park(&mut self) {
        self.brakes = Brakes::Parked;
    }
}
