//! The solver in the window: one dialog that works out a proposal, and shows it before it is applied.

mod command;
mod dialog;
mod found_ranges;
mod outcome_bar;
mod references;
mod review;

use blastlab_core::material::{Library, Property};

use self::{dialog::SolverDialog, found_ranges::FoundRanges};
use crate::editor::{
    author::library::LibraryCommand,
    preview::run::Preview,
    shell::{Feature, HandlerContext},
};

pub(crate) use self::command::{SolveCommand, SolverTask};

#[derive(Default)]
pub(crate) struct GoalSolver {
    /// From the latest search whose value was applied.
    found: Option<FoundRanges>,
}

impl Feature for GoalSolver {}

impl GoalSolver {
    /// Where the expectations hold for a property of the material at `position`, if that is known for the
    /// documents as they are now. Each range has its lowest and its highest value.
    pub fn ranges_for(
        &self,
        preview: &Preview,
        position: usize,
        property: Property,
    ) -> Vec<[f32; 2]> {
        let ranges = |found: &FoundRanges| found.ranges_in(preview.case()?, position, property);
        self.found.as_ref().and_then(ranges).unwrap_or_default()
    }

    pub fn handle(&mut self, command: SolveCommand, context: &mut HandlerContext<'_>) {
        match command {
            SolveCommand::Begin(task) => match context.preview.case() {
                Some(case) => {
                    let dialog = SolverDialog::new(task, case, context);
                    context.open_dialog(dialog);
                }
                None => context.status.tell("The open scenario cannot be run as it is"),
            },
            SolveCommand::Apply(accepted) => {
                // A file may have been reloaded while the dialog was open.
                let is_unchanged = context.preview.case().is_some_and(|now| {
                    now.library == accepted.before.library
                        && now.scenario == accepted.before.scenario
                });
                if !is_unchanged {
                    return context
                        .status
                        .tell("The documents have changed meanwhile; solve again");
                }
                self.found = FoundRanges::of(&accepted).or(self.found.take());
                apply(*accepted, context);
            }
        }
    }
}

fn apply(accepted: command::AcceptedProposal, context: &mut HandlerContext<'_>) {
    let command::AcceptedProposal { step_name, before, scenario, proposal } = accepted;
    let library = Library::clone(&proposal.goals.library);
    let names = Vec::from_iter(proposal.changes.iter().map(|change| change.new.name.as_str()));
    let parts = scenario.family().parts.clone();

    if parts == before.scenario.family().parts {
        context.status.tell(format!("Changed {}", names.join(", ")));
    } else {
        context.status.tell(format!("The asset is now made of {}", names.join(" and ")));
        if let Some(position) =
            library.by_name(names[0]).and_then(|first| library.materials.element_offset(first))
        {
            context.send(LibraryCommand::Highlight(position));
        }
        context.send(LibraryCommand::ScrollToSelected);
    }
    context.workspace.edit_together(step_name, |workspace| {
        workspace.edit_library(None, |own| *own = library);
        if parts != before.scenario.family().parts {
            workspace.edit_scenario(None, |own| own.family_mut().parts = parts);
        }
    });
}
