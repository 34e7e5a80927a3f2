use std::path::{Path, PathBuf};

use blastlab_core::{
    diagnostic::{Diagnostic, FileError},
    disk::{Guard, ProjectFolder, Transaction, is_same_file},
    document::RuleSet,
    material::{Library, Reference},
    project::variants::{Plan, Planned, reference_of},
    report::{fit_json, fit_text},
    study::Case,
};

use super::{
    inputs::{Changes, Inputs, Prepared},
    library_output::LibraryOutput,
    output::{Failure, Status, print, tell, with_progress},
    overrides::rule_set,
    writing::{Replace, commit, owner_by_file},
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The scenario whose materials are fitted to its asset
    scenario: PathBuf,
    /// The scenario in which they behave as they should; it runs under its project's rules [default: a plain wall or pane of each, for standing only]
    #[arg(long, value_name = "REFERENCE_SCENARIO")]
    like: Option<PathBuf>,
    /// The rule set to fit for: documented or o3de [default: the project's]
    #[arg(long, value_parser = rule_set)]
    rules: Option<RuleSet>,
    /// Write the library with the new values under the same ids and names, for `run --library`
    #[arg(short, long, value_name = "LIBRARY.ron")]
    output: Option<PathBuf>,
    /// Add variants to the project's library, and make the scenario of them
    #[arg(long)]
    apply: bool,
    #[command(flatten)]
    replace: Replace,
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let (path, mut inputs) = (&arguments.scenario, Inputs::default());
    let prepared = inputs.prepare(path, &Changes::default())?;
    if arguments.apply && prepared.project.folder.is_none() {
        let cause = "This is in no project, so there is no library to keep variants in";
        return Err(FileError::new(path, cause).into());
    }
    let mut case = prepared.case.clone();
    case.configuration.rules = arguments.rules.unwrap_or(case.rules());
    let plan =
        plan_for(path, case, arguments.like.as_deref(), &prepared.project.root(), &mut inputs)?;
    let mut guard = Guard::new(
        &inputs.files,
        owner_by_file("fit", &prepared.library.path),
        arguments.replace.permission(),
    );
    let output = match &arguments.output {
        Some(file) => Some(LibraryOutput::reserve(file, &prepared.library, &mut guard)?),
        None => None,
    };

    let planned =
        with_progress(|it| plan.run(it)).map_err(|it| FileError::new(path, it.to_string()))?;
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
    } else if arguments.apply && planned.has_changes() {
        variants = apply(&planned, &prepared, &mut transaction)?;
        if plan.case.rules() != prepared.case.rules() {
            let remark = format!(
                "The variants are for the {} rules, which the project does not use yet",
                plan.case.rules().key()
            );
            tell(Diagnostic::warning(FileError::new(&prepared.project.configuration.path, remark)));
        }
    }
    commit(transaction)?;

    if arguments.json {
        let mut json = fit_json(&planned.fitted);
        (json["scenario"], json["rules"]) =
            (plan.case.name.as_str().into(), plan.case.rules().key().into());
        json["variants"] = variants.into();
        print(&json)?;
    } else {
        let written = arguments.output.iter().map(|it| format!("Wrote {}", it.display()));
        let applied = (!variants.is_empty())
            .then(|| format!("{} is now made of {}", plan.case.name, variants.join(", ")));
        let blocks = std::iter::once(fit_text(&planned.fitted)).chain(written).chain(applied);
        print(&Vec::from_iter(blocks).join("\n\n"))?;
    }
    Ok(if planned.fitted.is_matched() { Status::Fine } else { Status::Failed })
}

fn plan_for(
    path: &Path,
    case: Case,
    like: Option<&Path>,
    folder: &ProjectFolder,
    inputs: &mut Inputs,
) -> Result<Plan, FileError> {
    let Some(path_of_reference) = like else {
        return Plan::new(case, Reference::Specimen, folder);
    };
    let reference = inputs.prepare(path_of_reference, &Changes::default())?.case;
    let rules = reference.rules();
    let like = if is_same_file(path_of_reference, path) {
        // Once it is made of the new variants, it can no longer stand for what it was.
        let fracture = case.scenario.family.asset.fracture();
        reference_of(&case).unwrap_or(Reference::Itself { fracture, rules })
    } else {
        Reference::Scenario { file: folder.store(path_of_reference), rules }
    };
    Ok(Plan::with_reference(case, like, Some(reference), folder))
}

/// Adds the library and the scenario to the transaction, and returns the names of the variants.
fn apply(
    planned: &Planned,
    Prepared { project, scenario: opened, library, .. }: &Prepared,
    transaction: &mut Transaction,
) -> Result<Vec<String>, FileError> {
    let is_shared = project.root().shared_materials(&library.content, Some(&opened.path));
    let (mut library, mut scenario) = (library.content.clone(), opened.content.clone());
    let names = planned.apply(&mut library, &mut scenario, is_shared);
    for loss in project.save_library(&library, transaction)? {
        tell(Diagnostic::warning(loss));
    }
    if scenario == opened.content {
        // The values are for the asset as it was read.
        transaction.expect(&opened.path, opened.fingerprint);
    } else {
        opened.replace_with(&scenario, transaction)?;
    }
    Ok(names)
}
