//! The one seam between the rule sets. Bodies, pieces, the shapes of hits and the recording are
//! shared; all that decides a bond's health is behind [`Rules`].

mod crumpling;
mod documented;
pub(super) mod o3de;

use blastlab_geometry::{ChunkId, Progress};

use super::{
    Stand,
    impacts::{Blow, Impact},
    setup::Model,
    world::World,
};
use crate::{
    document::{ForceId, RuleSet},
    material::Material,
};

/// What the rules say of an asset before anything has happened to it.
pub(super) struct Terms {
    /// By bond.
    pub full_health: Vec<f64>,
    /// See [`super::Frame::load_limit`].
    pub load_limit: Vec<f32>,
    /// A piece that has all the chunks of one of these does not move.
    pub pinned: Vec<Vec<ChunkId>>,
    /// Whether things that meet fast part again.
    pub bounces: bool,
    /// Whether every new contact is an impact, however slowly it closes.
    pub feels_touches: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Settled {
    /// Whether something broke through so fast that the next tick needs shorter steps.
    pub is_piercing: bool,
    /// Whether the iteration cap stopped a solve before it had the answer.
    pub was_cut_short: bool,
}

pub(super) trait Rules: Send + Sync {
    fn terms(&self, model: &Model) -> Terms;

    /// Once, before the first tick.
    fn prepare(&mut self, _world: &mut World) {}

    /// `hits` are this tick's forces of vector damage, in the order of their list.
    fn before_motion(&mut self, world: &mut World, hits: &[ForceId]);

    /// After each step of the bodies. It may give back some of the impacts.
    fn after_motion(
        &mut self,
        world: &mut World,
        direct: &[Blow],
        impacts: &mut [Impact],
    ) -> Settled;

    /// What gravity and wind alone do to the intact asset, which has bonds to the world.
    fn stand(&self, model: &Model, progress: &Progress) -> Stand;
}

pub(super) fn of(model: &Model) -> Box<dyn Rules> {
    match model.setup.rules {
        _ if model.setup.crumples => Box::new(crumpling::Crumpling),
        RuleSet::Documented => Box::new(documented::Documented::default()),
        RuleSet::O3de => Box::new(o3de::O3de::new(model)),
    }
}

/// The stress from the sizes of a linear and an angular impulse. The documented rules share it among
/// a chunk's `connected` bonds; the engine's count 1.
pub(super) fn stress_damage(material: &Material, linear: f64, angular: f64, connected: u32) -> f64 {
    impulse_force(material, linear, angular)
        / (f64::from(material.force_divider) * f64::from(connected))
}

fn impulse_force(material: &Material, linear: f64, angular: f64) -> f64 {
    f64::from(material.stress_linear_factor) * linear
        + f64::from(material.stress_angular_factor) * angular
}
