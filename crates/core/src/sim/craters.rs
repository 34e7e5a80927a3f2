//! The vector damage that a fast projectile deals where it strikes.
//!
//! Stress follows from a striker's momentum. A light, fast one has little momentum for its energy,
//! and by stress alone 20 kg at 120 m/s would bounce off a statue without a mark.

use blastlab_runtime::{BondFalloff, ChunkId, ForceId, Instance, Source, falloff};
use glam::DVec3;

use super::{
    impacts::{Impact, ImpactKind},
    model::ObjectId,
    physics::{Body, Physics},
    tuning::{CRATER_ENERGY, CRATERING_SPEED, DAMAGE_PER_JOULE},
};

/// Where a projectile has struck a chunk, and how hard.
pub(super) struct Crater {
    pub force: ForceId,
    pub chunk: ChunkId,
    /// In the asset's frame.
    point: DVec3,
    /// The way that the projectile was flying, in the world.
    pub direction: DVec3,
    /// The energy that goes into the crater, in joules.
    energy: f64,
}

impl Crater {
    /// `None` unless the impact is a fast projectile's strike on a chunk of `object`.
    pub fn of(impact: &Impact, object: ObjectId, physics: &Physics) -> Option<Self> {
        let speed = impact.contact.closing_speed();
        let is_a_shot =
            impact.kind == ImpactKind::Strike && impact.cause.source == Source::Projectile;
        if !is_a_shot || speed <= CRATERING_SPEED {
            return None;
        }
        let sides = impact.contact.sides;
        let ball = sides.iter().find(|side| matches!(side.body, Body::Ball(_)))?;
        let struck =
            sides.iter().find(|side| matches!(side.body, Body::Piece(id, _) if id == object))?;

        // A projectile that broke through has kept most of its energy.
        let lost_energy = impact.impulse * impact.kept_share * speed / 2.0;
        Some(Self {
            force: impact.cause.force?,
            chunk: struck.chunk?,
            point: struck.point,
            direction: physics.motion_before_step(ball.body).velocity,
            energy: lost_energy * (1.0 - (CRATERING_SPEED / speed).powi(2)),
        })
    }

    /// The amount on the bonds of the struck chunk.
    pub fn damage(&self) -> f64 {
        DAMAGE_PER_JOULE * self.energy
    }

    /// All bonds of the struck chunk in full, and the others of its piece by their distance.
    pub fn bonds_reached(&self, instance: &Instance) -> Vec<BondFalloff> {
        let (graph, pieces) = (instance.graph(), instance.pieces());
        let radius = (self.energy / CRATER_ENERGY).cbrt();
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
