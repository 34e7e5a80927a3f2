use std::path::{Path, PathBuf};

use super::{
    inputs::{Changes, Inputs, prepare},
    output::{Failure, Status, complain, print, with_progress},
    overrides::rule_set,
    project_files::{ProjectFiles, encode_output, write_together},
};
use crate::{
    formats::{Encoded, FileError, ProjectFolder, Savable, is_same_file},
    material::{Library, Reference},
    project::RuleSet,
    report::{fit_json, fit_text},
    study::Case,
    variants::{Plan, Planned, reference_of},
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
    /// Print one JSON value instead of text
    #[arg(long)]
    json: bool,
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    let (path, mut inputs) = (&arguments.scenario, Inputs::default());
    let mut case = prepare(path, &Changes::default(), &mut inputs)?;
    let project = arguments.apply.then(|| ProjectFiles::containing(path)).transpose()?;
    let own_rules = case.rules();
    case.configuration.rules = arguments.rules.unwrap_or(own_rules);
    let plan = plan_for(path, case, arguments.like.as_deref(), &mut inputs)?;
    let files =
        [inputs.files, Vec::from_iter([path].into_iter().chain(&arguments.like).cloned())].concat();
    let output = |library: &Library| {
        arguments.output.as_ref().map(|it| encode_output(library, it, &files)).transpose()
    };
    // An output that would be refused is refused before any time is spent.
    output(&plan.case.library)?;

    let planned =
        with_progress(|it| plan.run(it)).map_err(|it| FileError::new(path, it.to_string()))?;
    let mut library = Library::clone(&plan.case.library);
    planned.overwrite(&mut library, |_| true);
    let mut documents = Vec::from_iter(output(&library)?);
    let mut variants = Vec::new();
    if let Some(project) = project.filter(|_| planned.has_changes()) {
        variants = apply(&planned, path, &plan.case, &project, &mut documents)?;
        if plan.case.rules() != own_rules {
            let remark = format!(
                "The variants are for the {} rules, which the project does not use yet",
                plan.case.rules().key()
            );
            complain("warning", &FileError::new(&project.folder.configuration_path(), remark));
        }
    }
    write_together(documents)?;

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
    Ok(Status::Fine)
}

fn plan_for(
    path: &Path,
    case: Case,
    like: Option<&Path>,
    inputs: &mut Inputs,
) -> Result<Plan, FileError> {
    let folder = ProjectFolder::containing(path).unwrap_or_else(|| ProjectFolder::at("".as_ref()));
    let Some(path_of_reference) = like else {
        return Plan::new(case, Reference::Specimen, &folder);
    };
    let reference = prepare(path_of_reference, &Changes::default(), inputs)?;
    let rules = reference.rules();
    let like = if is_same_file(path_of_reference, path) {
        // Once it is made of the new variants, it can no longer stand for what it was.
        let fracture = case.scenario.family.asset.fracture();
        reference_of(&case).unwrap_or(Reference::Itself { fracture, rules })
    } else {
        Reference::Scenario { file: folder.store(path_of_reference), rules }
    };
    Ok(Plan { case, like, reference: Some(reference) })
}

/// Adds the library and the scenario to `documents`, and returns the names of the variants.
fn apply(
    planned: &Planned,
    path: &Path,
    case: &Case,
    project: &ProjectFiles,
    documents: &mut Vec<Encoded>,
) -> Result<Vec<String>, FileError> {
    let others = project.cases();
    // A scenario that cannot be read may be made of anything.
    let is_shared = |position: usize| {
        others.iter().any(|other| match other {
            Ok((file, it)) => {
                !is_same_file(file, path)
                    && it.scenario.materials_in(&it.library).contains(&position)
            }
            Err(_) => true,
        })
    };
    let (mut library, mut scenario) = (Library::clone(&case.library), case.scenario.clone());
    let names = planned.apply(&mut library, &mut scenario, is_shared);
    documents.push(project.encode(&library)?);
    if scenario != case.scenario {
        documents.push(scenario.encode(path)?);
    }
    Ok(names)
}
