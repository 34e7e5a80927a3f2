//! The ways in which the runs of an experiment differ.

use std::sync::Arc;

use super::{Case, StandardBatch};
use crate::material::{MaterialId, Property, RuleSet};

/// A setting that an experiment varies, with the values that it takes.
#[derive(Clone, Debug, PartialEq)]
pub enum ExperimentAxis {
    /// This many consecutive seeds, starting with the scenario's.
    Seeds(u32),
    /// The scenario as it is, and then with the whole asset made of each of these materials.
    Materials(Vec<MaterialId>),
    /// Every rule set.
    Rules,
    /// These limits on the stress solver's iterations.
    Iterations(Vec<u32>),
    /// Each test replaces the scenario's forces and expectations.
    StandardBatch(StandardBatch),
    /// These values of one material property.
    Property {
        /// The library positions of the materials that take the values.
        materials: Vec<usize>,
        property: Property,
        values: Vec<f32>,
    },
}

impl ExperimentAxis {
    /// One copy of `case` for each value of the axis, named after that value.
    pub(super) fn cases(&self, case: &Case) -> Vec<Case> {
        match self {
            Self::Seeds(count) => case.on_seeds(*count),
            Self::Materials(ids) => vary_material(case, ids),
            Self::Rules => vary_rules(case),
            Self::Iterations(counts) => vary_iterations(case, counts),
            Self::StandardBatch(batch) => batch.cases(case),
            Self::Property { materials, property, values } => {
                vary_property(case, materials, *property, values)
            }
        }
    }
}

fn vary_material(case: &Case, ids: &[MaterialId]) -> Vec<Case> {
    let current_name = match *case.scenario.materials_in(&case.library) {
        [only] => &case.library.materials[only].name,
        _ => "As it is",
    };

    let mut cases = vec![case.copy_named(current_name)];
    for material in ids.iter().filter_map(|&id| case.library.by_id(id)) {
        if material.name != current_name {
            let mut varied = case.copy_named(&material.name);
            varied.scenario.assign(material);
            cases.push(varied);
        }
    }
    cases
}

fn vary_rules(case: &Case) -> Vec<Case> {
    let mut cases = Vec::new();
    for rules in RuleSet::ALL {
        let mut varied = case.copy_named(format!("{} rules", rules.key()));
        varied.configuration.rules = rules;
        cases.push(varied);
    }
    cases
}

fn vary_iterations(case: &Case, counts: &[u32]) -> Vec<Case> {
    let mut cases = Vec::new();
    for &count in counts {
        let mut varied = case.copy_named(format!("{count} iterations"));
        varied.configuration.stress_solver_iterations = count;
        cases.push(varied);
    }
    cases
}

fn vary_property(
    case: &Case,
    materials: &[usize],
    property: Property,
    values: &[f32],
) -> Vec<Case> {
    let mut cases = Vec::new();
    for &value in values {
        let mut varied = case.copy_named(format!("{} {value}", property.label()));
        let library = Arc::make_mut(&mut varied.library);
        for &position in materials {
            library.materials[position].set(property, value);
        }
        cases.push(varied);
    }
    cases
}
