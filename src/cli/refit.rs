//! `blastlab refit`: fits again every variant of a project that is out of date.

use std::path::PathBuf;

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{ProjectFolder, Transaction},
    project::{Project, variants::HandSet},
    report::{change_text, review_paragraphs},
    sim::AssetCache,
    solver::Solver,
    study::ProjectGoals,
};

use super::{
    fit::NO_PROJECT_FOR_VARIANTS,
    output::{CommandError, ExitStatus, print, tell, with_progress},
    writing::commit,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Show the changes, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Replace the values that were set by hand too
    #[arg(long)]
    replace: bool,
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let Some(folder) = ProjectFolder::containing(&arguments.project) else {
        return Err(FileError::new(&arguments.project, NO_PROJECT_FOR_VARIANTS).into());
    };
    let project = Project::open(&folder)?;
    let library = &project.library()?.content;

    let mut status = ExitStatus::Fine;
    let configuration = project.configuration.content.clone();
    let mut goals = ProjectGoals::new(library.clone().into(), configuration, Vec::new());
    for scenario in folder.read_scenarios(&[]) {
        match scenario {
            Ok(scenario) => goals.scenarios.push(scenario),
            Err(error) => {
                tell(Diagnostic::error(error));
                status = ExitStatus::Unusable;
            }
        }
    }

    let hand_set = if arguments.replace { HandSet::Replace } else { HandSet::Keep };
    let proposal = with_progress(|progress| {
        let mut solver = Solver::new(&goals, AssetCache::default(), progress);
        solver.refit(&folder, hand_set);
        solver.finish()
    })
    .map_err(|error| FileError::new(&arguments.project, error.to_string()))?;

    let keeps_all = proposal.conflicts.is_empty() && proposal.review.broken.is_empty();
    status = status.max(ExitStatus::of_check(keeps_all && proposal.is_matched));
    for shortfall in &proposal.shortfalls {
        tell(Diagnostic::warning(shortfall.as_str()));
    }
    for conflict in &proposal.conflicts {
        tell(Diagnostic::error(format!("{}: {}", conflict.subject, conflict.cause)));
    }
    if proposal.changes.is_empty() {
        print("No variant was fitted again")?;
        return Ok(status);
    }

    let changes = proposal.changes.iter().map(change_text);
    for paragraph in changes.chain(review_paragraphs(&proposal.review)) {
        print(&format!("{paragraph}\n"))?;
    }
    let names: Vec<&str> = proposal.changes.iter().map(|change| change.old.name.as_str()).collect();
    if arguments.dry_run {
        print(&format!("Would fit again: {}", names.join(", ")))?;
        return Ok(status);
    }

    let mut transaction = Transaction::default();
    for loss in project.save_library(&proposal.goals.library, &mut transaction)? {
        tell(Diagnostic::warning(loss));
    }
    commit(transaction)?;
    print(&format!("Fitted again: {}", names.join(", ")))?;
    Ok(status)
}
