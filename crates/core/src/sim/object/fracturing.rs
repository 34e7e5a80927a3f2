//! An object of rigid chunks, under one of the two rule sets.

use blastlab_runtime::{Air, Blow, Ejection, ForceId, Hit, Instance, PieceId, StressReport};

use crate::sim::{
    SolverReport, VehicleTotals,
    burdens::Burdens,
    impacts::Impact,
    model::{ObjectId, ObjectModel},
    o3de,
    physics::{Body, Physics},
    rules::Rules,
    vehicle::{CrashRig, SectionTally, VehicleState, chunk_corners_within},
};

/// What a fracturing vehicle has besides its chunks.
struct RigidVehicle {
    rig: CrashRig,
    tally: SectionTally,
}

pub(in crate::sim) struct FracturingObject {
    pub(super) id: ObjectId,
    pub(super) model: ObjectModel,
    rules: Rules,
    vehicle: Option<RigidVehicle>,
    pub(super) solver_report: SolverReport,
    /// True if the iteration cap has stopped a solve in this tick.
    was_cut_short: bool,
    /// The ejections that wait for the end of a physics step: those of projectiles, and under the
    /// engine's rules those of all hits.
    late_ejections: Vec<Ejection>,
}

impl FracturingObject {
    pub fn new(id: ObjectId, model: ObjectModel) -> Self {
        let mut solver_report = SolverReport::default();
        let rules = Rules::new(&model);
        if let Rules::O3de(family) = &rules {
            solver_report.bonds = family.solver.joints.len();
        }

        let vehicle = model.setup.front().map(|front| {
            let grid = front.grid(model.asset.bounds());
            RigidVehicle { rig: CrashRig::new(grid), tally: SectionTally::new(&model.asset, grid) }
        });
        Self {
            id,
            model,
            rules,
            vehicle,
            solver_report,
            was_cut_short: false,
            late_ejections: Vec::new(),
        }
    }

    pub fn instance(&self) -> &Instance {
        self.rules.instance()
    }

    pub fn instance_mut(&mut self) -> &mut Instance {
        self.rules.instance_mut()
    }

    pub fn follows_o3de(&self) -> bool {
        matches!(self.rules, Rules::O3de(_))
    }

    pub fn load_limits(&self) -> Vec<f32> {
        match self.rules {
            Rules::Documented(_) | Rules::Scenery(_) => self.model.runtime_asset.load_limits(),
            Rules::O3de(_) => o3de::load_limits(&self.model),
        }
    }

    pub fn add_colliders(&self, physics: &mut Physics) {
        physics.attach_support_chunks(self.id, &self.model.asset, self.instance().pieces());
    }

    pub fn begin_tick(&mut self, hits: &[(ForceId, Hit)], air: &Air, physics: &mut Physics) {
        let (id, asset, setup) = (self.id, &self.model.asset, &self.model.setup);
        let destructible = match &mut self.rules {
            Rules::Documented(destructible) => destructible,
            Rules::Scenery(instance) => return instance.begin_tick(),
            // The engine has no wind, and keeps hits until after its physics step.
            Rules::O3de(family) => {
                for (force, hit) in hits.iter().filter(|(force, hit)| setup.throws(*force, hit)) {
                    let bodies = physics.of_object(id);
                    self.late_ejections.push(Ejection::of_hit(
                        hit,
                        *force,
                        &family.instance,
                        &bodies,
                    ));
                }
                return family.begin_tick(hits);
            }
        };

        destructible.begin_tick(air.clone());
        physics.apply_events(id, asset, destructible.take_events());
        for (force, hit) in hits {
            let bodies = physics.of_object(id);
            let mut ejection = None;
            if setup.throws(*force, hit) {
                ejection = Some(Ejection::of_hit(hit, *force, destructible.instance(), &bodies));
            }
            destructible.hit(hit, *force, &bodies);
            let events = destructible.take_events();
            if let Some(ejection) = &mut ejection {
                ejection.record(&events);
            }
            physics.apply_events(id, asset, events);
            if let Some(ejection) = ejection {
                carry_out(&ejection, id, &self.model, destructible.instance_mut(), physics);
            }
        }
        destructible.drag_loose_pieces(&physics.of_object(id));
        physics.apply_events(id, asset, destructible.take_events());
    }

    /// Drives a vehicle towards its next crash.
    pub fn before_motion(&mut self, physics: &mut Physics) {
        let Some(vehicle) = &mut self.vehicle else { return };
        let instance = self.rules.instance();
        let main_piece = instance.pieces().get(PieceId::MAIN);

        let state = VehicleState {
            pose: physics.pose(self.id, PieceId::MAIN),
            center_of_mass: main_piece.mass.center,
            floor: 0.0,
            outline_within: &|planes| {
                chunk_corners_within(&self.model.asset, &main_piece.chunks, planes)
            },
        };
        let orders = vehicle.rig.orders(&self.model, instance.tick(), state);
        for staging in &orders.stagings {
            physics.stage_crash(self.id, staging);
        }
        if let Some(launch) = orders.launch {
            physics.launch_piece(self.id, PieceId::MAIN, launch);
        }

        let speed = physics.motion(Body::Piece(self.id, PieceId::MAIN)).velocity.length();
        vehicle.tally.before_motion(instance, speed);
        if orders.launch.is_some() {
            self.instance_mut().movers_mut().set(PieceId::MAIN, physics.latest_crash());
        }
    }

    pub fn apply_blows(
        &mut self,
        exact_blows: &[Blow],
        impacts: &[Impact],
        physics: &Physics,
    ) -> StressReport {
        match &mut self.rules {
            Rules::Documented(destructible) => {
                let of_impacts =
                    impacts.iter().flat_map(|impact| impact.blows_on(self.id, physics));
                let report =
                    destructible.apply_blows(exact_blows.iter().copied().chain(of_impacts));
                self.solver_report.iterations =
                    report.iterations.max(self.solver_report.iterations);
                self.solver_report.residual = report.residual.max(self.solver_report.residual);
                self.was_cut_short |= report.was_cut_short();
                report
            }
            Rules::O3de(family) => {
                let mut blows = exact_blows.to_vec();
                blows.extend(o3de::reported_blows(self.id, impacts, physics));
                let sweeps = family.finish_tick(&self.model, blows, &physics.of_object(self.id));
                if family.instance.tick().0 == 1 {
                    self.solver_report.iterations = sweeps;
                }
                // In the engine nothing breaks through: a body stays stopped by what it broke.
                StressReport::default()
            }
            Rules::Scenery(_) => StressReport::default(),
        }
    }

    pub fn after_motion(
        &mut self,
        exact_blows: &[Blow],
        impacts: &[Impact],
        physics: &mut Physics,
    ) {
        self.dig_craters(impacts, physics);
        let events = self.instance_mut().take_events();
        let mut ejections = std::mem::take(&mut self.late_ejections);
        for ejection in &mut ejections {
            ejection.record(&events);
        }
        physics.apply_events(self.id, &self.model.asset, events);
        for mut ejection in ejections {
            let instance = self.rules.instance_mut();
            // The engine's call pushes nothing, so the weapon does, as it would in a game.
            let pushes = ejection.push_loose_pieces(instance, &physics.of_object(self.id));
            physics.apply_events(self.id, &self.model.asset, pushes);
            carry_out(&ejection, self.id, &self.model, instance, physics);
        }

        if let Some(vehicle) = &mut self.vehicle {
            vehicle.tally.count_blows(
                self.id,
                self.rules.instance(),
                exact_blows,
                impacts,
                physics,
            );
        }
    }

    /// Deals the vector damage of fast projectiles, which the engine does not have.
    fn dig_craters(&mut self, impacts: &[Impact], physics: &Physics) {
        let Rules::Documented(destructible) = &mut self.rules else { return };
        for crater in impacts.iter().filter_map(|impact| impact.crater_in(self.id, physics)) {
            self.late_ejections.extend(destructible.dig(&crater));
        }
    }

    /// The engine's rules know of no weight but the object's own.
    pub fn set_burdens(&mut self, burdens: Burdens) {
        if let Rules::Documented(destructible) = &mut self.rules {
            destructible.set_burdens(burdens);
        }
    }

    /// Counts the tick in the solver's report, if any of its steps was cut short.
    pub fn count_solver_tick(&mut self) {
        if self.was_cut_short {
            self.solver_report.ticks_cut_short += 1;
            self.was_cut_short = false;
        }
    }

    pub fn update_vehicle_totals(&mut self) -> Option<VehicleTotals> {
        let vehicle = self.vehicle.as_mut()?;
        Some(vehicle.tally.update_totals(self.rules.instance().bonds()))
    }
}

/// Throws out what a hit has freed. The physics must have applied the hit's events.
fn carry_out(
    ejection: &Ejection,
    id: ObjectId,
    model: &ObjectModel,
    instance: &mut Instance,
    physics: &mut Physics,
) {
    // What comes off a vehicle does not collide with its body, and so cannot be wedged in it.
    if model.setup.vehicle.is_some() {
        return;
    }
    let is_clearing = |chunk| physics.is_clearing(id, chunk);
    for throw in ejection.throws(instance, &physics.of_object(id), &is_clearing) {
        physics.throw(id, throw);
    }
}
