//! The ranges and labels of a debris budget's three limits.

use blastlab_runtime::DebrisBudget;

use super::{Flaw, Parameter, parameter::LONGEST_RUN};

pub const MOST_MOVING: Parameter = Parameter {
    key: "most_moving",
    label: "Most moving",
    unit: "pieces",
    range: 1.0..=100_000.0,
    step: 0.5,
    help: "When more pieces than this move at once, the smallest fade.",
};
pub const SMALLEST: Parameter = Parameter {
    key: "smallest",
    label: "Fade below",
    unit: "m",
    range: 0.001..=100.0,
    step: 0.002,
    help: "A piece with less volume than a cube of this side fades as it comes loose.",
};
pub const LIFETIME: Parameter = Parameter {
    key: "lifetime",
    label: "Fade after",
    unit: "s",
    range: 0.01..=LONGEST_RUN,
    step: 0.02,
    help: "A piece fades this long after it came loose.",
};

/// The limits that are set, each with its value.
fn limits_of(budget: &DebrisBudget) -> Vec<(Parameter, f64)> {
    let mut limits = Vec::new();
    if let Some(most_moving) = budget.most_moving {
        limits.push((MOST_MOVING, f64::from(most_moving)));
    }
    if let Some(smallest) = budget.smallest {
        limits.push((SMALLEST, smallest));
    }
    if let Some(lifetime) = budget.lifetime {
        limits.push((LIFETIME, lifetime));
    }
    limits
}

pub(super) fn flaws(budget: &DebrisBudget) -> Vec<Flaw> {
    limits_of(budget)
        .into_iter()
        .filter_map(|(parameter, value)| parameter.check_number(value))
        .collect()
}

/// The budget in words, as in "most moving 50 pieces, fade after 4 s".
pub fn describe(budget: &DebrisBudget) -> String {
    if budget.is_off() {
        return "off".to_owned();
    }
    let describe_limit = |(parameter, value): (Parameter, f64)| {
        format!("{} {value} {}", parameter.label.to_lowercase(), parameter.unit)
    };
    limits_of(budget).into_iter().map(describe_limit).collect::<Vec<_>>().join(", ")
}
