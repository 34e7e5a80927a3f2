//! `blastlab balance`: counts the hits of each weapon that each material takes, and solves for targets.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{ProjectFolder, SealPlace, Transaction, is_same_file},
    document::HitGoal,
    formats::{import_targets, targets_csv},
    material::Library,
    project::{Opened, OutputGuard, OutputKind, Project},
    report::{balance_text, json::BalanceJson, proposal_paragraphs},
    sim::{AssetCache, SetupError},
    solver::{Proposal, Solver},
    study::{HitTable, NamedScenario, ProjectGoals, Question, Runner},
};
use blastlab_geometry::Progress;

use super::{
    goals::{add_other_scenarios, check_targets},
    library_output::LibraryOutput,
    loader::{CaseChanges, CaseLoader},
    output::{CommandError, ExitStatus, print, print_json, tell, with_progress},
    writing::{ReplaceFlag, commit, owner_by_file},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Scenarios, on whose assets every material is counted; or a project, in which each material is
    /// counted on the assets that use it
    #[arg(required = true)]
    scenario: Vec<PathBuf>,
    /// Take the materials from this library instead of the project's
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// The hits that are wanted, besides the project's targets: a `material` column and one for each
    /// weapon, holding a number, a range such as `3 to 5`, `never` or nothing
    #[arg(long, value_name = "TARGETS.csv")]
    targets: Option<PathBuf>,
    /// Solve for the targets, and write the library with the new values
    #[arg(short, long, value_name = "LIBRARY.ron")]
    output: Option<PathBuf>,
    /// Solve for the targets, and store them and the new values in the project
    #[arg(long, conflicts_with = "library")]
    apply: bool,
    /// Count hits until there is a hole this wide [default: until the first piece is loose]
    #[arg(long, value_name = "METRES", group = "goal", value_parser = parse_diameter)]
    hole: Option<f64>,
    /// Count hits until this much of the cover is gone
    #[arg(long, value_name = "PERCENT", group = "goal", value_parser = parse_percentage)]
    cover: Option<f64>,
    /// Count hits until this much of the mass is loose
    #[arg(long, value_name = "PERCENT", group = "goal", value_parser = parse_percentage)]
    share: Option<f64>,
    /// Write the counts in the form of a table of targets
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    replace: ReplaceFlag,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

fn parse_diameter(text: &str) -> Result<f64, &'static str> {
    let diameter = text.trim_end_matches('m').trim().parse().ok();
    diameter
        .filter(|size| HitGoal::DIAMETER.range.contains(size))
        .ok_or("Give a width from 0.01 to 100 m")
}

fn parse_percentage(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').trim().parse().ok();
    percent
        .filter(|size| HitGoal::PERCENTAGE.range.contains(size))
        .ok_or("Give a percentage above 0 and up to 100")
}

impl Arguments {
    fn goal(&self) -> HitGoal {
        let goals = [
            self.hole.map(HitGoal::Hole),
            self.cover.map(HitGoal::CoverGone),
            self.share.map(HitGoal::MassLoose),
        ];
        goals.into_iter().flatten().next().unwrap_or_default()
    }

    fn solves(&self) -> bool {
        self.apply || self.output.is_some()
    }
}

/// All that the command has read.
struct BalanceInputs {
    project: Arc<Project>,
    library: Arc<Opened<Library>>,
    /// The scenarios that were named come first, and are among the test assets.
    goals: ProjectGoals,
    /// The names of the scenarios that were named, or `None` if a project was.
    shown_assets: Option<Vec<String>>,
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let path = &arguments.scenario[0];
    let mut loader = CaseLoader::default();
    let inputs = BalanceInputs::read(arguments, &mut loader)?;

    let owner = owner_by_file("balance", &inputs.library.path);
    let mut guard = OutputGuard::new(&loader.files, owner, arguments.replace.permission());
    let output = LibraryOutput::reserve(arguments.output.as_deref(), &inputs.library, &mut guard)?;
    if let Some(file) = &arguments.csv {
        guard.reserve(file, OutputKind::Report)?;
    }

    let (table, proposal) = with_progress(|progress| inputs.solve_and_count(arguments, progress))
        .map_err(|error| FileError::new(path, error.to_string()))?;
    if let Some(cause) = table.errors.first() {
        return Err(FileError::new(path, cause).into());
    }

    let goals = proposal.as_ref().map_or(&inputs.goals, |proposal| &proposal.goals);
    let mut transaction = Transaction::default();
    if let Some(output) = output {
        output.put(&goals.library, &guard, &mut transaction)?;
    }
    if arguments.apply {
        inputs.store(goals, &mut transaction)?;
    }
    if let Some(file) = &arguments.csv {
        let goal = arguments.goal();
        let counts = targets_csv(&goals.library, goals.weapons(), |material, weapon| {
            table.range_of(material, Question { weapon, goal })
        });
        guard.put(&mut transaction, file, counts, SealPlace::Record);
    }
    commit(transaction)?;

    if arguments.json {
        print_json(&BalanceJson::of(&table, proposal.as_ref()))?;
    } else {
        let mut paragraphs = vec![balance_text(&table)];
        paragraphs.extend(proposal.iter().flat_map(proposal_paragraphs));
        print(&paragraphs.join("\n\n"))?;
    }
    let has_broken_the_project =
        arguments.apply && proposal.is_some_and(|proposal| !proposal.review.broken.is_empty());
    Ok(ExitStatus::of_check(table.passed() && !has_broken_the_project))
}

impl BalanceInputs {
    fn read(arguments: &Arguments, loader: &mut CaseLoader) -> Result<Self, FileError> {
        let first = &arguments.scenario[0];
        let changes = CaseChanges::for_every_material(arguments.library.clone());
        let (project, library) = loader.load_project(first, &changes)?;
        let configuration = project.configuration.content.clone();
        let mut goals =
            ProjectGoals::new(library.content.clone().into(), configuration, Vec::new());
        if goals.weapons().is_empty() {
            let cause = "The project has no weapons; add one under Tools > Weapons";
            return Err(FileError::new(first, cause));
        }
        if arguments.apply && project.folder.is_none() {
            return Err(FileError::new(
                first,
                "This is in no project, so there is nowhere to store targets",
            ));
        }

        let mut files: Vec<PathBuf> = Vec::new();
        for path in &arguments.scenario {
            if !Arc::ptr_eq(&loader.project_around(path)?, &project) {
                let cause = format!("This is not in the same project as {}", first.display());
                return Err(FileError::new(path, cause));
            }
            for file in named_files(path)? {
                if !files.iter().any(|known| is_same_file(known, &file)) {
                    let loaded = loader.load(&file, &changes)?;
                    loaded.warn_of_outdated();
                    let name = ProjectFolder::scenario_name(&file);
                    goals.scenarios.push(NamedScenario { name, scenario: loaded.case.scenario });
                    files.push(file);
                }
            }
        }
        add_other_scenarios(&mut goals, files.first().unwrap_or(first), &files);
        check_targets(&project, &goals)?;

        let named =
            Vec::from_iter(goals.scenarios[..files.len()].iter().map(|own| own.name.clone()));
        let names_a_project = arguments.scenario.iter().any(|path| is_a_project(path));
        let has_stored_targets = !goals.configuration.targets.list.is_empty();
        // Targets that the project is not going to keep ask nothing of its other assets.
        goals.counts_only_test_assets = !(names_a_project || arguments.apply || has_stored_targets);
        for name in &named {
            if !goals.is_test_asset(name) {
                goals.configuration.targets.test_assets.push(name.clone());
            }
        }

        if let Some(file) = &arguments.targets {
            let weapons = project.configuration.content.weapons();
            import_targets(
                file,
                (&goals.library, weapons),
                arguments.goal(),
                &mut goals.configuration.targets,
            )?;
            loader.files.push(file.clone());
        }
        if arguments.solves() && goals.configuration.targets.list.is_empty() {
            let cause = "There are no targets to solve for; give some with --targets";
            return Err(FileError::new(first, cause));
        }
        if goals.scenarios.is_empty() {
            return Err(FileError::new(first, "This folder has no scenarios"));
        }
        // Once targets are stored, the verdict must be the one that `run` is going to give.
        let shown_assets = if names_a_project || arguments.apply { None } else { Some(named) };
        Ok(Self { project, library, goals, shown_assets })
    }

    fn solve_and_count(
        &self,
        arguments: &Arguments,
        progress: &Progress,
    ) -> Result<(HitTable, Option<Proposal>), SetupError> {
        let assets = AssetCache::default();
        let mut proposal = None;
        if arguments.solves() {
            let mut solver = Solver::new(&self.goals, assets.clone(), progress);
            solver.meet_targets()?;
            proposal = Some(solver.finish()?);
        }

        let mut shown = proposal.as_ref().map_or(&self.goals, |proposal| &proposal.goals).clone();
        if let Some(names) = &self.shown_assets {
            shown.configuration.targets.test_assets.clone_from(names);
            shown.counts_only_test_assets = true;
        }
        let table =
            HitTable::count(&shown, Some(arguments.goal()), &Runner::with_assets(progress, assets));
        Ok((table, proposal))
    }

    /// Adds the project's library and configuration to the transaction, where `solved` has changed them.
    fn store(&self, solved: &ProjectGoals, transaction: &mut Transaction) -> Result<(), FileError> {
        let folder = self.project.root();
        let own_names = folder.scenario_names();
        let mut configuration = solved.configuration.clone();
        for name in
            configuration.targets.test_assets.extract_if(.., |name| !own_names.contains(name))
        {
            let cause = format!(
                "{name} is not in the project's scenario folder, so it is not kept as a test asset"
            );
            tell(Diagnostic::warning(cause));
        }

        let stored = &self.project.configuration;
        let mut losses = Vec::new();
        if *solved.library != self.library.content {
            losses.extend(self.project.save_library(&solved.library, transaction)?);
        }
        if configuration != stored.content {
            losses.extend(stored.replace_with(&configuration, transaction)?);
        }
        for loss in losses {
            tell(Diagnostic::warning(loss));
        }
        Ok(())
    }
}

fn is_a_project(path: &Path) -> bool {
    ProjectFolder::at(path).configuration_path().is_file()
}

/// A file stands for itself, a project for none of its scenarios, and any other folder for all of its own.
fn named_files(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    if is_a_project(path) {
        return Ok(Vec::new());
    }
    let files = ProjectFolder::at(path).scenario_files();
    if files.is_empty() {
        Err(FileError::new(path, "This folder has no scenarios"))
    } else {
        Ok(files)
    }
}
