//! `blastlab fit`: makes a scenario's materials behave on its asset as they do on a reference.

use std::path::PathBuf;

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{Transaction, is_same_file},
    material::{Library, Reference, RuleSet},
    project::{
        OutputGuard,
        variants::{FitPlan, reference_of},
    },
    report::{fit_text, json::FitJson, review_paragraphs},
    sim::{AssetCache, SetupError},
    solver::{Proposal, Solver},
};

use super::{
    goals::goals_around,
    library_output::LibraryOutput,
    loader::{CaseChanges, CaseLoader, LoadedCase},
    output::{CommandError, ExitStatus, print, print_json, tell, with_progress},
    overrides::parse_rule_set,
    writing::{ReplaceFlag, commit, owner_by_file},
};

pub(super) const NO_PROJECT_FOR_VARIANTS: &str =
    "This is in no project, so there is no library to keep variants in";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The scenario whose materials are fitted to its asset
    scenario: PathBuf,
    /// The scenario in which they behave as they should; it runs under its project's rules [default: a
    /// plain wall or pane of each, for standing only]
    #[arg(long, value_name = "REFERENCE_SCENARIO")]
    like: Option<PathBuf>,
    /// The rule set to fit for: documented or o3de [default: the project's]
    #[arg(long, value_parser = parse_rule_set)]
    rules: Option<RuleSet>,
    /// Write the library with the new values under the same ids and names, for `run --library`
    #[arg(short, long, value_name = "LIBRARY.ron")]
    output: Option<PathBuf>,
    /// Add variants to the project's library, and make the scenario of them
    #[arg(long)]
    apply: bool,
    #[command(flatten)]
    replace: ReplaceFlag,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(arguments: &Arguments) -> Result<ExitStatus, CommandError> {
    let path = &arguments.scenario;
    let mut loader = CaseLoader::default();
    let loaded = loader.load(path, &CaseChanges::default())?;
    if arguments.apply && loaded.project.folder.is_none() {
        return Err(FileError::new(path, NO_PROJECT_FOR_VARIANTS).into());
    }
    let plan = plan_for(arguments, &loaded, &mut loader)?;
    let owner = owner_by_file("fit", &loaded.library.path);
    let mut guard = OutputGuard::new(&loader.files, owner, arguments.replace.permission());
    let output = LibraryOutput::reserve(arguments.output.as_deref(), &loaded.library, &mut guard)?;

    let goals = goals_around(&loaded, &plan.case);
    let is_shared = loaded.project.root().shared_materials(&loaded.library.content, Some(path));
    let (planned, proposal) = with_progress(|progress| -> Result<_, SetupError> {
        let mut solver = Solver::new(&goals, AssetCache::default(), progress);
        Ok((solver.fit(0, &plan, is_shared)?, solver.finish()?))
    })
    .map_err(|error| FileError::new(path, error.to_string()))?;

    let mut transaction = Transaction::default();
    if let Some(output) = output {
        let mut library = Library::clone(&plan.case.library);
        planned.overwrite(&mut library, |_| true);
        output.put(&library, &guard, &mut transaction)?;
    }
    let mut variants = Vec::new();
    if arguments.apply && !planned.fitted.stands() {
        let cause = "The asset would fall with these values, so they are not applied";
        tell(Diagnostic::error(FileError::new(path, cause)));
    } else if arguments.apply && !proposal.changes.is_empty() {
        apply(&proposal, &loaded, &mut transaction)?;
        variants.extend(proposal.changes.iter().map(|change| change.new.name.clone()));
        if plan.case.rules() != loaded.case.rules() {
            let remark = format!(
                "The variants are for the {} rules, which the project does not use yet",
                plan.case.rules().key()
            );
            tell(Diagnostic::warning(FileError::new(&loaded.project.configuration.path, remark)));
        }
    }
    commit(transaction)?;

    if arguments.json {
        print_json(&FitJson::of(&plan.case, &planned.fitted, &variants, &proposal.review))?;
    } else {
        let mut paragraphs = vec![fit_text(&planned.fitted)];
        paragraphs.extend(review_paragraphs(&proposal.review));
        if let Some(output) = &arguments.output {
            paragraphs.push(format!("Wrote {}", output.display()));
        }
        if !variants.is_empty() {
            paragraphs.push(format!("{} is now made of {}", plan.case.name, variants.join(", ")));
        }
        print(&paragraphs.join("\n\n"))?;
    }
    let has_broken_the_project = !variants.is_empty() && !proposal.review.broken.is_empty();
    Ok(ExitStatus::of_check(proposal.is_matched && !has_broken_the_project))
}

fn plan_for(
    arguments: &Arguments,
    loaded: &LoadedCase,
    loader: &mut CaseLoader,
) -> Result<FitPlan, FileError> {
    let folder = loaded.project.root();
    let mut case = loaded.case.clone();
    if let Some(rules) = arguments.rules {
        case.configuration.rules = rules;
    }
    let Some(reference_path) = &arguments.like else {
        return FitPlan::new(case, Reference::Specimen, &folder);
    };

    let reference = loader.load(reference_path, &CaseChanges::default())?.case;
    let rules = reference.rules();
    let like = if is_same_file(reference_path, &arguments.scenario) {
        // Once the scenario is made of the new variants, its file no longer shows what it was like.
        let fracture = case.scenario.family().asset.fracture();
        reference_of(&case).unwrap_or(Reference::Itself { fracture, rules })
    } else {
        Reference::Scenario { file: folder.store(reference_path), rules }
    };
    Ok(FitPlan::with_reference(case, like, Some(reference), &folder))
}

/// Adds the library and the scenario to the transaction.
fn apply(
    proposal: &Proposal,
    loaded: &LoadedCase,
    transaction: &mut Transaction,
) -> Result<(), FileError> {
    let opened = &loaded.scenario;
    let scenario = &proposal.goals.scenarios[0].scenario;
    for loss in loaded.project.save_library(&proposal.goals.library, transaction)? {
        tell(Diagnostic::warning(loss));
    }
    if *scenario == opened.content {
        // The values are for the asset as it was read, so the file must not have changed meanwhile.
        transaction.expect(&opened.path, opened.fingerprint);
    } else {
        opened.replace_with(scenario, transaction)?;
    }
    Ok(())
}
