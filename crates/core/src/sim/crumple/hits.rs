//! What a scenario's hits, blows and winds do to the nodes and beams.

use blastlab_geometry::{Bounds, Patch};
use glam::{DVec3, Vec3A};

use super::{Crumple, harm::full_health, tuning::DENTING_SPEED};
use crate::{
    document::{Action, ShockWave},
    sim::{
        Cause,
        hit::{cuts, falloff, falloff_at},
        setup::Model,
    },
};

impl Crumple {
    /// Where a point of the undamaged vehicle is in the world.
    fn place_of(&self, point: DVec3) -> DVec3 {
        let moved = self.shell.skeleton.bind(point).blend(&self.shell.dents.moves);
        self.shell.pose.to_world(point + moved.as_dvec3())
    }

    /// Takes health from the zones as from bonds, which weakens them and drives them in. Returns
    /// how much it took, or `None` if it reached none.
    pub fn take_hit(&mut self, model: &Model, action: &Action, cause: Cause) -> Option<f64> {
        let (damage, focus) = action.damage().zip(action.focus())?;
        let mut changes = vec![Vec3A::ZERO; self.shell.skeleton.nodes.len()];
        let mut all_taken = None;
        for index in 0..self.shell.structure.zones.len() {
            let bounds = self.shell.structure.zones[index].bounds;
            let shift = self.place_of(bounds.center()) - self.shell.pose.to_world(bounds.center());
            // The middles of its eighths.
            let inner = Bounds {
                min: bounds.min.midpoint(bounds.center()),
                max: bounds.max.midpoint(bounds.center()),
            };
            let points =
                Vec::from_iter(inner.corners().map(|it| self.shell.pose.to_world(it) + shift));
            let falloff = |corner: usize| match action {
                Action::Triangle(blade) => {
                    f64::from(cuts(blade, [points[corner], points[7 - corner]]))
                }
                _ => falloff_at(action, points[corner]),
            };
            let structure = &mut self.shell.structure;
            let (zone, mut lost) = (&mut structure.zones[index], 0.0);
            for amount in (0..8).map(|it| damage * falloff(it)).filter(|&it| it > 0.0) {
                for &(part, share) in &zone.parts {
                    let material = model.setup.material(part);
                    let taken = f64::from(material.vector_damage(amount as f32));
                    lost += share * (taken / full_health(material)).min(1.0) / 8.0;
                }
                all_taken.get_or_insert(0.0);
            }
            let lost = lost.min(zone.health);
            if lost <= 0.0 {
                continue;
            }
            zone.health -= lost;
            all_taken =
                all_taken.map(|it| it + lost * full_health(model.setup.material(zone.parts[0].0)));
            let speed = DENTING_SPEED * lost as f32;
            for node in zone.members.iter().flat_map(|it| structure.beams.all[it.beam].ends) {
                let away = structure.nodes.places[node as usize]
                    - (focus - structure.nodes.origin).as_vec3a();
                let change = &mut changes[node as usize];
                *change = away.normalize_or_zero() * speed.max(change.length());
            }
            self.strikes.add(
                cause,
                bounds.center(),
                f64::from(speed) * zone.share * structure.nodes.mass(),
            );
        }
        if all_taken > Some(0.0) {
            self.shell.structure.follow_health();
            self.shell.structure.nodes.jolt(&changes);
            self.stir(cause);
        }
        all_taken
    }

    /// Shoves the whole body by what meets the skin that faces the wave. That does no harm itself.
    pub fn take_push(&mut self, wave: &ShockWave, cause: Cause) {
        let Self { shell, .. } = &*self;
        let push = |(patch, place): (&Patch, DVec3)| {
            let (away, distance) =
                (shell.pose.to_world(place) - wave.center).normalize_and_length();
            let facing = (-shell.pose.turn_to_world(patch.normal).dot(away)).max(0.0);
            away * (wave.push
                * falloff(distance, wave.inner_radius, wave.outer_radius)
                * patch.area
                * facing)
        };
        self.shove(shell.skeleton.patches.iter().zip(shell.skin()).map(push).sum(), cause);
    }

    /// An impulse on the whole body.
    pub fn shove(&mut self, impulse: DVec3, cause: Cause) {
        /// m/s, as for a crash.
        const FASTEST: f64 = 555.0;
        if impulse != DVec3::ZERO {
            let nodes = &mut self.shell.structure.nodes;
            let change = (impulse / nodes.mass()).clamp_length_max(FASTEST).as_vec3a();
            nodes.velocities.iter_mut().for_each(|it| *it += change);
            self.stir(cause);
        }
    }

    /// A blow at a point of the undamaged vehicle, which dents it and does not move it. The larger
    /// it is, the more of the nearest nodes share it.
    pub fn take_blow(&mut self, point: DVec3, impulse: DVec3, cause: Cause) {
        let (rests, nodes) = (&self.shell.skeleton.nodes, &mut self.shell.structure.nodes);
        let (size, mut radius) =
            (impulse.length(), 2.0 * self.shell.skeleton.skin_grid.step.max_element());
        let (weights, mass) = loop {
            let weights = Vec::from_iter(
                rests.iter().map(|it| falloff(it.distance(point), 0.0, 2.0 * radius)),
            );
            let mass: f64 =
                weights.iter().zip(&nodes.masses).map(|(it, &mass)| it * f64::from(mass)).sum();
            if mass * 2.0 * f64::from(DENTING_SPEED) > size || mass > nodes.mass() / 2.0 {
                break (weights, mass);
            }
            radius *= 1.1;
        };
        let change = self
            .shell
            .pose
            .turn_to_world(impulse / mass)
            .clamp_length_max(10.0 * f64::from(DENTING_SPEED));
        nodes.jolt(&Vec::from_iter(weights.into_iter().map(|it| (change * it).as_vec3a())));
        self.count_collision(point, size, cause);
        self.stir(cause);
    }
}
