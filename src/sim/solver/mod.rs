//! Finds what each bond of a piece must carry to balance the loads on its chunks.
//!
//! Of all the ways to balance them, the rules ask for the one with the least Σ|P|² + |Q|²/ℓ².
//! That is the answer which a network of equal springs gives, one for each bond, with lengths
//! counted in units of ℓ. So the unknowns are a small rigid motion for each chunk, and they are
//! found by conjugate gradients with a multigrid preconditioner.

mod multigrid;
mod spring;
#[cfg(test)]
mod tests;

use glam::DVec3;

use self::{
    multigrid::{Link, Multigrid},
    spring::{Screw, Spring},
};
use super::{bonds::Bonds, pieces::Piece, setup::Model};
use crate::asset::BondId;

/// A force or an impulse, with its moment about the centre of the chunk or bond that it is on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Load {
    pub linear: DVec3,
    pub angular: DVec3,
}

/// When to stop iterating.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// The force residual that is good enough, as a share of the load.
    pub tolerance: f64,
    pub iteration_cap: u32,
}

pub(super) struct Solution {
    /// What each bond carries, in the order of [`Structure::bonds`].
    pub carried: Vec<Load>,
    pub iterations: u32,
    /// The imbalance left on the chunks, as a share of the load.
    pub residual: f64,
}

/// One piece, ready to be solved for any load.
pub(super) struct Structure {
    pub bonds: Vec<BondId>,
    lever: f64,
    /// Of the chunks, from the piece's centre of mass and in units of `lever`.
    centers: Vec<DVec3>,
    network: Multigrid,
}

impl Structure {
    pub fn new(model: &Model, piece: &Piece, bonds: &Bonds) -> Self {
        let place = |point: DVec3| (point - piece.mass.center) / model.lever;
        let bonds: Vec<BondId> = piece.bonds(model, bonds).collect();
        let links = (bonds.iter().map(|&id| model.asset.bond(id)))
            .map(|bond| Link {
                near: piece.position_of(bond.chunk),
                far: bond.other.map(|other| piece.position_of(other)),
                spring: Spring::unit(place(bond.centroid)),
            })
            .collect();
        let centers: Vec<DVec3> =
            piece.chunks.iter().map(|&id| place(model.asset.chunk(id).centroid())).collect();
        Self { bonds, lever: model.lever, network: Multigrid::new(centers.len(), links), centers }
    }

    /// `loads` has an entry for each chunk. On a piece that is not anchored they must add up to
    /// nothing.
    pub fn solve(&self, loads: &[Load], effort: Effort) -> Solution {
        let mut imbalance: Vec<Screw> = (loads.iter().zip(&self.centers))
            .map(|(load, &center)| Screw::force(load.linear, load.angular / self.lever, center))
            .collect();
        let load = self.size_of(&imbalance);

        let nothing = vec![Screw::default(); loads.len()];
        let (mut motion, mut direction) = (nothing.clone(), nothing);
        let (mut iterations, mut former_energy) = (0, f64::INFINITY);
        let mut residual = if load > 0.0 { 1.0 } else { 0.0 };
        while residual >= effort.tolerance && iterations < effort.iteration_cap {
            let estimate = self.network.estimate_motion(&imbalance);
            let energy = dot(&estimate, &imbalance);
            for (heading, &estimate) in direction.iter_mut().zip(&estimate) {
                *heading = estimate + *heading * (energy / former_energy);
            }
            let reaction = self.network.reaction_to(&direction);
            let step = energy / dot(&direction, &reaction);
            if !(step.is_finite() && step > 0.0) {
                break;
            }
            for node in 0..motion.len() {
                motion[node] += direction[node] * step;
                imbalance[node] += reaction[node] * -step;
            }
            (iterations, former_energy) = (iterations + 1, energy);
            residual = self.size_of(&imbalance) / load;
        }

        let carried = (self.network.links().iter())
            .map(|link| {
                let stretch = link.stretch(&motion);
                Load {
                    linear: stretch.velocity_at(link.spring.point),
                    angular: stretch.angular * self.lever,
                }
            })
            .collect();
        Solution { carried, iterations, residual }
    }

    /// The norm of the forces on the chunks and of their moments about each chunk's own centre.
    fn size_of(&self, forces: &[Screw]) -> f64 {
        let squared = |(force, &center): (&Screw, &DVec3)| {
            force.linear.length_squared() + force.moment_about(center).length_squared()
        };
        forces.iter().zip(&self.centers).map(squared).sum::<f64>().sqrt()
    }
}

fn dot(motions: &[Screw], forces: &[Screw]) -> f64 {
    motions.iter().zip(forces).map(|(motion, force)| motion.dot(*force)).sum()
}
