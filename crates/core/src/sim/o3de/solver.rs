//! The stress solver of Blast 1.1: half steps of sequential impulses, carried on from tick to tick.
//!
//! It does not converge to exact statics, and is not meant to: it gives the engine's answer.

use std::collections::BTreeMap;

use blastlab_runtime::BondId;
use glam::DVec3;

use crate::document::engine_sweeps;

/// A support chunk, which the solver treats as a ball of the same volume.
#[derive(Clone, Copy, Default)]
pub(in crate::sim) struct SolverNode {
    pub position: DVec3,
    /// This and the inverse inertia are 0 for a chunk that is bonded to the world.
    inverse_mass: f64,
    inverse_inertia: f64,
    velocity: DVec3,
    spin: DVec3,
}

impl SolverNode {
    pub fn new(position: DVec3, mass: f64, volume: f64, is_anchor: bool) -> Self {
        let radius = (3.0 * volume / (4.0 * std::f64::consts::PI)).cbrt();
        let inverse_mass = if is_anchor { 0.0 } else { mass.recip() };
        Self {
            position,
            inverse_mass,
            inverse_inertia: inverse_mass / (0.4 * radius * radius),
            ..Self::default()
        }
    }
}

/// A bond between two chunks.
#[derive(Clone, Copy)]
pub(in crate::sim) struct Joint {
    pub bond: BondId,
    /// The indices of the two nodes, the lower first.
    pub nodes: [usize; 2],
    /// Half the way from the first node to the second.
    offset: DVec3,
    /// The offset over its squared length.
    lever: DVec3,
    /// The impulses on the first node. They are kept from tick to tick, and each solve adds to them.
    pub linear: DVec3,
    pub angular: DVec3,
}

#[derive(Clone)]
pub(in crate::sim) struct EngineSolver {
    pub nodes: Vec<SolverNode>,
    pub joints: Vec<Joint>,
}

impl EngineSolver {
    /// Bonds between two anchors are left out, so stress never breaks them.
    pub fn new(nodes: Vec<SolverNode>, bonds: impl Iterator<Item = (BondId, [usize; 2])>) -> Self {
        let mut joints = Vec::new();
        for (bond, [a, b]) in bonds {
            if nodes[a].inverse_mass + nodes[b].inverse_mass > 0.0 {
                let offset = (nodes[b].position - nodes[a].position) / 2.0;
                let lever = offset / offset.length_squared().max(f64::MIN_POSITIVE);
                joints.push(Joint {
                    bond,
                    nodes: [a, b],
                    offset,
                    lever,
                    linear: DVec3::ZERO,
                    angular: DVec3::ZERO,
                });
            }
        }
        Self { nodes, joints }
    }

    /// Takes out the broken bonds. The order that is left changes the result, so it is the engine's:
    /// in rising order of the bonds, the last joint takes each one's place.
    pub fn prune(&mut self, is_intact: impl Fn(BondId) -> bool) {
        let slots = self.joints.iter().enumerate().filter(|(_, joint)| !is_intact(joint.bond));
        let mut slot_of: BTreeMap<BondId, usize> =
            slots.map(|(slot, joint)| (joint.bond, slot)).collect();
        while let Some((_, slot)) = slot_of.pop_first() {
            self.joints.swap_remove(slot);
            if let Some(moved) =
                self.joints.get(slot).and_then(|joint| slot_of.get_mut(&joint.bond))
            {
                *moved = slot;
            }
        }
    }

    /// The same nodes and joints, with nothing carried over from earlier ticks.
    pub fn unloaded(&self) -> Self {
        let slack = |&joint: &Joint| Joint { linear: DVec3::ZERO, angular: DVec3::ZERO, ..joint };
        Self { nodes: self.nodes.clone(), joints: self.joints.iter().map(slack).collect() }
    }

    /// Runs one tick, with an impulse on each node. Returns the number of sweeps.
    pub fn solve(&mut self, impulses: &[DVec3], iterations: u32) -> u32 {
        for (node, &impulse) in self.nodes.iter_mut().zip(impulses) {
            node.velocity = impulse * node.inverse_mass;
            node.spin = DVec3::ZERO;
        }
        // Warm start.
        for joint in &self.joints {
            joint.apply_impulse(&mut self.nodes, joint.linear, joint.angular);
        }

        let sweeps = engine_sweeps(iterations, self.joints.len());
        for _ in 0..sweeps {
            for joint in &mut self.joints {
                let [a, b] = joint.nodes.map(|node| &self.nodes[node]);
                let [slip, twist] = joint.mismatch(&self.nodes);
                let linear = slip * (-0.5 / (a.inverse_mass + b.inverse_mass));
                let angular = twist * (-0.5 / (a.inverse_inertia + b.inverse_inertia));
                joint.linear += linear;
                joint.angular += angular;
                joint.apply_impulse(&mut self.nodes, linear, angular);
            }
        }
        sweeps
    }
}

impl Joint {
    /// The relative velocity of the two nodes at the joint, and their relative spin.
    #[inline]
    pub fn mismatch(&self, nodes: &[SolverNode]) -> [DVec3; 2] {
        let [a, b] = self.nodes.map(|node| &nodes[node]);
        [a.velocity - b.velocity - (a.spin + b.spin).cross(self.offset), a.spin - b.spin]
    }

    #[inline]
    fn apply_impulse(&self, nodes: &mut [SolverNode], linear: DVec3, angular: DVec3) {
        let turn = self.lever.cross(linear);
        let a = &mut nodes[self.nodes[0]];
        a.velocity += linear * a.inverse_mass;
        a.spin += angular * a.inverse_inertia - turn * a.inverse_mass;
        let b = &mut nodes[self.nodes[1]];
        b.velocity -= linear * b.inverse_mass;
        b.spin -= angular * b.inverse_inertia + turn * b.inverse_mass;
    }
}

/// The centripetal acceleration at `arm` from the centre of a spinning piece. It points inwards.
pub(in crate::sim) fn spin_load(spin: DVec3, arm: DVec3) -> DVec3 {
    spin.cross(spin.cross(arm))
}
