use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use serde_json::Value;

use super::{
    output::{Failure, Status, complain, print},
    overrides::Override,
};
use crate::{
    formats::{
        FileError, Opened, ProjectFolder, Samples, is_same_file, nearest_name, open_as,
        write_atomically,
    },
    material::{Library, Material},
    project::{Configuration, RuleSet, Scenario},
    report::{Outcome, counted, history_csv},
    sections::Location,
    sim::{Simulation, Source, Tick},
    study::impacts_in,
};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Scenario files, or projects whose scenarios are all run
    #[arg(required = true)]
    scenario: Vec<PathBuf>,
    /// Take the materials from this library instead of the project's
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// Make every part of this material
    #[arg(long, value_name = "NAME")]
    material: Option<String>,
    /// Override a material property (health, force_divider, min_damage_threshold,
    /// max_damage_threshold, stress_linear_factor, stress_angular_factor) or
    /// stress_solver_iterations, rules, duration, seed, or the speed of crashes in km/h
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// Print one JSON value instead of text: an object, or a list of them for several scenarios
    #[arg(long)]
    json: bool,
    /// Write the health, bonds and damage of every tick to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

/// The three inputs of a run, with the command line's changes made.
struct Inputs {
    scenario: Opened<Scenario>,
    library: Opened<Library>,
    configuration: Configuration,
}

pub(super) fn execute(arguments: &Arguments) -> Result<Status, Failure> {
    // All files are read first, so that a fault in the last does not waste the runs before it.
    let scenarios_at = |path: &PathBuf| match ProjectFolder::at(path).scenarios() {
        none if none.is_empty() => vec![path.clone()],
        scenarios => scenarios,
    };
    let runs =
        arguments.scenario.iter().flat_map(scenarios_at).map(|path| prepare(&path, arguments));
    let runs: Vec<Inputs> = runs.collect::<Result<_, _>>()?;

    let ticks = runs.iter().map(|run| u64::from(Tick::of_event(run.scenario.content.duration).0));
    let progress = ProgressBar::new(ticks.sum());
    let mut outcomes = Vec::new();
    for Inputs { scenario, library, configuration } in &runs {
        let simulation = Simulation::new(&scenario.content, &library.content, configuration)
            .map_err(|error| FileError::new(&scenario.path, error.to_string()))?;
        let name = scenario.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        outcomes.push(Outcome::of(
            name,
            &scenario.content,
            configuration.severity_bands,
            simulation,
            || progress.inc(1),
        ));
    }
    progress.finish_and_clear();

    if let Some(path) = &arguments.csv {
        write_atomically(path, &history_csv(&outcomes)?)?;
    }
    match (arguments.json, outcomes.as_slice()) {
        (true, [only]) => print(&only.to_json()),
        (true, several) => print(&several.iter().map(Outcome::to_json).collect::<Value>()),
        (false, all) => print(&all.iter().map(summary).collect::<Vec<_>>().join("\n\n")),
    }?;
    Ok(if outcomes.iter().all(Outcome::passed) { Status::Fine } else { Status::Failed })
}

fn prepare(path: &Path, arguments: &Arguments) -> Result<Inputs, FileError> {
    let mut scenario: Opened<Scenario> = open_as(path)?;
    scenario.content.load_asset();
    for remark in scenario.content.family.remarks() {
        complain("warning", &FileError::new(path, remark));
    }
    let project = match ProjectFolder::containing(path) {
        Some(folder) => Some((open_as::<Configuration>(&folder.configuration_path())?, folder)),
        None => None,
    };
    let mut library = match (&arguments.library, &project) {
        (Some(path), _) => open_as(path)?,
        (None, Some((configuration, folder))) => folder.open_library(configuration)?,
        (None, None) => {
            let note = "It is in no project, so the built-in starter library is used";
            complain("note", &FileError::new(path, note));
            Samples::library()?
        }
    };

    let inputs = [path, &library.path].into_iter().chain(project.iter().map(|(it, _)| &*it.path));
    for input in inputs {
        if let Some(csv) = arguments.csv.as_ref().filter(|csv| is_same_file(csv, input)) {
            return Err(FileError::new(csv, "The run reads this file; give --csv another one"));
        }
    }

    if let Some(name) = &arguments.material {
        scenario.content.assign(material_named(&library, name)?);
    }
    let mut configuration = project.as_ref().map(|(it, _)| it.content.clone()).unwrap_or_default();
    for change in &arguments.set {
        change
            .apply(&mut scenario.content, &mut library.content, &mut configuration)
            .map_err(|cause| FileError::new(path, cause))?;
    }

    if let Some((opened, _)) = &project {
        opened.refuse(configuration.flaws())?;
    }
    scenario.refuse(scenario.content.flaws())?;
    let mut missing = scenario.content.missing_materials(&library.content);
    missing.iter_mut().for_each(|flaw| flaw.message += "; choose one with --material");
    scenario.refuse(missing)?;
    library.doubts.iter().for_each(|doubt| complain("warning", doubt));
    check_materials_in_use(&scenario.content, &library, configuration.rules, &arguments.set)?;
    Ok(Inputs { scenario, library, configuration })
}

fn material_named<'a>(library: &'a Opened<Library>, name: &str) -> Result<&'a Material, FileError> {
    library.content.by_name(name).ok_or_else(|| {
        let names = library.content.materials.iter().map(|material| material.name.as_str());
        let remedy = match nearest_name(name, names) {
            Some(nearest) => format!("did you mean {nearest:?}?"),
            None => "`blastlab info` lists the library's materials".to_owned(),
        };
        FileError::new(&library.path, format!("There is no material {name:?}; {remedy}"))
    })
}

/// Refuses materials that cannot be simulated, and warns of the other problems of those in use.
fn check_materials_in_use(
    scenario: &Scenario,
    library: &Opened<Library>,
    rules: RuleSet,
    overrides: &[Override],
) -> Result<(), FileError> {
    let parts = &scenario.family.parts;
    let used: Vec<_> =
        parts.iter().filter_map(|it| it.material.position_in(&library.content)).collect();
    let (fatal, lesser) = (library.content.problems().into_iter())
        .filter(|problem| used.contains(&problem.index))
        .partition(|problem| rules.refuses(problem.fault));
    let is_overridden = overrides.iter().any(|change| matches!(change, Override::Property(..)));
    for problem in library.locate_problems(lesser) {
        if is_overridden {
            complain("warning", &format!("With --set: {}", problem.cause()));
        } else {
            complain("warning", &problem);
        }
    }
    match library.locate_problems(fatal).into_iter().next() {
        Some(problem) if is_overridden => {
            Err(FileError::new(problem.path(), format!("With --set: {}", problem.cause())))
        }
        first => first.map_or(Ok(()), Err),
    }
}

fn summary(outcome: &Outcome) -> String {
    let end = &outcome.end;
    let name_of = |location: Option<Location>| location.map_or("none", Location::name);
    let first = outcome.first_break().map(|time| format!(", the first at {time:.2} s"));
    let mut lines = vec![
        format!("{}: {:.2} s, {}", outcome.name, end.time, counted(outcome.chunks, "chunk")),
        format!(
            "  broken  {} of {} ({:.1} %){}",
            end.bonds_broken,
            counted(end.bonds, "bond"),
            end.percent_broken(),
            first.unwrap_or_default(),
        ),
        format!("  pieces  {}", end.pieces),
        format!("  health  {:.1} % on average", 100.0 * end.mean_health),
    ];
    for source in Source::ALL.into_iter().filter(|&source| end.damage.by(source) > 0.0) {
        lines.push(format!(
            "  damage  {:.0} from {}",
            end.damage.by(source),
            source.label().to_lowercase()
        ));
    }
    if let (Some(vehicle), Some(assessment)) = (end.vehicle, outcome.assessment()) {
        let overall = vehicle.overall_damage();
        let (severity, most) =
            (outcome.bands.severity_of(overall).name(), name_of(assessment.most_damaged()));
        lines.push(format!("  vehicle {severity} ({overall:.0}); most damaged: {most}"));
    }
    for impact in impacts_in(&outcome.history) {
        let (time, place) = (impact.first.seconds(), name_of(impact.location()));
        lines.push(format!("  impact  {time:.2} s, {:.0} km/h, {place}", impact.speed));
    }
    if end.solver.ticks_cut_short > 0 {
        let ticks = counted(end.solver.ticks_cut_short as usize, "tick");
        lines.push(format!("  solver  cut short in {ticks}; raise stress_solver_iterations"));
    }
    lines.push(format!("  hash    {:016x}", outcome.hash));
    for (expectation, finding) in &outcome.findings {
        let verdict = if finding.passed { "pass" } else { "FAIL" };
        lines.push(format!("  {verdict}    {expectation}: {}", finding.observed));
    }
    lines.join("\n")
}
