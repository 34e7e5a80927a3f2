//! A crumpling vehicle among the rigid bodies: the projectiles, and the pieces that come off it.
//!
//! Blast knows nothing of crumpling, so neither rule set applies. Hits meet the thresholds as in
//! the documented rules, and all else is up to the nodes and beams.

use std::sync::Arc;

use blastlab_geometry::Ray;
use blastlab_runtime::{
    Air, Arithmetic, Blame, Blow, BondFalloff, Cause, Cohesion, ForceId, GRAVITY, Gunfire, Hit,
    InitialState, Instance, PieceId, Pose, Reach, Source, Tick,
};
use glam::{DVec3, Vec3};

use crate::{
    document::{CarPart, Front},
    sections::Snapshot,
    sim::{
        Dents, VehicleTotals,
        crumple::{CrumplingBody, FlyingBall, Participant, damage_skin_bond, full_health},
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
    pub body: CrumplingBody,
    rig: CrashRig,
    /// The sections as they were last reported.
    reported_sections: Snapshot,
}

/// A crumpling body carries all of its chunks, bonded or not. Only glass and bumpers can come off.
/// Any other asset is held by its bonds alone.
fn skin_cohesion(model: &ObjectModel) -> Cohesion {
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

/// Makes a ball be at `end` in `seconds`. Rapier has yet to move it through that time, so it is put
/// that far back.
fn send_ball_to(physics: &mut Physics, number: usize, end: DVec3, velocity: DVec3, seconds: f64) {
    let travel = (velocity + GRAVITY * (FALL_IN_A_STEP * seconds)) * seconds;
    physics.redirect_ball(number, end - travel, velocity);
}

impl CrumplingObject {
    pub fn new(id: ObjectId, model: ObjectModel, front: Front) -> Self {
        let initial = InitialState {
            full_health: model.runtime_asset.map_bond_materials(full_health),
            cohesion: skin_cohesion(&model),
            debris: model.setup.debris,
        };
        let grid = front.grid(model.asset.bounds());
        let mut instance = Instance::new(model.runtime_asset.clone(), initial);
        instance.place_at(model.setup.start.pose);
        Self {
            instance,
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
            let cause = Cause::new(hit.source(), *force);
            let Some(mut gunfire) = self.trace(hit, physics) else {
                self.apply_hit(hit, *force, cause, physics);
                continue;
            };

            // An explosion dents the zones, which a strike does not, so a shell is applied in two steps.
            let blast = gunfire.blast.take();
            self.apply_gunfire(&gunfire, *force, cause, physics);
            if let Some(blast) = blast {
                self.apply_hit(&Hit::ShockWave(blast), *force, cause, physics);
            }
        }
        self.apply_wind(air);
    }

    pub fn trace(&self, hit: &Hit, physics: &Physics) -> Option<Gunfire> {
        let bodies = physics.of_object(self.id);
        self.instance.trace_through(hit, |origin, direction| {
            self.body.crossings(&self.model, &self.instance, &bodies, Ray { origin, direction })
        })
    }

    /// Applies a hit that is neither a bullet nor a shell.
    fn apply_hit(&mut self, hit: &Hit, force: ForceId, cause: Cause, physics: &mut Physics) {
        let reached = self.instance.bonds_reached_by(hit, &physics.of_object(self.id));
        let taken_from_zones = self.body.apply_hit(&self.model, hit, cause);
        if taken_from_zones.is_some() || !reached.is_empty() {
            self.instance.bonds_mut().record_reach(force, Reach::Bonds);
        }
        self.damage_skin(&reached, hit.damage(), taken_from_zones.unwrap_or(0.0), cause);
        self.release_broken_parts(physics);

        if let Hit::ShockWave(wave) = hit {
            self.body.apply_shock_wave_push(wave, cause);
            self.instance.throw_loose_pieces(wave, force, &physics.of_object(self.id));
            physics.apply_events(self.id, &self.model.asset, self.instance.take_events());
        }
    }

    /// Applies a bullet, or a shell's strike without its explosion.
    fn apply_gunfire(
        &mut self,
        gunfire: &Gunfire,
        force: ForceId,
        cause: Cause,
        physics: &mut Physics,
    ) {
        let reached = self.instance.bonds_under_fire(gunfire, &physics.of_object(self.id));
        let taken_from_zones = self.body.apply_gunfire(&self.model, &self.instance, gunfire, cause);
        self.instance.record_strikes(gunfire, force);
        self.damage_skin(&reached, gunfire.bullet.damage, taken_from_zones, cause);
        self.release_broken_parts(physics);

        for strike in gunfire.hardest_strikes() {
            if self.instance.pieces().of(strike.chunk) != PieceId::MAIN {
                let bodies = physics.of_object(self.id);
                self.instance.push_struck_chunk(&gunfire.bullet, &strike, force, &bodies);
            }
        }
        physics.apply_events(self.id, &self.model.asset, self.instance.take_events());
    }

    /// Passes a hit of the amount `damage` through the thresholds of the skin's bonds that it reaches.
    fn damage_skin(
        &mut self,
        reached: &[BondFalloff],
        damage: f64,
        taken_from_zones: f64,
        cause: Cause,
    ) {
        let blame = Blame::from(cause);
        let bonds = self.instance.bonds_mut();
        let damage_before = bonds.damage();
        for &BondFalloff { bond, falloff } in reached {
            let amount = damage * falloff;
            let taken = f64::from(
                self.model.runtime_asset.bond_material(bond).vector_damage(amount as f32),
            );
            let arithmetic = Arithmetic::Hit { damage, falloff, amount, taken };
            damage_skin_bond(&self.model, bonds, bond, taken, &blame, arithmetic);
        }

        // A hit that harms the body between its bonds must not seem to have done no harm.
        if taken_from_zones > 0.0 && bonds.damage() == damage_before {
            bonds.attribute_damage(&blame, taken_from_zones);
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

    /// Drives the vehicle towards its next crash, and readies its body for the tick's rounds.
    pub fn before_motion(&mut self, physics: &mut Physics) {
        self.follow_rig(physics);
        self.let_balls_through(physics);
        self.body.begin_tick(physics.barrier());
    }

    /// The body as it goes into a physics step, with the balls that it may meet.
    pub fn participant(&mut self, physics: &Physics) -> Participant<'_> {
        let origin = self.body.soft_body.origin();
        let balls = physics
            .moving_balls()
            .filter(|ball| !self.body.has_let_in(ball))
            .map(|ball| FlyingBall::new(&ball, origin))
            .collect();
        Participant { object: self.id, body: &mut self.body, balls }
    }

    /// Counts the strikes of the `balls` in a physics step of `seconds`, and hands those balls back.
    pub fn return_balls(&mut self, balls: &[FlyingBall], seconds: f64, physics: &mut Physics) {
        self.body.count_ball_strikes(balls, self.instance.bonds_mut());
        for ball in balls.iter().filter(|ball| ball.strike.is_some()) {
            let end = self.body.soft_body.origin() + ball.center.as_dvec3();
            send_ball_to(physics, ball.number, end, ball.velocity.as_dvec3(), seconds);
        }
    }

    /// Counts the damage of the tick's rounds, and lets go of what they have broken off.
    pub fn after_rounds(&mut self, physics: &mut Physics) {
        if self.body.end_tick(&self.model, &mut self.instance, physics.latest_crash()) {
            self.release_broken_parts(physics);
        }
    }

    /// Lets each ball break the glass and pierce the panels that cannot stop it.
    fn let_balls_through(&mut self, physics: &mut Physics) {
        let broken_before = self.instance.bonds().broken_count();
        for ball in Vec::from_iter(physics.moving_balls()) {
            let bodies = physics.of_object(self.id);
            let passage = self.body.let_through(&self.model, &mut self.instance, &bodies, &ball);
            if let Some(passage) = passage {
                send_ball_to(physics, ball.number, passage.center, passage.velocity, Tick::SECONDS);
            }
        }
        if self.instance.bonds().broken_count() > broken_before {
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
