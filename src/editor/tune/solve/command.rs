//! What can be asked of the [`GoalSolver`](super::GoalSolver).

use blastlab_core::{
    document::Scenario, material::Property, project::variants::HandSet, solver::Proposal,
    study::Case,
};

/// The goals that the solver starts from. Whichever they are, it reviews all the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SolverTask {
    EveryGoal,
    /// Gives the open asset variants that behave as the materials do on a reference.
    Fit,
    /// Fits every variant that is out of date again.
    Refit(HandSet),
    /// Searches this property of the selected material, for the open scenario's expectations.
    FindValue(Property),
}

impl SolverTask {
    /// The name of the undo step.
    pub(super) fn step_name(self) -> &'static str {
        match self {
            Self::EveryGoal => "Solve",
            Self::Fit => "Fit to asset",
            Self::Refit(_) => "Refit the variants",
            Self::FindValue(_) => "Find the value",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AcceptedProposal {
    pub step_name: &'static str,
    /// The open documents that the proposal was made for.
    pub before: Case,
    /// The open scenario as the proposal has it.
    pub scenario: Scenario,
    pub proposal: Proposal,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SolveCommand {
    Begin(SolverTask),
    Apply(Box<AcceptedProposal>),
}
