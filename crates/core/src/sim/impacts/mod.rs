//! Finds the impacts among the contacts of one physics step.
//!
//! What a game can load has its impulses [`solved`] by the runtime, as they are in the game. A crash
//! was calibrated on rapier's own, and the engine's rules imitate those of PhysX. Both take the
//! impulses that rapier has [`reported`].

mod impact;
mod reported;
mod solved;

pub(super) use self::{
    impact::{Impact, ImpactKind},
    reported::ImpactFinder,
    solved::solved_impacts,
};
