use std::path::PathBuf;

use blastlab_core::document::{DebrisBudget, Expectation, Family, Force};

use super::state::Selection;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ScenarioCommand {
    /// Puts the selected material on the asset, and asks on which part if it has several.
    AssignSelected,
    /// Puts it on the part of this name, or on all.
    AssignSelectedTo(Option<String>),
    SetFamily(Box<Family>),
    /// Uses this image for the texture that the mesh has this name for.
    LocateTexture(String, PathBuf),
    SetSeed(u64),
    SetDuration(f64),
    SetSelfWeight(bool),
    SetDebris(DebrisBudget),
    SetDescription(String),
    /// Adds a force, moved to the time cursor, and plays on for a moment to show it.
    Strike(Force),
    /// Adds so many copies of a force, each this many seconds after the one before.
    Repeat {
        force: usize,
        copies: u32,
        interval: f64,
    },
    SetForce(usize, Force),
    /// Also changes the name, strength and size of the others of its name.
    SetForcesLike(usize, Force),
    AddExpectation(Expectation),
    SetExpectation(usize, Expectation),
    Select(Option<Selection>),
    /// Selects the next or the previous one in its list.
    SelectBeside(isize),
    DuplicateSelected,
    MuteSelected,
    RenameSelected,
    RemoveSelected,
}
