//! What a scenario's hits, blows and winds do to the nodes and beams.

use blastlab_geometry::Bounds;
use blastlab_runtime::{Blow, Cause, Hit, ShockWave, falloff};
use glam::{DVec3, Vec3A};

use super::{CrumplingBody, skin_bonds::full_health, tuning::DENTING_SPEED};
use crate::sim::model::ObjectModel;

/// No push changes the body's speed by more than this, in m/s. It is the fastest crash, too.
const MOST_SPEED_CHANGE: f64 = 555.0;

impl CrumplingBody {
    /// Takes health from the zones as from bonds, which weakens them and drives them in. Returns the
    /// health taken, or `None` if the hit reached no zone.
    pub fn apply_hit(&mut self, model: &ObjectModel, hit: &Hit, cause: Cause) -> Option<f64> {
        let mut velocity_changes = vec![Vec3A::ZERO; self.soft_body.skeleton.nodes.len()];
        let mut has_reached = false;
        let mut health_taken = 0.0;
        for index in 0..self.soft_body.structure.zones.len() {
            let Some(lost_share) = self.share_lost_to(model, hit, index) else { continue };
            has_reached = true;
            if lost_share <= 0.0 {
                continue;
            }

            let structure = &mut self.soft_body.structure;
            let zone = &mut structure.zones[index];
            zone.health -= lost_share;
            health_taken +=
                lost_share * full_health(model.runtime_asset.part_material(zone.first_part()));

            // A node that is in several zones is driven in at the highest of their speeds.
            let speed = DENTING_SPEED * lost_share as f32;
            let center = (hit.center() - structure.nodes.origin).as_vec3a();
            for node in zone.beams.iter().flat_map(|member| structure.beams.all[member.beam].ends) {
                let away = structure.nodes.positions[node as usize] - center;
                let change = &mut velocity_changes[node as usize];
                *change = away.normalize_or_zero() * speed.max(change.length());
            }
            let impulse = f64::from(speed) * zone.share * structure.nodes.total_mass();
            self.strikes.add(cause, zone.bounds.center(), impulse);
        }

        if health_taken > 0.0 {
            self.soft_body.structure.update_yield_forces();
            self.soft_body.structure.nodes.jolt(&velocity_changes);
            self.disturb(cause);
        }
        if has_reached { Some(health_taken) } else { None }
    }

    /// The share of its full health that a zone loses to a hit, or `None` if the hit does not reach it.
    /// A zone is larger than a bond, so the hit is sampled at the middles of its eighths.
    fn share_lost_to(&self, model: &ObjectModel, hit: &Hit, index: usize) -> Option<f64> {
        let soft_body = &self.soft_body;
        let zone = &soft_body.structure.zones[index];
        let center = zone.bounds.center();
        let dent = soft_body.position_of(center) - soft_body.pose.to_world(center);
        let inner =
            Bounds { min: zone.bounds.min.midpoint(center), max: zone.bounds.max.midpoint(center) };
        let samples: Vec<DVec3> =
            inner.corners().map(|corner| soft_body.pose.to_world(corner) + dent).collect();

        let mut lost: Option<f64> = None;
        for (corner, &sample) in samples.iter().enumerate() {
            let falloff = match hit {
                // A blade counts if it passes between the sample and the one opposite.
                Hit::Triangle(blade) => f64::from(blade.cuts([sample, samples[7 - corner]])),
                _ => hit.falloff_at(sample),
            };
            let amount = hit.damage() * falloff;
            if amount > 0.0 {
                let lost = lost.get_or_insert(0.0);
                for &(part, share) in &zone.parts {
                    let material = model.runtime_asset.part_material(part);
                    let taken = f64::from(material.vector_damage(amount as f32));
                    *lost += share * (taken / full_health(material)).min(1.0) / 8.0;
                }
            }
        }
        Some(lost?.min(zone.health))
    }

    /// Pushes the whole body by what meets the skin that faces a shock wave. That does no harm itself.
    pub fn apply_shock_wave_push(&mut self, wave: &ShockWave, cause: Cause) {
        let pose = self.soft_body.pose;
        let mut impulse = DVec3::ZERO;
        for (patch, point) in
            self.soft_body.skeleton.patches.iter().zip(self.soft_body.skin_points())
        {
            let (away, impulse_per_area) = wave.push_at(pose.to_world(point));
            let facing = (-pose.turn_to_world(patch.normal).dot(away)).max(0.0);
            impulse += away * (impulse_per_area * patch.area * facing);
        }
        self.push_whole(impulse, cause);
    }

    /// Gives every node the same change of velocity, by an impulse on the whole body.
    pub fn push_whole(&mut self, impulse: DVec3, cause: Cause) {
        if impulse == DVec3::ZERO {
            return;
        }
        let nodes = &mut self.soft_body.structure.nodes;
        let change = (impulse / nodes.total_mass()).clamp_length_max(MOST_SPEED_CHANGE).as_vec3a();
        for velocity in &mut nodes.velocities {
            *velocity += change;
        }
        self.disturb(cause);
    }

    /// Dents the body with a blow of an exact size, which does not move it as a whole. The larger the
    /// blow, the more of the nearest nodes share it.
    pub fn apply_blow(&mut self, blow: &Blow) {
        let skeleton = &self.soft_body.skeleton;
        let nodes = &mut self.soft_body.structure.nodes;
        let size = blow.impulse.length();

        // The radius grows until the nodes in it need no more than twice the denting speed.
        let mut radius = 2.0 * skeleton.skin_grid.step.max_element();
        let (weights, mass) = loop {
            let weights: Vec<f64> = skeleton
                .nodes
                .iter()
                .map(|node| falloff(node.distance(blow.point), 0.0, 2.0 * radius))
                .collect();
            let mass: f64 = weights
                .iter()
                .zip(&nodes.masses)
                .map(|(weight, &mass)| weight * f64::from(mass))
                .sum();
            if mass * 2.0 * f64::from(DENTING_SPEED) > size || mass > nodes.total_mass() / 2.0 {
                break (weights, mass);
            }
            radius *= 1.1;
        };

        let change = self
            .soft_body
            .pose
            .turn_to_world(blow.impulse / mass)
            .clamp_length_max(10.0 * f64::from(DENTING_SPEED));
        let changes: Vec<Vec3A> =
            weights.into_iter().map(|weight| (change * weight).as_vec3a()).collect();
        nodes.jolt(&changes);
        self.count_collision(blow.point, size, blow.cause);
        self.disturb(blow.cause);
    }
}
