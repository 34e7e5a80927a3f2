//! Works out which scenario each run of a baseline belongs to.

use std::collections::{HashMap, HashSet};

use super::{Baseline, RunRecord, inputs::RecordedInputs};
use crate::study::{Case, standard_batch::BatchRunName};

/// A name that a stored run might get. Candidates sort from the best fit to the worst.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// How many of the stored inputs differ from the scenario's.
    differences: usize,
    /// True if the run's number is not the scenario's place among the files of its name.
    has_other_number: bool,
    /// The run's position in the baseline.
    run: usize,
    name: String,
}

impl Baseline {
    /// True if some runs are named after their files alone, as release 0.2 stored them.
    pub fn has_runs_named_by_file(&self) -> bool {
        self.runs.iter().any(|record| !record.named_by_path)
    }

    /// Renames such runs after the paths of their scenarios, and returns the new name for each old one.
    /// `cases` are the project's scenarios in the order of their paths, each named by its path.
    ///
    /// Release 0.2 told namesakes apart by a number, which shifted whenever one was added. So a run goes
    /// to the namesake whose inputs are most like its own, and the number only settles a tie.
    pub fn rename_by_path(&mut self, cases: &[Case]) -> HashMap<String, String> {
        let mut candidates = Vec::new();
        let mut taken = HashSet::new();
        for (position, record) in self.runs.iter().enumerate() {
            if !record.named_by_path {
                candidates.extend(candidates_for(position, record, cases));
            }
            if record.named_by_path || record.name().contains('/') {
                taken.insert(record.name().to_owned());
            }
        }
        candidates.sort();

        let mut renamed = HashMap::new();
        for Candidate { run, name, .. } in candidates {
            let record = &mut self.runs[run];
            if !record.named_by_path && taken.insert(name.clone()) {
                let old_name = std::mem::replace(&mut record.run.scenario, name.clone());
                record.named_by_path = true;
                renamed.insert(old_name, name);
            }
        }
        renamed
    }

    /// The names of the baseline's runs that are not among `names`.
    pub fn not_among(&self, names: &[&str]) -> Vec<String> {
        let own = self.runs.iter().map(RunRecord::name);
        own.filter(|name| !names.contains(name)).map(str::to_owned).collect()
    }

    /// True if the run called `name` belongs to none of a project's `scenarios`. The batch of a single
    /// vehicle does not name its scenario, so its runs never count as vanished.
    pub fn has_vanished(name: &str, scenarios: &[String]) -> bool {
        let scenario = match BatchRunName::parse(name) {
            Some(run) => run.scenario,
            None => Some(name),
        };
        let Some(scenario) = scenario else { return false };
        !scenarios.iter().any(|known| known == scenario || known == name)
    }
}

/// One candidate for each of the `cases` whose file has the name that the stored run begins with.
fn candidates_for(run: usize, record: &RunRecord, cases: &[Case]) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let mut namesakes_seen: HashMap<&str, usize> = HashMap::new();
    for case in cases {
        let file_name = case.name.rsplit('/').next().unwrap_or_default();
        let Some((number, ending)) = number_and_ending(record.name(), file_name) else { continue };
        let place = namesakes_seen.entry(file_name).or_default();
        *place += 1;

        let name = format!("{}{ending}", case.name);
        let differences = match &record.inputs {
            Some(inputs) => RecordedInputs::of(case).changes_since(inputs).len(),
            // The output of `run --json` has no inputs, and may have a path for its name already.
            None => usize::from(name != record.name()),
        };
        candidates.push(Candidate { differences, has_other_number: *place != number, run, name });
    }
    candidates
}

/// Splits a name such as "wall (2), Front, 50 km/h" into 2 and ", Front, 50 km/h". Returns `None` unless
/// the name is one that a run of the file `file_name` could have.
fn number_and_ending<'a>(name: &'a str, file_name: &str) -> Option<(usize, &'a str)> {
    let rest = name.strip_prefix(file_name)?;
    let (number, ending) = match rest.strip_prefix(" (") {
        Some(numbered) => {
            let (number, ending) = numbered.split_once(')')?;
            (number.parse().ok()?, ending)
        }
        None => (1, rest),
    };
    let is_a_crash = BatchRunName::parse(ending).is_some_and(|run| run.scenario == Some(""));
    if ending.is_empty() || is_a_crash { Some((number, ending)) } else { None }
}
