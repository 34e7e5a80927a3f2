//! The vector damage that a fast projectile deals where it strikes.
//!
//! Stress follows from a striker's momentum. A light, fast one has little momentum for its energy,
//! and by stress alone 20 kg at 120 m/s would bounce off a statue without a mark.

use glam::DVec3;

use crate::{
    BondFalloff, ChunkId, ForceId, Instance, falloff,
    tuning::{CRATER_ENERGY, CRATERING_SPEED, DAMAGE_PER_JOULE},
};

/// The strike of a body that is not a piece, such as a projectile, on a chunk.
#[derive(Clone, Copy, Debug)]
pub struct Crater {
    /// The tag that the damage is blamed on.
    pub force: ForceId,
    /// The chunk that is struck.
    pub chunk: ChunkId,
    /// Where it is struck, in the asset's frame.
    pub point: DVec3,
    /// The way that the projectile was flying, in the world.
    pub direction: DVec3,
    /// The speed at which the two closed, in m/s.
    pub speed: f64,
    /// The impulse that the projectile has lost for good, in N·s. One that broke through has kept
    /// most of its momentum.
    pub impulse: f64,
}

impl Crater {
    /// The energy that goes into the crater, in joules. A slow strike has none.
    pub(crate) fn energy(&self) -> f64 {
        if self.speed <= CRATERING_SPEED {
            return 0.0;
        }
        self.impulse * self.speed / 2.0 * (1.0 - (CRATERING_SPEED / self.speed).powi(2))
    }

    /// The amount on the bonds of the struck chunk.
    pub(crate) fn damage(&self) -> f64 {
        DAMAGE_PER_JOULE * self.energy()
    }

    /// All bonds of the struck chunk in full, and the others of its piece by their distance.
    pub(crate) fn bonds_reached(&self, instance: &Instance) -> Vec<BondFalloff> {
        let (graph, pieces) = (instance.graph(), instance.pieces());
        let radius = libm::cbrt(self.energy() / CRATER_ENERGY);
        let mut reached = Vec::new();
        for id in pieces.get(pieces.of(self.chunk)).bonds(graph, instance.bonds()) {
            let bond = graph.bond(id);
            let falloff = if bond.chunks().any(|chunk| chunk == self.chunk) {
                1.0
            } else {
                falloff(bond.centroid.distance(self.point), 0.0, radius)
            };
            if falloff > 0.0 {
                reached.push(BondFalloff { bond: id, falloff });
            }
        }
        reached
    }
}
