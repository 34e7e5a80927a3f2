//! `blastlab refit`: fits again every variant of a project that is out of date.

use std::path::PathBuf;

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{ProjectFolder, Transaction},
    project::{
        Project,
        variants::{HandSet, refit_all},
    },
    report::refit_text,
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
    let mut cases = Vec::new();
    for case in project.cases(folder.scenarios().files, library) {
        match case {
            Ok(case) => cases.push(case),
            Err(error) => {
                tell(Diagnostic::error(error));
                status = ExitStatus::Unusable;
            }
        }
    }

    let hand_set = if arguments.replace { HandSet::Replace } else { HandSet::Keep };
    let renewal = with_progress(|progress| refit_all(library, &cases, &folder, hand_set, progress));
    status = status.max(ExitStatus::of_check(renewal.errors.is_empty() && renewal.is_matched));
    for shortfall in renewal.shortfalls {
        tell(Diagnostic::warning(shortfall));
    }
    for cause in renewal.errors {
        tell(Diagnostic::error(cause));
    }
    if renewal.renewed.is_empty() {
        print("No variant was fitted again")?;
        return Ok(status);
    }

    for refit in &renewal.renewed {
        print(&format!("{}\n", refit_text(refit)))?;
    }
    let names: Vec<&str> = renewal.renewed.iter().map(|refit| refit.old.name.as_str()).collect();
    if arguments.dry_run {
        print(&format!("Would fit again: {}", names.join(", ")))?;
        return Ok(status);
    }

    let mut transaction = Transaction::default();
    for loss in project.save_library(&renewal.library, &mut transaction)? {
        tell(Diagnostic::warning(loss));
    }
    commit(transaction)?;
    print(&format!("Fitted again: {}", names.join(", ")))?;
    Ok(status)
}
