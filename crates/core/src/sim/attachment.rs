use super::{
    Totals,
    impacts::{Blow, Impact},
    world::World,
};

/// Takes part in a run beside the rules: it may drive a body, or watch what happens to one.
pub(super) trait Attachment: Send + Sync {
    /// Once, before the first tick.
    fn attach(&mut self, _world: &mut World) {}

    /// In each tick, after the forces that are due and before the bodies move.
    fn before_motion(&mut self, _world: &mut World) {}

    /// After each step of the bodies, once the rules have broken what its blows break.
    fn after_motion(&mut self, _world: &World, _direct: &[Blow], _impacts: &[Impact]) {}

    /// At the start and at the end of each tick.
    fn report(&mut self, _world: &World, _totals: &mut Totals) {}
}
