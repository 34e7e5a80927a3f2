//! `blastlab balance`: counts the hits of each weapon that each material takes, and solves for targets.

use std::path::PathBuf;

use blastlab_core::{
    diagnostic::FileError,
    disk::{SealPlace, Transaction},
    formats::{read_targets, targets_csv},
    material::Library,
    project::{OutputGuard, OutputKind, variants::note_hand_edits},
    report::{balance_text, json::BalanceJson},
    sim::SetupError,
    study::{BalanceRow, Case, HitCounter, HitGoal, Solution, Targets},
};
use blastlab_geometry::Progress;

use super::{
    library_output::LibraryOutput,
    loader::{CaseChanges, CaseLoader},
    output::{CommandError, ExitStatus, print, print_json, with_progress},
    writing::{ReplaceFlag, commit, owner_by_file},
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
    #[arg(long, value_name = "PERCENT", value_parser = parse_goal)]
    share: Option<HitGoal>,
    /// Write the medians in the form of a table of targets
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    replace: ReplaceFlag,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

fn parse_goal(text: &str) -> Result<HitGoal, &'static str> {
    match text.trim_end_matches('%').trim().parse::<f64>() {
        Ok(percent) if 0.0 < percent && percent <= 100.0 => Ok(HitGoal::Share(percent / 100.0)),
        _ => Err("Give a percentage above 0 and up to 100"),
    }
}

struct BalanceTable {
    /// One row per material. A material that was solved for has its solution's row.
    rows: Vec<BalanceRow>,
    solutions: Vec<Solution>,
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let path = &arguments.scenario;
    let mut loader = CaseLoader::default();
    let loaded = loader.load(path, &CaseChanges::for_every_material(arguments.library.clone()))?;
    loaded.warn_of_outdated();
    let case = &loaded.case;
    let weapons = case.configuration.weapons();
    if weapons.is_empty() {
        let cause = "The project has no weapons; add one under Tools > Weapons";
        return Err(FileError::new(path, cause).into());
    }

    let mut targets = vec![vec![None; weapons.len()]; case.library.materials.len()];
    if let Some(file) = &arguments.targets {
        for (material, row) in read_targets(file, &case.library, weapons)? {
            targets[material] = row;
        }
        loader.files.push(file.clone());
    }

    let owner = owner_by_file("balance", &loaded.library.path);
    let mut guard = OutputGuard::new(&loader.files, owner, arguments.replace.permission());
    let output = LibraryOutput::reserve(arguments.output.as_deref(), &loaded.library, &mut guard)?;
    if let Some(file) = &arguments.csv {
        guard.reserve(file, OutputKind::Report)?;
    }

    let BalanceTable { rows, solutions } =
        with_progress(|progress| count_and_solve(case, targets, arguments, progress))
            .map_err(|error| FileError::new(path, error.to_string()))?;

    let mut transaction = Transaction::default();
    if let Some(output) = output {
        let mut library = Library::clone(&case.library);
        library.materials = rows.iter().map(|row| row.material.clone()).collect();
        note_hand_edits(&case.library, &mut library);
        output.put(&library, &guard, &mut transaction)?;
    }
    if let Some(file) = &arguments.csv {
        let medians = rows.iter().map(|row| (&row.material, medians_as_targets(row)));
        guard.put(&mut transaction, file, targets_csv(weapons, medians), SealPlace::Record);
    }
    commit(transaction)?;

    if arguments.json {
        print_json(&BalanceJson::of(&rows, weapons, &solutions))?;
    } else {
        print(&balance_text(&rows, weapons, &solutions))?;
    }
    Ok(ExitStatus::of_check(rows.iter().all(BalanceRow::meets_targets)))
}

fn medians_as_targets(row: &BalanceRow) -> Targets {
    row.tallies.iter().map(|tally| Some(tally.median)).collect()
}

/// `targets` has one entry per material. The targets are solved for only if there is a library to write.
fn count_and_solve(
    case: &Case,
    targets: Vec<Targets>,
    arguments: &Arguments,
    progress: &Progress,
) -> Result<BalanceTable, SetupError> {
    let counter = HitCounter::new(case, arguments.share.unwrap_or_default(), progress);
    let materials = &case.library.materials;
    let tallies = counter.tallies(materials, |_, _| ());

    let mut rows = Vec::new();
    for ((material, tallies), targets) in materials.iter().zip(tallies).zip(targets) {
        rows.push(BalanceRow { material: material.clone(), tallies: tallies?, targets });
    }

    let mut solutions = Vec::new();
    if arguments.output.is_some() {
        for (position, solution) in counter.solve(&rows)? {
            rows[position] = solution.row.clone();
            solutions.push(solution);
        }
    }
    Ok(BalanceTable { rows, solutions })
}
