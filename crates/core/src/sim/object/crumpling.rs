//! A crumpling vehicle among the rigid bodies: the projectiles, and the pieces that come off it.
//!
//! Blast knows nothing of crumpling, so neither rule set applies. Hits meet the thresholds as in
//! the documented rules, and all else is up to the nodes and beams.

use std::sync::Arc;

use blastlab_runtime::{
    Air, Arithmetic, Blame, Blow, BondFalloff, Cause, Cohesion, ForceId, GRAVITY, Hit,
    InitialState, Instance, PieceId, Pose, Reach, Source, Tick,
};
use glam::{DVec3, Vec3};

use crate::{
    document::{CarPart, Front},
    sections::Snapshot,
    sim::{
        Dents, VehicleTotals,
        crumple::{CrumplingBody, FlyingBall, breaking_crush, full_health},
        model::{ObjectId, ObjectModel},
        physics::{Launch, Physics},
        vehicle::{CrashRig, VehicleState, capped_sections},
    },
};

/// The share of g × t² by which a body falls in one of rapier's steps, with its four substeps.
const FALL_IN_A_STEP: f64 = 0.625;
/// Half the density of air, times the drag coefficient of a blunt body that fills most of its box.
const WIND_DRAG: f64 = 0.5;

pub(in crate::sim) struct CrumplingObject {
    pub(super) id: ObjectId,
    pub(super) model: ObjectModel,
    /// The bonds of the skin. They carry no load, but they wear as the body is crushed, so that the
    /// plots, the ledger and blame work as they do for a fracturing object.
    pub(super) instance: Instance,
    /// What moves the main piece, in place of its rigid body.
    body: CrumplingBody,
    rig: CrashRig,
    /// The sections as they were last reported.
    reported_sections: Snapshot,
}

/// A crumpling body carries all of its chunks, bonded or not. Only glass and bumpers can come off.
/// Any other asset is held by its bonds alone.
pub(in crate::sim) fn skin_cohesion(model: &ObjectModel) -> Cohesion {
    if !model.setup.crumples() {
        return Cohesion::default();
    }
    let is_detachable =
        |chunk| matches!(model.car_part_of(chunk), CarPart::Glass | CarPart::Bumper);
    Cohesion {
        detachable_from_skin: Some(model.asset.chunk_ids().map(is_detachable).collect()),
        ..Cohesion::default()
    }
}

impl CrumplingObject {
    pub fn new(id: ObjectId, model: ObjectModel, front: Front) -> Self {
        let initial = InitialState {
            full_health: model.runtime_asset.map_bond_materials(full_health),
            cohesion: skin_cohesion(&model),
            debris: model.setup.debris,
        };
        let grid = front.grid(model.asset.bounds());
        Self {
            instance: Instance::new(model.runtime_asset.clone(), initial),
            body: CrumplingBody::new(&model, grid),
            rig: CrashRig::new(grid),
            reported_sections: Snapshot::default(),
            id,
            model,
        }
    }

    pub fn dents(&self) -> &Arc<Dents> {
        &self.body.soft_body.dents
    }

    /// Puts the main piece's rigid body where the nodes are. That body has no colliders and never
    /// moves by itself: it only carries the pose.
    pub fn hold_main_piece(&self, physics: &mut Physics) {
        physics.hold_piece(self.id, PieceId::MAIN, self.body.soft_body.pose);
    }

    pub fn begin_tick(&mut self, hits: &[(ForceId, Hit)], air: &Air, physics: &mut Physics) {
        self.instance.begin_tick();
        for (force, hit) in hits {
            self.apply_hit(hit, *force, physics);
            self.release_broken_parts(physics);
            if let Hit::ShockWave(wave) = hit {
                self.body.apply_shock_wave_push(wave, Cause::new(hit.source(), *force));
                self.instance.throw_loose_pieces(wave, *force, &physics.of_object(self.id));
                physics.apply_events(self.id, &self.model.asset, self.instance.take_events());
            }
        }
        self.apply_wind(air);
    }

    /// Sheet metal is weakened and does not tear, so only glass and the mountings of bumpers break.
    fn apply_hit(&mut self, hit: &Hit, force: ForceId, physics: &Physics) {
        let cause = Cause::new(hit.source(), force);
        let blame = Blame::from(cause);
        let reached = self.instance.bonds_reached_by(hit, &physics.of_object(self.id));
        let bonds = self.instance.bonds_mut();
        let damage_before = bonds.damage();

        let damage = hit.damage();
        for &BondFalloff { bond, falloff } in &reached {
            let amount = damage * falloff;
            let taken = f64::from(
                self.model.runtime_asset.bond_material(bond).vector_damage(amount as f32),
            );
            let can_break = breaking_crush(&self.model, bond).is_some();
            let applied =
                if can_break { taken } else { taken.min(bonds.damage_short_of_breaking(bond)) };
            bonds.apply_damage(
                bond,
                applied,
                &blame,
                Arithmetic::Hit { damage, falloff, amount, taken },
            );
        }

        let taken_from_zones = self.body.apply_hit(&self.model, hit, cause);
        // A hit that dents the body between its bonds must not seem to have done no harm.
        if let Some(taken) = taken_from_zones
            && bonds.damage() == damage_before
        {
            bonds.attribute_damage(&blame, taken);
        }
        if taken_from_zones.is_some() || !reached.is_empty() {
            bonds.record_reach(force, Reach::Bonds);
        }
    }

    /// Lets the wind push on the vehicle's box as a whole.
    fn apply_wind(&mut self, air: &Air) {
        for force in air.forces() {
            self.instance.bonds_mut().record_reach(force, Reach::Bonds);
        }
        let Some(strongest_wind) = air.strongest_wind() else { return };

        let size = self.model.asset.bounds().size();
        let side_areas = size.element_product() / size;
        let headwind = air.velocity() - self.body.cabin_velocity().as_dvec3();
        // The volume of air that meets the box in a second.
        let flow = self.body.soft_body.pose.turn_to_asset(headwind).abs().dot(side_areas);
        let impulse = headwind * (WIND_DRAG * flow * Tick::SECONDS);
        self.body.push_whole(impulse, Cause::new(Source::Wind, strongest_wind));
    }

    /// Drives the vehicle towards its next crash, and moves its nodes through the whole tick.
    pub fn before_motion(&mut self, physics: &mut Physics) {
        self.follow_rig(physics);

        self.body.recenter_origin();
        let origin = self.body.soft_body.origin();
        let mut balls: Vec<FlyingBall> =
            physics.moving_balls().map(|ball| FlyingBall::new(&ball, origin)).collect();

        let was_asleep = self.body.soft_body.is_asleep();
        self.body.advance(
            &self.model,
            &mut self.instance,
            physics.barrier(),
            physics.latest_crash(),
            &mut balls,
        );

        for ball in balls.iter().filter(|ball| ball.strike.is_some()) {
            // Rapier has yet to move the ball through this tick, so the ball is put one step back.
            let end = origin + ball.center.as_dvec3();
            let velocity = ball.velocity.as_dvec3();
            let travel = (velocity + GRAVITY * (FALL_IN_A_STEP * Tick::SECONDS)) * Tick::SECONDS;
            physics.redirect_ball(ball.number, end - travel, velocity);
        }
        if !was_asleep || !self.body.soft_body.is_asleep() {
            self.release_broken_parts(physics);
        }
    }

    fn follow_rig(&mut self, physics: &mut Physics) {
        let soft_body = &self.body.soft_body;
        let state = VehicleState {
            pose: physics.pose(self.id, PieceId::MAIN),
            center_of_mass: self.instance.pieces().get(PieceId::MAIN).mass.center,
            floor: soft_body.floor(),
            outline_within: &|planes| {
                let is_within =
                    |&point: &DVec3| planes.iter().all(|plane| plane.height_of(point) <= 0.0);
                soft_body.skin_points().filter(is_within).collect()
            },
        };
        let orders = self.rig.orders(&self.model, self.instance.tick(), state);

        for staging in &orders.stagings {
            physics.stage_crash(self.id, staging);
            self.body.soft_body.set_pose(staging.pose);
        }
        if let Some(launch) = orders.launch {
            self.body.launch(launch, physics.latest_crash());
        }
    }

    /// Dents the body where blows of an exact size strike it. Blows on loose parts do nothing.
    pub fn apply_blows(&mut self, exact_blows: &[Blow]) {
        for blow in exact_blows {
            if self.instance.pieces().of(blow.chunk) == PieceId::MAIN {
                self.body.apply_blow(blow);
            }
        }
    }

    /// Makes rigid bodies of the glass and bumpers that have broken off. Each starts where the
    /// dented skin had it, and as fast as the skin was there.
    fn release_broken_parts(&mut self, physics: &mut Physics) {
        let former_count = self.instance.pieces().count();
        let former_pieces = self.instance.pieces().by_chunk().clone();
        self.instance.split_pieces();
        physics.apply_events(self.id, &self.model.asset, self.instance.take_events());

        let soft_body = &self.body.soft_body;
        for (id, piece) in self.instance.pieces().iter().skip(former_count) {
            let was_on_the_skin = former_pieces[piece.chunks[0].index()] == PieceId::MAIN;
            if !was_on_the_skin {
                continue;
            }
            let displacements =
                piece.chunks.iter().map(|&chunk| soft_body.dents.pose_of(chunk).translation);
            let translation = displacements.sum::<Vec3>() / piece.chunks.len() as f32;
            physics.place_piece(
                self.id,
                id,
                soft_body.pose * Pose { translation, ..Pose::default() },
            );

            let velocity = soft_body.velocity_at(piece.mass.center);
            physics.launch_piece(
                self.id,
                id,
                Launch { velocity, spin: DVec3::ZERO, is_weightless: false },
            );
            for &chunk in &piece.chunks {
                physics.attach_chunk(self.id, &self.model.asset, chunk, id);
            }
        }
        self.hold_main_piece(physics);
    }

    pub fn update_vehicle_totals(&mut self) -> VehicleTotals {
        let totals = self.body.totals();
        self.reported_sections = capped_sections(&self.reported_sections, &totals.sections);
        VehicleTotals { sections: self.reported_sections, ..totals }
    }
}
