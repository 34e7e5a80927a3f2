//! Writes the baselines, reports and tables of the batch and of the preview's run.

use std::{collections::HashMap, path::Path};

use blastlab_core::{
    diagnostic::FileError,
    disk::Transaction,
    formats::{FileKind, save_baseline},
    project::{
        OutputKind, Permission, Project, load_baseline, outside_images_of, write_reproduction,
    },
    report::{self, counted},
    study::{Baseline, Outcome, Repeats, RunRecord, Runner},
};

use super::{
    batch::Batch,
    command::{CompareCommand, RunOutput},
    entry::BatchEntry,
    settings::BatchSettings,
};
use crate::editor::{
    shell::{Graphics, HandlerContext},
    workspace::Workspace,
};

pub(super) fn write(
    output: RunOutput,
    path: &Path,
    batch: &Batch,
    settings: &BatchSettings,
    graphics: &Graphics,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    let refusal = |cause: &dyn std::fmt::Display| FileError::new(path, cause.to_string());
    if RunOutput::OF_A_BATCH.contains(&output)
        && let Some(why) = batch.why_out_of_date(context.preview.case(), settings)
    {
        return Err(refusal(&format!("There is nothing to save, as {why}; run the batch again")));
    }

    let mut batch_report = batch.report(settings.tolerance, &context.workspace.folder());
    batch_report.project = Some(context.workspace.project_name());
    let preview = context.preview;
    let preview_outcome = || {
        preview
            .outcome()
            .ok_or_else(|| refusal(&"The run has not ended yet; try again when it has"))
    };
    let bytes = match output {
        RunOutput::Baseline => return repeat_for_baseline(path, batch, context),
        RunOutput::Reproduction => return reproduce(path, &preview_outcome()?, context),
        RunOutput::Html => {
            report::html(&batch_report, |outcome| graphics.renderer()?.before_and_after(outcome))
                .into_bytes()
        }
        RunOutput::Markdown => report::markdown(&batch_report).into_bytes(),
        RunOutput::Junit => {
            report::junit(&batch_report).map_err(|error| refusal(&error))?.into_bytes()
        }
        RunOutput::BatchCsv => {
            report::history_csv(&batch_report.outcomes()).map_err(|error| refusal(&error))?
        }
        RunOutput::RunCsv => {
            report::history_csv(&[&preview_outcome()?]).map_err(|error| refusal(&error))?
        }
    };
    context.workspace.write_output(path, OutputKind::Report, bytes)?;
    context.status.tell_exported(path);
    Ok(())
}

/// Writes a project with the run's documents, and a baseline of the run.
fn reproduce(
    folder: &Path,
    outcome: &Outcome,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    let home = context.workspace.home_folder();
    let mut transaction = Transaction::default();
    write_reproduction(&mut transaction, folder, &outcome.case, home.as_ref())?;
    let run = report::baseline_json(&RunRecord::of(outcome));
    save_baseline(
        &mut transaction,
        &folder.join("baseline.json"),
        vec![run],
        HashMap::new(),
        Vec::new(),
    );
    transaction.commit()?;

    context.status.tell_exported(folder);
    let left_out = outside_images_of(&outcome.case, home.as_ref()).len();
    if left_out > 0 {
        context.status.raise_alert(format!(
            "Exported without {} from outside the project",
            counted(left_out, "image")
        ));
    }
    Ok(())
}

/// A baseline records how far each run varies by itself, so the runs are repeated before it is saved.
fn repeat_for_baseline(
    path: &Path,
    batch: &Batch,
    context: &mut HandlerContext<'_>,
) -> Result<(), FileError> {
    // A path that would be refused is refused before the wait.
    let mut guard = context.workspace.guard("save", Permission::Dialog);
    guard.reserve(path, OutputKind::Document(Baseline::KIND))?;

    let path = path.to_owned();
    let mut runs: Vec<_> = batch.entries().iter().filter_map(BatchEntry::to_repeat).collect();
    context.run_with_progress(
        "Repeating the runs, to find how far they vary by themselves",
        move |progress| {
            let mut cases: Vec<_> =
                runs.iter_mut().map(|(outcome, record)| (&outcome.case, record)).collect();
            Repeats::USUAL.add_as_needed(&mut cases, &Runner::new(progress));
            let runs = runs.iter().map(|(_, record)| report::baseline_json(record));
            Ok(CompareCommand::SaveBaseline(path, runs.collect()).into())
        },
    );
    Ok(())
}

/// Reads a baseline, with its runs named as the project's scenarios are. Returns the renames too.
pub(super) fn read_baseline(
    path: &Path,
    workspace: &Workspace,
) -> Result<(Baseline, HashMap<String, String>), FileError> {
    let mut baseline = load_baseline(path)?;
    let renames = match &workspace.project {
        Some(folder) => Project::open(folder)?.rename_runs(&mut baseline),
        None => HashMap::new(),
    };
    Ok((baseline, renames))
}

/// Puts the runs into the baseline at `path`, which the user has agreed to replace. After a batch of the
/// whole project, the runs of scenarios that are gone are taken out.
pub(super) fn save_runs(
    path: &Path,
    runs: Vec<serde_json::Value>,
    batch: &Batch,
    workspace: &Workspace,
) -> Result<(), FileError> {
    let (renames, vanished) = match read_baseline(path, workspace) {
        Ok((stored, renames)) => (renames, batch.missing_from(&stored).vanished),
        Err(_) => (HashMap::new(), Vec::new()),
    };
    let mut transaction = Transaction::default();
    save_baseline(&mut transaction, path, runs, renames, vanished);
    transaction.commit()
}
