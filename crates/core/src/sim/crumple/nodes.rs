use glam::{DVec3, Mat3A, Vec3A};

use crate::sim::GRAVITY;

/// Point masses. Every list is by node.
pub(super) struct Nodes {
    /// A point on the ground near them, which their places count from. Single precision would be
    /// too coarse for the stretch of a beam a hundred metres down the road.
    pub origin: DVec3,
    pub places: Vec<Vec3A>,
    pub velocities: Vec<Vec3A>,
    /// What has been gathered for the next step.
    pub forces: Vec<Vec3A>,
    pub masses: Vec<f32>,
    /// The indices of the nodes that the world holds still.
    pub fixed: Vec<u32>,
}

struct RigidMotion {
    center: Vec3A,
    drift: Vec3A,
    spin: Vec3A,
    /// The inverse of the inertia.
    agility: Mat3A,
}

impl Nodes {
    pub fn at_rest(places: &[DVec3], masses: &[f64]) -> Self {
        Self {
            origin: DVec3::ZERO,
            places: places.iter().map(|it| it.as_vec3a()).collect(),
            velocities: vec![Vec3A::ZERO; places.len()],
            forces: vec![Vec3A::ZERO; places.len()],
            masses: masses.iter().map(|&it| it as f32).collect(),
            fixed: Vec::new(),
        }
    }

    /// Semi-implicit Euler.
    pub fn step(&mut self, seconds: f32) {
        let fall = GRAVITY.as_vec3a() * seconds;
        for &node in &self.fixed {
            // Gravity is added below, which leaves the node exactly at rest.
            self.velocities[node as usize] = -fall;
            self.forces[node as usize] = Vec3A::ZERO;
        }
        let motions = self.places.iter_mut().zip(&mut self.velocities);
        for ((place, velocity), (force, mass)) in
            motions.zip(self.forces.iter_mut().zip(&self.masses))
        {
            *velocity += std::mem::take(force) * (seconds / mass) + fall;
            *place += *velocity * seconds;
        }
    }

    pub fn move_origin_along(&mut self) {
        let shift = self.places[0].with_z(0.0).trunc();
        self.places.iter_mut().for_each(|place| *place -= shift);
        self.origin += shift.as_dvec3();
    }

    pub fn top_speed(&self) -> f32 {
        self.velocities.iter().map(|it| it.length_squared()).fold(0.0, f32::max).sqrt()
    }

    pub fn mass(&self) -> f64 {
        self.masses.iter().copied().map(f64::from).sum()
    }

    /// Of `values`, weighed by mass.
    pub fn mean(&self, values: &[Vec3A]) -> Vec3A {
        let terms = values.iter().zip(&self.masses).map(|(it, &mass)| (*it * mass).as_dvec3());
        (terms.sum::<DVec3>() / self.mass()).as_vec3a()
    }

    fn rigid_motion(&self) -> RigidMotion {
        let (center, drift) = (self.mean(&self.places), self.mean(&self.velocities));
        let (mut momentum, mut spread) = (Vec3A::ZERO, Mat3A::ZERO);
        for ((place, velocity), &mass) in self.places.iter().zip(&self.velocities).zip(&self.masses)
        {
            let (arm, moment) = (place - center, (place - center) * mass);
            momentum += moment.cross(velocity - drift);
            spread += Mat3A::from_cols(moment * arm.x, moment * arm.y, moment * arm.z);
        }
        // A little more, so that nodes in one line have some too.
        let trace = 1.001 * (spread.x_axis.x + spread.y_axis.y + spread.z_axis.z);
        let agility = (Mat3A::IDENTITY - spread * trace.recip()).inverse() * trace.recip();
        RigidMotion { center, drift, spin: agility * momentum, agility }
    }

    /// Takes away `share` of whatever motion a rigid body would not have.
    pub fn calm(&mut self, share: f32) {
        let RigidMotion { center, drift, spin, .. } = self.rigid_motion();
        for (place, velocity) in self.places.iter().zip(&mut self.velocities) {
            *velocity = velocity.lerp(drift + spin.cross(place - center), share);
        }
    }

    /// Keeps the body from rising at `point`, with an impulse of no more than `most`. Returns how
    /// fast it was rising there, and the impulse.
    pub fn hold_down(&mut self, point: Vec3A, most: f32) -> (f32, f32) {
        let (RigidMotion { center, drift, spin, agility }, lightness) =
            (self.rigid_motion(), self.mass().recip() as f32);
        let lever = (point - center).cross(Vec3A::Z);
        let rise = drift.z + spin.dot(lever);
        let impulse = (rise / (lightness + lever.dot(agility * lever))).max(0.0).min(most);
        let (sink, turn) = (Vec3A::Z * (impulse * lightness), agility * lever * impulse);
        for (place, velocity) in self.places.iter().zip(&mut self.velocities) {
            *velocity -= sink + turn.cross(place - center);
        }
        (rise, impulse)
    }

    /// Changes the velocities of some nodes, and those of all by as much as keeps the momentum.
    pub fn jolt(&mut self, changes: &[Vec3A]) {
        let recoil = self.mean(changes);
        self.velocities.iter_mut().zip(changes).for_each(|(it, change)| *it += change - recoil);
    }
}
