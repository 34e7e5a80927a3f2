//! The holes that bullets and fast projectiles leave in a crumpling body.
//!
//! A hole is far smaller than a zone, so it takes a little health and dents nothing.

use blastlab_geometry::Ray;
use blastlab_runtime::{Cause, ChunkId, Crossing, Gunfire, Instance, PieceBodies, PieceId, Pose};
use glam::DVec3;

use super::{
    CrumplingBody,
    dents::HoleMark,
    skin_bonds::full_health,
    tuning::{BULLET_HOLE, SHEET_THICKNESS},
};
use crate::sim::model::ObjectModel;

/// One hole takes at most this share of the health that a zone has left. The zones of a JBeam
/// vehicle are single beams, and a bullet must not cut through a suspension arm.
const MOST_OF_A_ZONE: f64 = 0.1;

/// The radius at which a bullet's hole is drawn, in metres. A true one would be lost in a view of
/// the whole vehicle.
const LEAST_MARK_RADIUS: f32 = 0.018;

impl CrumplingBody {
    /// Every stretch of a ray of the world that lies in the dented skin, or in a piece that has come
    /// off it. The stretches are in no set order.
    pub fn crossings(
        &self,
        model: &ObjectModel,
        instance: &Instance,
        bodies: &dyn PieceBodies,
        ray: Ray,
    ) -> Vec<Crossing> {
        let mut crossings = Vec::new();
        for (id, piece) in instance.pieces().iter().filter(|(_, piece)| !piece.is_retired) {
            for &chunk in &piece.chunks {
                let pose = if id == PieceId::MAIN {
                    self.pose_on_skin(chunk)
                } else {
                    instance.pose(id, bodies)
                };
                let origin = pose.to_asset(ray.origin);
                let direction = pose.turn_to_asset(ray.direction);
                for span in model.asset.chunk(chunk).shape().spans_inside(Ray { origin, direction })
                {
                    let end = span.end.max(span.start + SHEET_THICKNESS);
                    crossings.push(Crossing { chunk, span: span.start..end });
                }
            }
        }
        crossings
    }

    /// The transform to the world of a chunk that is on the body.
    pub(super) fn pose_on_skin(&self, chunk: ChunkId) -> Pose {
        self.soft_body.pose * self.soft_body.dents.pose_of(chunk)
    }

    /// Makes a hole where each pellet first meets the body. The pellets share one [`BULLET_HOLE`].
    /// Call it before any part that the shot has broken comes off. Returns the health taken.
    pub fn apply_gunfire(
        &mut self,
        model: &ObjectModel,
        instance: &Instance,
        gunfire: &Gunfire,
        cause: Cause,
    ) -> f64 {
        let mut entries = gunfire.strikes.clone();
        entries.retain(|strike| instance.pieces().of(strike.chunk) == PieceId::MAIN);
        entries.dedup_by_key(|strike| strike.pellet);

        let pellets = f64::from(gunfire.bullet.pellets);
        let mut health_taken = 0.0;
        for strike in entries {
            let material = model.runtime_asset.chunk_material(strike.chunk);
            let amount = gunfire.bullet.damage * strike.falloff;
            let taken = f64::from(material.vector_damage(amount as f32)).min(full_health(material));
            if taken > 0.0 {
                let point = self.pose_on_skin(strike.chunk).to_asset(strike.point);
                self.make_hole(point, BULLET_HOLE * taken / full_health(material) / pellets, cause);
                let ray = Ray { origin: strike.point, direction: strike.direction };
                self.mark_hole(model, strike.chunk, ray, 0.0);
                health_taken += taken / pellets;
            }
        }
        health_taken
    }

    /// Leaves a hole to be drawn where `ray` enters a chunk. The ray starts there, in the world.
    /// Glass gets none, as it cracks or falls out.
    pub(super) fn mark_hole(&mut self, model: &ObjectModel, chunk: ChunkId, ray: Ray, radius: f32) {
        let dents = &self.soft_body.dents;
        if dents.is_glass(chunk) {
            return;
        }
        let pose = self.pose_on_skin(chunk);
        let point = pose.to_asset(ray.origin);
        let direction = pose.turn_to_asset(ray.direction);
        let from_outside = Ray { origin: point - direction * SHEET_THICKNESS, direction };
        let face = model.asset.chunk(chunk).surface.cast(from_outside);
        let normal = face.map_or(-direction, |(_, normal)| normal);
        let mark = HoleMark { chunk, point, normal, radius: radius.max(LEAST_MARK_RADIUS) };
        self.soft_body.dents = dents.with_hole(mark).into();
    }

    /// Takes the share `size` of the whole structure's health from the zones that are nearest to a
    /// point of the undamaged vehicle.
    pub(super) fn make_hole(&mut self, point: DVec3, size: f64, cause: Cause) {
        let structure = &mut self.soft_body.structure;
        let mut nearest_first = Vec::from_iter(structure.zones.iter_mut());
        nearest_first
            .sort_by_cached_key(|zone| zone.bounds.center().distance_squared(point).to_bits());

        let mut left = size;
        for zone in nearest_first.into_iter().filter(|zone| zone.share > 0.0) {
            let taken = left.min(MOST_OF_A_ZONE * zone.health * zone.share);
            zone.health -= taken / zone.share;
            left -= taken;
            if left <= 0.0 {
                break;
            }
        }
        structure.update_yield_forces();

        // The hole carries no impulse, but it is to blame if the weakened body sags.
        self.strikes.add(cause, point, 0.0);
        self.needs_recount = true;
    }
}
