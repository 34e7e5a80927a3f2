//! One object of a run. It either fractures or crumples, and each kind owns its state.

mod crumpling;
mod fading;
mod falling;
mod fracturing;
mod observer;
mod soft_bodies;

use std::sync::Arc;

use blastlab_runtime::{Air, Blow, ForceId, Gunfire, Hit, Instance, StressReport};

use self::{crumpling::CrumplingObject, fracturing::FracturingObject};
pub(super) use self::{observer::Observer, soft_bodies::SoftBodies};
use super::{
    Dents, SolverReport, VehicleTotals,
    burdens::Burdens,
    impacts::Impact,
    model::{ObjectId, ObjectModel},
    physics::{Body, Physics},
};

/// In each tick the simulation calls [`Self::begin_tick`] and [`Self::before_motion`]. After each
/// physics step it calls [`Self::apply_blows`] and [`Self::after_motion`], and last [`Self::end_tick`].
pub(super) enum Object {
    /// Rigid chunks that come apart where their bonds break.
    Fracturing(Box<FracturingObject>),
    /// A vehicle of nodes and beams, with the chunks as its skin.
    Crumpling(Box<CrumplingObject>),
}

impl Object {
    pub fn new(id: ObjectId, model: ObjectModel) -> Self {
        match model.setup.front() {
            Some(front) if model.setup.crumples() => {
                Self::Crumpling(Box::new(CrumplingObject::new(id, model, front)))
            }
            _ => Self::Fracturing(Box::new(FracturingObject::new(id, model))),
        }
    }

    pub fn id(&self) -> ObjectId {
        match self {
            Self::Fracturing(object) => object.id,
            Self::Crumpling(object) => object.id,
        }
    }

    pub fn model(&self) -> &ObjectModel {
        match self {
            Self::Fracturing(object) => &object.model,
            Self::Crumpling(object) => &object.model,
        }
    }

    pub fn model_mut(&mut self) -> &mut ObjectModel {
        match self {
            Self::Fracturing(object) => &mut object.model,
            Self::Crumpling(object) => &mut object.model,
        }
    }

    /// The object's bonds and pieces.
    pub fn instance(&self) -> &Instance {
        match self {
            Self::Fracturing(object) => object.instance(),
            Self::Crumpling(object) => &object.instance,
        }
    }

    pub fn instance_mut(&mut self) -> &mut Instance {
        match self {
            Self::Fracturing(object) => object.instance_mut(),
            Self::Crumpling(object) => &mut object.instance,
        }
    }

    /// True if the object is under the O3DE engine's rules.
    pub fn follows_o3de(&self) -> bool {
        matches!(self, Self::Fracturing(object) if object.follows_o3de())
    }

    /// Gives the initial pieces their rigid bodies.
    pub fn add_bodies(&self, physics: &mut Physics) {
        physics.add_object(self.model(), self.instance().pieces());
        match self {
            Self::Fracturing(object) => object.add_colliders(physics),
            Self::Crumpling(object) => object.hold_main_piece(physics),
        }
    }

    /// What a bullet or a shell would meet in the object as it lies. `None` for any other hit.
    pub fn trace(&self, hit: &Hit, physics: &Physics) -> Option<Gunfire> {
        match self {
            Self::Fracturing(object) => object.instance().trace(hit, &physics.of_object(object.id)),
            Self::Crumpling(object) => object.trace(hit, physics),
        }
    }

    /// Starts a tick with its wind and its hits, which are in the order of the scenario's list.
    pub fn begin_tick(&mut self, hits: &[(ForceId, Hit)], air: &Air, physics: &mut Physics) {
        match self {
            Self::Fracturing(object) => object.begin_tick(hits, air, physics),
            Self::Crumpling(object) => object.begin_tick(hits, air, physics),
        }
    }

    /// Does the object's own driving, just before the rigid bodies move.
    pub fn before_motion(&mut self, physics: &mut Physics) {
        match self {
            Self::Fracturing(object) => object.before_motion(physics),
            Self::Crumpling(object) => object.before_motion(physics),
        }
    }

    /// Takes the damage from one physics step. `impacts` are those of the whole world.
    pub fn apply_blows(
        &mut self,
        exact_blows: &[Blow],
        impacts: &[Impact],
        physics: &Physics,
    ) -> StressReport {
        self.record_forces(exact_blows, impacts, physics);
        match self {
            Self::Fracturing(object) => object.apply_blows(exact_blows, impacts, physics),
            Self::Crumpling(object) => {
                object.apply_blows(exact_blows);
                StressReport::default()
            }
        }
    }

    /// Lets the bodies follow what [`Self::apply_blows`] broke.
    pub fn after_motion(
        &mut self,
        exact_blows: &[Blow],
        impacts: &[Impact],
        physics: &mut Physics,
    ) {
        // Blows only set a crumpling body's nodes moving, which breaks nothing until the next tick.
        if let Self::Fracturing(object) = self {
            object.after_motion(exact_blows, impacts, physics);
        }
    }

    /// Only a fracturing object bears the weight of others.
    pub fn set_burdens(&mut self, burdens: Burdens) {
        if let Self::Fracturing(object) = self {
            object.set_burdens(burdens);
        }
    }

    pub fn end_tick(&mut self, physics: &Physics) {
        if let Self::Fracturing(object) = self {
            object.count_solver_tick();
        }
        let bodies = physics.of_object(self.id());
        self.instance_mut().end_tick(&bodies);
    }

    /// Records which forces have reached the object, and which of its pieces they have set moving.
    fn record_forces(&mut self, exact_blows: &[Blow], impacts: &[Impact], physics: &Physics) {
        let id = self.id();
        let instance = self.instance_mut();
        for blow in exact_blows {
            if let Some(force) = blow.cause.force {
                instance.bonds_mut().record_hit(force, blow.chunk);
            }
        }

        for impact in impacts {
            let Some(force) = impact.cause.force else { continue };
            for side in impact.contact.sides {
                let (Body::Piece(object, piece), Some(chunk)) = (side.body, side.chunk) else {
                    continue;
                };
                if object != id {
                    continue;
                }
                instance.bonds_mut().record_hit(force, chunk);

                let struck = instance.pieces().get(piece);
                if !struck.is_fixed {
                    let speed_change = impact.impulse / struck.mass.mass;
                    let former_speed = physics.motion_before_step(side.body).velocity.length();
                    instance.movers_mut().record_push(piece, force, speed_change, former_speed);
                }
            }
        }
    }

    /// The lasting load above which each bond is harmed.
    fn load_limits(&self) -> Vec<f32> {
        match self {
            Self::Fracturing(object) => object.load_limits(),
            Self::Crumpling(object) => object
                .model
                .runtime_asset
                .map_bond_materials(|material| material.min_damage_threshold),
        }
    }

    fn solver_report(&self) -> SolverReport {
        match self {
            Self::Fracturing(object) => object.solver_report,
            Self::Crumpling(_) => SolverReport::default(),
        }
    }

    /// Counts a vehicle's damage by section. Call it once for each tick.
    fn update_vehicle_totals(&mut self) -> Option<VehicleTotals> {
        match self {
            Self::Fracturing(object) => object.update_vehicle_totals(),
            Self::Crumpling(object) => Some(object.update_vehicle_totals()),
        }
    }

    fn dents(&self) -> Option<&Arc<Dents>> {
        match self {
            Self::Fracturing(_) => None,
            Self::Crumpling(object) => Some(object.dents()),
        }
    }
}
