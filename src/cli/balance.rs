use std::path::PathBuf;

use blastlab_core::{
    diagnostic::FileError,
    disk::{Guard, SealPlace, Transaction, Writing},
    formats::{read_targets, targets_csv},
    material::Library,
    project::variants::note_hand_edits,
    report::{balance_json, balance_text},
    study::{BalanceRow, Case, Goal, Range, Solution, Targets},
};
use blastlab_geometry::Progress;

use super::{
    inputs::{Changes, Inputs},
    library_output::LibraryOutput,
    output::{Failure, Status, print, with_progress},
    writing::{Replace, commit, owner_by_file},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The scenario whose asset is fired at
    scenario: PathBuf,
    /// Take the materials from this library instead of the project's
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// The hits that are wanted: a `material` column and one for each weapon, holding a number, `never` or nothing
    #[arg(long, value_name = "TARGETS.csv")]
    targets: Option<PathBuf>,
    /// Solve for the targets, and write the library that meets them or comes nearest
    #[arg(short, long, value_name = "LIBRARY.ron", requires = "targets")]
    output: Option<PathBuf>,
    /// Count hits until this much of the mass is loose [default: until the first piece is]
    #[arg(long, value_name = "PERCENT", value_parser = share)]
    share: Option<Goal>,
    /// Write the medians in the form of a table of targets
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    replace: Replace,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

fn share(text: &str) -> Result<Goal, &'static str> {
    let percent = text.trim_end_matches('%').trim().parse::<f64>().ok();
    let percent = percent.filter(|&it| 0.0 < it && it <= 100.0);
    Ok(Goal::Share(percent.ok_or("Give a percentage above 0 and up to 100")? / 100.0))
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let (path, mut inputs) = (&arguments.scenario, Inputs::default());
    let prepared = inputs.prepare(path, &Changes::for_every_material(arguments.library.clone()))?;
    prepared.warn_of_outdated();
    let case = &prepared.case;
    let weapons = case.configuration.weapons();
    if weapons.is_empty() {
        return Err(FileError::new(
            path,
            "The project has no weapons; add one under Tools > Weapons",
        )
        .into());
    }
    let mut targets = vec![vec![None; weapons.len()]; case.library.materials.len()];
    if let Some(file) = &arguments.targets {
        read_targets(file, &case.library, weapons)?
            .into_iter()
            .for_each(|(row, it)| targets[row] = it);
    }
    inputs.files.extend(arguments.targets.clone());
    let mut guard = Guard::new(
        &inputs.files,
        owner_by_file("balance", &prepared.library.path),
        arguments.replace.permission(),
    );
    let output = match &arguments.output {
        Some(file) => Some(LibraryOutput::reserve(file, &prepared.library, &mut guard)?),
        None => None,
    };
    if let Some(file) = &arguments.csv {
        guard.reserve(file, Writing::Report)?;
    }

    let (rows, solutions) = with_progress(|it| work(case, targets, arguments, it))
        .map_err(|it| FileError::new(path, it))?;
    let mut transaction = Transaction::default();
    if let Some(output) = output {
        let mut library = Library::clone(&case.library);
        library.materials = rows.iter().map(|row| row.material.clone()).collect();
        note_hand_edits(&case.library, &mut library);
        output.put(&library, &guard, &mut transaction)?;
    }
    if let Some(file) = &arguments.csv {
        let medians = rows
            .iter()
            .map(|row| (&row.material, row.tallies.iter().map(|it| Some(it.median)).collect()));
        guard.put(&mut transaction, file, targets_csv(weapons, medians), SealPlace::Record);
    }
    commit(transaction)?;
    if arguments.json {
        print(&balance_json(&rows, weapons, &solutions))
    } else {
        print(&balance_text(&rows, weapons, &solutions))
    }?;
    Ok(if rows.iter().all(|it| it.misses().next().is_none()) {
        Status::Fine
    } else {
        Status::Failed
    })
}

/// `targets` are by material. If there is a library to write, the rows are those of the solutions.
fn work(
    case: &Case,
    targets: Vec<Targets>,
    arguments: &Arguments,
    progress: &Progress,
) -> Result<(Vec<BalanceRow>, Vec<Solution>), String> {
    let (range, materials) =
        (Range::new(case, arguments.share.unwrap_or_default(), progress), &case.library.materials);
    let mut rows = Vec::new();
    for ((material, tallies), targets) in
        materials.iter().zip(range.tallies(materials, |_, _| ())).zip(targets)
    {
        rows.push(BalanceRow {
            material: material.clone(),
            tallies: tallies.map_err(|it| it.to_string())?,
            targets,
        });
    }
    let mut solutions = Vec::new();
    if arguments.output.is_some() {
        for (index, solution) in range.solve(&rows).map_err(|it| it.to_string())? {
            rows[index] = solution.row.clone();
            solutions.push(solution);
        }
    }
    Ok((rows, solutions))
}
