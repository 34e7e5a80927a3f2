//! The point masses of a crumpling body.

use blastlab_geometry::NodeWeights;
use blastlab_runtime::GRAVITY;
use glam::{DVec3, Mat3A, Vec3A};

/// Every list but `fixed` is indexed by node.
pub(super) struct MassNodes {
    /// A point on the ground near the nodes, which their positions are relative to. From the world's
    /// origin, single precision would be too coarse for a beam's stretch a hundred metres down the road.
    pub origin: DVec3,
    pub positions: Vec<Vec3A>,
    pub velocities: Vec<Vec3A>,
    /// The forces that have been gathered for the next step.
    pub forces: Vec<Vec3A>,
    pub masses: Vec<f32>,
    /// The indices of the nodes that the world holds still.
    pub fixed: Vec<u32>,
}

/// The motion of a rigid body with the nodes' masses, momentum and angular momentum.
struct RigidMotion {
    center: Vec3A,
    velocity: Vec3A,
    spin: Vec3A,
    inverse_inertia: Mat3A,
}

/// What [`MassNodes::hold_down`] found and did.
pub(super) struct HoldDown {
    /// How fast the body was rising at the point, in m/s.
    pub rising_speed: f32,
    /// The downward impulse that it was given, in N·s.
    pub impulse: f32,
}

/// How many contacts act on each node in one round, each counted by its weight there.
#[derive(Clone, Default)]
pub(super) struct NodeLoads(Vec<f32>);

impl NodeLoads {
    pub fn add(&mut self, binding: &NodeWeights, nodes: &MassNodes) {
        self.0.resize(nodes.masses.len(), 0.0);
        for (node, weight) in binding.0 {
            self.0[node as usize] += weight.abs();
        }
    }

    /// The inverse of the mass that one of the contacts can stop, without making any node overshoot.
    pub fn inverse_mass_of(&self, binding: &NodeWeights, nodes: &MassNodes) -> f32 {
        let term = |&(node, weight): &(u32, f32)| {
            weight.abs() * self.0[node as usize] / nodes.masses[node as usize]
        };
        binding.0.iter().map(term).sum()
    }
}

impl MassNodes {
    pub fn at_rest(positions: &[DVec3], masses: &[f64]) -> Self {
        Self {
            origin: DVec3::ZERO,
            positions: positions.iter().map(|position| position.as_vec3a()).collect(),
            velocities: vec![Vec3A::ZERO; positions.len()],
            forces: vec![Vec3A::ZERO; positions.len()],
            masses: masses.iter().map(|&mass| mass as f32).collect(),
            fixed: Vec::new(),
        }
    }

    /// Takes one step of semi-implicit Euler, and clears the forces.
    pub fn step(&mut self, seconds: f32) {
        let fall = GRAVITY.as_vec3a() * seconds;
        for &node in &self.fixed {
            // Gravity is added below, which leaves the node exactly at rest.
            self.velocities[node as usize] = -fall;
            self.forces[node as usize] = Vec3A::ZERO;
        }

        let motions = self.positions.iter_mut().zip(&mut self.velocities);
        for ((position, velocity), (force, mass)) in
            motions.zip(self.forces.iter_mut().zip(&self.masses))
        {
            *velocity += std::mem::take(force) * (seconds / mass) + fall;
            *position += *velocity * seconds;
        }
    }

    /// Moves the origin by whole metres, to lie near the first node again.
    pub fn recenter_origin(&mut self) {
        let shift = self.positions[0].with_z(0.0).trunc();
        for position in &mut self.positions {
            *position -= shift;
        }
        self.origin += shift.as_dvec3();
    }

    /// The speed of the fastest node.
    pub fn top_speed(&self) -> f32 {
        self.velocities.iter().map(|velocity| velocity.length_squared()).fold(0.0, f32::max).sqrt()
    }

    pub fn total_mass(&self) -> f64 {
        self.masses.iter().copied().map(f64::from).sum()
    }

    /// `values` has an entry for each node.
    pub fn mass_weighted_mean(&self, values: &[Vec3A]) -> Vec3A {
        let terms =
            values.iter().zip(&self.masses).map(|(&value, &mass)| (value * mass).as_dvec3());
        (terms.sum::<DVec3>() / self.total_mass()).as_vec3a()
    }

    fn rigid_motion(&self) -> RigidMotion {
        let center = self.mass_weighted_mean(&self.positions);
        let mean_velocity = self.mass_weighted_mean(&self.velocities);

        let mut angular_momentum = Vec3A::ZERO;
        let mut covariance = Mat3A::ZERO;
        for ((position, velocity), &mass) in
            self.positions.iter().zip(&self.velocities).zip(&self.masses)
        {
            let arm = position - center;
            let moment = arm * mass;
            angular_momentum += moment.cross(velocity - mean_velocity);
            covariance += Mat3A::from_cols(moment * arm.x, moment * arm.y, moment * arm.z);
        }

        // The extra thousandth gives nodes that lie in one line some inertia about it.
        let trace = 1.001 * (covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z);
        let inverse_inertia =
            (Mat3A::IDENTITY - covariance * trace.recip()).inverse() * trace.recip();
        RigidMotion {
            center,
            velocity: mean_velocity,
            spin: inverse_inertia * angular_momentum,
            inverse_inertia,
        }
    }

    /// Takes away `share` of whatever motion a rigid body would not have.
    pub fn damp_deformation(&mut self, share: f32) {
        let rigid = self.rigid_motion();
        for (position, velocity) in self.positions.iter().zip(&mut self.velocities) {
            *velocity =
                velocity.lerp(rigid.velocity + rigid.spin.cross(position - rigid.center), share);
        }
    }

    /// Keeps the body as a whole from rising at `point`, with an impulse of at most `most_impulse`.
    pub fn hold_down(&mut self, point: Vec3A, most_impulse: f32) -> HoldDown {
        let rigid = self.rigid_motion();
        let inverse_mass = self.total_mass().recip() as f32;
        let lever = (point - rigid.center).cross(Vec3A::Z);

        let rising_speed = rigid.velocity.z + rigid.spin.dot(lever);
        let inverse_mass_at_point = inverse_mass + lever.dot(rigid.inverse_inertia * lever);
        let impulse = (rising_speed / inverse_mass_at_point).max(0.0).min(most_impulse);

        let velocity_change = Vec3A::Z * (impulse * inverse_mass);
        let spin_change = rigid.inverse_inertia * lever * impulse;
        for (position, velocity) in self.positions.iter().zip(&mut self.velocities) {
            *velocity -= velocity_change + spin_change.cross(position - rigid.center);
        }
        HoldDown { rising_speed, impulse }
    }

    /// Changes each node's velocity, and gives all of them the recoil that keeps the momentum.
    pub fn jolt(&mut self, velocity_changes: &[Vec3A]) {
        let recoil = self.mass_weighted_mean(velocity_changes);
        for (velocity, change) in self.velocities.iter_mut().zip(velocity_changes) {
            *velocity += change - recoil;
        }
    }
}
