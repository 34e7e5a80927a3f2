//! What can be asked of the [`ScenarioEditor`](super::ScenarioEditor).

use std::path::PathBuf;

use blastlab_core::document::{Expectation, Family, Force, SceneObject};
use blastlab_runtime::DebrisBudget;

use super::tools::Tool;
use crate::editor::workspace::Opening;

/// What Delete and the like act on: a position in one of the scenario's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Selection {
    Force(usize),
    Expectation(usize),
    /// The active object.
    Object,
}

impl Selection {
    pub fn force(self) -> Option<usize> {
        match self {
            Self::Force(position) => Some(position),
            Self::Expectation(_) | Self::Object => None,
        }
    }
}

/// Forces and expectations are given by their positions in the scenario.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ScenarioCommand {
    /// Puts the selected material on the asset, and asks on which part if there are several.
    AssignSelected,
    /// Selects the material at this position, and puts it on the part of this name, or on all.
    Assign {
        material: usize,
        part: Option<String>,
    },
    SetFamily(Box<Family>),
    /// Uses this image for the texture that the mesh has this name for.
    LocateTexture {
        name: String,
        image: PathBuf,
    },
    /// Follows the parts that a mesh has renamed since it was last read, and asks where that is not plain.
    FollowRenamedParts,
    /// Asks again which part is which.
    MatchParts,

    /// Makes the object at this position the one that the window is about.
    Activate(usize),
    /// Adds an object, under a free name and at a free place.
    AddObject(Box<SceneObject>),
    /// Adds the objects of another scenario.
    AddObjectsOf(Opening),
    /// Replaces the active object.
    SetObject(Box<SceneObject>),
    /// Hides or shows the object at this position. A hidden object still takes part in the run.
    ToggleHidden(usize),

    SetSeed(u64),
    SetDuration(f64),
    SetSelfWeight(bool),
    SetDebris(DebrisBudget),
    SetDescription(String),

    /// Adds a force at the time cursor, and plays on for a moment to show it.
    Strike(Force),
    /// Adds copies of a force, each `interval` seconds after the one before.
    Repeat {
        force: usize,
        copies: u32,
        interval: f64,
    },
    SetForce(usize, Force),
    /// Like `SetForce`, and gives the other forces of that name the same name, strength and size.
    SetForcesLike(usize, Force),
    AddExpectation(Expectation),
    SetExpectation(usize, Expectation),

    Select(Option<Selection>),
    /// Selects the row so many further down the same list.
    SelectBeside(isize),
    ScrollToSelected,
    DuplicateSelected,
    MuteSelected,
    RenameSelected,
    RemoveSelected,

    /// Draws lines where chunks meet, so that a change to the cut can be seen.
    ShowSeams,
    /// Ends what would get in the way of the tool that has been picked: the brush and the exploded view.
    MakeWayFor(Tool),
}

impl ScenarioCommand {
    /// True if Delete, F2 and the like act on the selected force or expectation from this command on.
    pub fn claims_keys(&self) -> bool {
        !matches!(
            self,
            Self::AssignSelected
                | Self::Assign { .. }
                | Self::FollowRenamedParts
                | Self::MatchParts
                | Self::MakeWayFor(_)
        )
    }
}
