//! Which scenario each run of a baseline belongs to.

use std::collections::{HashMap, HashSet};

use super::{Baseline, inputs::Inputs};
use crate::study::Case;

/// How the names of the runs that `--crashes` makes end.
const CRASH_ENDING: &str = " km/h";

impl Baseline {
    /// Whether it has runs that go by the names of their files alone, as release 0.2 stored them.
    pub fn has_runs_named_by_file(&self) -> bool {
        self.runs.iter().any(|run| !run.named_by_path)
    }

    /// Renames such runs after the paths of their scenarios, and returns the new name for each old one.
    /// `cases` are the project's scenarios in the order of their paths, each named by its path.
    ///
    /// Release 0.2 told namesakes apart by a number, which shifted whenever one was added. So a run goes
    /// to the namesake whose inputs are most like its own, and the number only settles a tie.
    pub fn rename_by_path(&mut self, cases: &[Case]) -> HashMap<String, String> {
        let mut candidates = Vec::new();
        for (index, run) in self.runs.iter().enumerate().filter(|(_, run)| !run.named_by_path) {
            let mut namesakes: HashMap<&str, usize> = HashMap::new();
            for case in cases {
                let file_name = case.name.rsplit('/').next().unwrap_or_default();
                let Some((number, ending)) = number_and_ending(&run.scenario, file_name) else {
                    continue;
                };
                let place = namesakes.entry(file_name).or_default();
                *place += 1;
                let name = format!("{}{ending}", case.name);
                let rank = match &run.inputs {
                    Some(inputs) => {
                        (Inputs::of(case).changes_since(inputs).len(), *place != number)
                    }
                    // The output of `run --json` has no inputs, and may have a path for its name already.
                    None => (usize::from(name != run.scenario), *place != number),
                };
                candidates.push((rank, index, name));
            }
        }
        candidates.sort();

        let is_settled = |run: &&super::RunRecord| run.named_by_path || run.scenario.contains('/');
        let mut taken: HashSet<String> =
            self.runs.iter().filter(is_settled).map(|run| run.scenario.clone()).collect();
        let mut renamed = HashMap::new();
        for (_, index, name) in candidates {
            let run = &mut self.runs[index];
            if !run.named_by_path && taken.insert(name.clone()) {
                renamed.insert(std::mem::replace(&mut run.scenario, name.clone()), name);
                run.named_by_path = true;
            }
        }
        renamed
    }

    /// The names of its runs that are not among `names`.
    pub fn not_among(&self, names: &[&str]) -> Vec<String> {
        let own = self.runs.iter().map(|run| &run.scenario);
        own.filter(|name| !names.contains(&name.as_str())).cloned().collect()
    }

    /// Whether the run called `name` is of none of a project's `scenarios`. The crashes of a single
    /// vehicle do not name their scenario, so they are never taken for vanished.
    pub fn has_vanished(name: &str, scenarios: &[String]) -> bool {
        let scenario = match name.strip_suffix(CRASH_ENDING) {
            // As in "van, Front, 50 km/h".
            Some(crash) => crash.rsplitn(3, ", ").nth(2),
            None => Some(name),
        };
        scenario.is_some_and(|scenario| {
            !scenarios.iter().any(|known| known == scenario || known == name)
        })
    }
}

/// Splits a name such as "wall (2), Front, 50 km/h" that begins with `file_name`.
fn number_and_ending<'a>(name: &'a str, file_name: &str) -> Option<(usize, &'a str)> {
    let rest = name.strip_prefix(file_name)?;
    let (number, ending) = match rest.strip_prefix(" (") {
        Some(numbered) => {
            let (number, ending) = numbered.split_once(')')?;
            (number.parse().ok()?, ending)
        }
        None => (1, rest),
    };
    let is_a_crash = ending.starts_with(", ") && ending.ends_with(CRASH_ENDING);
    (ending.is_empty() || is_a_crash).then_some((number, ending))
}
