//! The ways in which the runs of an experiment differ.

use std::sync::Arc;

use super::Case;
use crate::{
    document::{Action, Crash, CrashKind, Force, RuleSet},
    material::{MaterialId, Property},
};

/// Seconds: when each crash happens, and when its run ends.
const CRASH_TIMES: [f64; 2] = [0.5, 2.5];

#[derive(Clone, Debug, PartialEq)]
pub struct Crashes {
    pub kinds: Vec<CrashKind>,
    /// km/h; 0 is passed over.
    pub speeds: Vec<f64>,
    /// Whether each run is as long as the scenario, and not just long enough.
    pub keep_duration: bool,
}

impl Default for Crashes {
    fn default() -> Self {
        use CrashKind::{Front, FrontLeft, Rear, Roof, SideLeft};
        let kinds = vec![Front, FrontLeft, SideLeft, Rear, Roof];
        Self { kinds, speeds: vec![15.0, 50.0, 80.0], keep_duration: false }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExperimentAxis {
    /// So many, from the scenario's own on.
    Seeds(u32),
    /// What the asset is made of, and then each of these.
    Materials(Vec<MaterialId>),
    Rules,
    Iterations(Vec<u32>),
    /// Each takes the place of the scenario's forces and expectations.
    Crashes(Crashes),
    /// `materials` are positions in the library.
    Property {
        materials: Vec<usize>,
        property: Property,
        values: Vec<f32>,
    },
}

impl ExperimentAxis {
    /// The case at each of its values, named after the value.
    pub(super) fn cases(&self, case: &Case) -> Vec<Case> {
        let vary = |name: String, change: &dyn Fn(&mut Case)| {
            let mut case = Case { name, ..case.clone() };
            change(&mut case);
            case
        };
        match self {
            // Its file has only the one fracture.
            Self::Seeds(_) if case.scenario.family.asset.is_authored() => {
                vec![vary("The asset's only fracture".to_owned(), &|_| ())]
            }
            Self::Seeds(count) => {
                let own = case.scenario.with_own_fracture();
                let seeded = |seed: u64| {
                    vary(format!("Seed {seed}"), &|it| {
                        (it.scenario, it.scenario.seed) = (own.clone(), seed)
                    })
                };
                (0..*count).map(|step| seeded(own.seed.wrapping_add(step.into()))).collect()
            }
            Self::Materials(ids) => {
                let own = match *case.scenario.materials_in(&case.library) {
                    [only] => &case.library.materials[only].name,
                    _ => "As it is",
                };
                let others =
                    ids.iter().filter_map(|&id| case.library.by_id(id)).filter(|it| it.name != own);
                let others =
                    others.map(|it| vary(it.name.clone(), &|case| case.scenario.assign(it)));
                std::iter::once(vary(own.to_owned(), &|_| ())).chain(others).collect()
            }
            Self::Rules => {
                let under = |rules: RuleSet| {
                    vary(format!("{} rules", rules.key()), &|it| it.configuration.rules = rules)
                };
                RuleSet::ALL.map(under).into()
            }
            Self::Iterations(counts) => {
                let with = |&count: &u32| {
                    vary(format!("{count} iterations"), &|it| {
                        it.configuration.stress_solver_iterations = count
                    })
                };
                counts.iter().map(with).collect()
            }
            Self::Crashes(Crashes { kinds, speeds, keep_duration }) => {
                let crashed = |(kind, speed): (CrashKind, f64)| {
                    vary(format!("{}, {speed} km/h", kind.label()), &|Case { scenario, .. }| {
                        let crash = Action::Crash(Crash { speed, ..Crash::of_kind(kind) });
                        scenario.forces = vec![Force::new(CRASH_TIMES[0], crash)];
                        (scenario.expectations, scenario.description) = Default::default();
                        if !keep_duration {
                            scenario.duration = CRASH_TIMES[1];
                        }
                    })
                };
                let speeds = speeds.iter().filter(|&&speed| speed != 0.0);
                kinds
                    .iter()
                    .flat_map(|&kind| speeds.clone().map(move |&speed| (kind, speed)))
                    .map(crashed)
                    .collect()
            }
            Self::Property { materials, property, values } => {
                let with = |&value: &f32| {
                    vary(format!("{} {value}", property.label()), &|case| {
                        let library = Arc::make_mut(&mut case.library);
                        materials
                            .iter()
                            .for_each(|&it| library.materials[it].set(*property, value));
                    })
                };
                values.iter().map(with).collect()
            }
        }
    }
}
