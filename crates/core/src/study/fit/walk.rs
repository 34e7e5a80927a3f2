//! Turns one value at a time, of all the materials together, until as much comes loose as should.

use super::laws::{Proposal, set_bearing, tidied};
use crate::{
    document::Action,
    figures::Spread,
    material::{Material, RuleSet},
    sim::SetupError,
    study::Case,
};

/// The factors that are tried, each as far again from 1 as the one before.
const FACTORS: [f64; 4] = [1.25, 1.57, 2.48, 6.13];
/// How often the step across the wanted outcome is halved.
const HALVINGS: usize = 3;
/// Shares of the mass. An error no further above the reference's own scatter ends the search.
const NEAR_ENOUGH: f64 = 0.05;
/// A value is changed only for a gain of more than this.
const WORTH_IT: f64 = 0.02;
/// A larger error than this is a collapse on one side, and not a hole of another size.
const COLLAPSE: f64 = 0.2;

/// A factor above 1 makes the material stronger.
#[derive(Clone, Copy)]
enum Knob {
    /// Against impacts.
    Divider,
    /// Against weight, wind and the rim of a blast.
    Minimum,
    /// Against hits alone, as the divider goes the other way.
    Health,
}

#[derive(Clone)]
struct Attempt {
    values: Vec<Material>,
    /// By seed.
    loose: Vec<f64>,
}

/// Returns the best values that it found, and what comes loose with them. `loose` is that of the
/// proposals, and `measure` gives it for other values.
pub(super) fn towards(
    wanted: &[f64],
    case: &Case,
    proposals: &[Proposal],
    loose: Vec<f64>,
    measure: impl Fn(&[Material]) -> Result<Vec<f64>, SetupError>,
) -> Result<(Vec<Material>, Vec<f64>), SetupError> {
    let aim = Spread::of(wanted.iter().copied()).median;
    let mean = |loose: &[f64], of: fn(f64) -> f64| {
        loose.iter().map(|it| of(it - aim)).sum::<f64>() / loose.len() as f64
    };
    // The mean keeps it from a brink at which some seeds collapse, and which the median hides.
    let error = |loose: &[f64]| {
        mean(loose, f64::abs).max((Spread::of(loose.iter().copied()).median - aim).abs())
    };
    let is_too_weak = |loose: &[f64]| mean(loose, |it| it) > 0.0;
    let enough = error(wanted).min(NEAR_ENOUGH / 2.0) + NEAR_ENOUGH;

    let mut best =
        Attempt { values: proposals.iter().map(|it| it.values.clone()).collect(), loose };
    for knob in knobs(case, error(&best.loose) > COLLAPSE) {
        let start = best.clone();
        let sign = if is_too_weak(&start.loose) { 1.0 } else { -1.0 };
        let (mut short, mut past, mut latest) = (1.0, None, start.values.clone());
        let (mut factors, mut halvings) = (FACTORS.into_iter(), 0..HALVINGS);
        while error(&best.loose) > enough
            && let Some(factor) = match past {
                None => factors.next(),
                Some(past) => halvings.next().map(|_| f64::sqrt(short * past)),
            }
        {
            let turn = |(it, proposal): (&Material, &Proposal)| {
                knob.turn(it, libm::pow(factor, sign), case.rules(), proposal.floor)
            };
            let values = Vec::from_iter(start.values.iter().zip(proposals).map(turn));
            if std::mem::replace(&mut latest, values.clone()) == values {
                break;
            }
            let loose = measure(&values)?;
            if is_too_weak(&loose) == is_too_weak(&start.loose) {
                short = factor;
            } else {
                past = Some(factor);
            }
            if error(&loose) + WORTH_IT < error(&best.loose) || error(&loose) <= enough {
                best = Attempt { values, loose };
            }
        }
    }
    Ok((best.values, best.loose))
}

/// Those that bear on the case's forces, the likeliest first.
fn knobs(case: &Case, is_a_collapse: bool) -> Vec<Knob> {
    let has = |is_it: fn(&Action) -> bool| case.actions().any(|it| is_it(&it));
    let has_hits = has(|it| it.damage().is_some());
    let has_impacts = has(|it| it.damage().is_none() && !matches!(it, Action::Wind(_)));
    let order = match (is_a_collapse, has_impacts) {
        (true, true) => [Knob::Divider, Knob::Minimum, Knob::Health],
        (true, false) => [Knob::Minimum, Knob::Divider, Knob::Health],
        (false, _) => [Knob::Health, Knob::Divider, Knob::Minimum],
    };
    let bears = |knob: &Knob| match knob {
        Knob::Divider => true,
        Knob::Minimum => case.rules() == RuleSet::Documented,
        Knob::Health => has_hits,
    };
    order.into_iter().filter(bears).collect()
}

impl Knob {
    /// It stops at the `floor` of the material's bearing.
    fn turn(self, material: &Material, factor: f64, rules: RuleSet, floor: f64) -> Material {
        let times = |value: f32, factor: f64| tidied(value, f64::from(value) * factor);
        let mut turned = material.clone();
        match self {
            Self::Divider => turned.force_divider = times(material.force_divider, factor),
            Self::Minimum => set_bearing(&mut turned, rules, material.bearing(rules) * factor),
            Self::Health => {
                turned.health = times(material.health, factor);
                turned.force_divider = times(material.force_divider, 1.0 / factor);
                // What one hit could break, one hit still can.
                if material.max_damage_threshold >= material.health {
                    turned.max_damage_threshold = turned.max_damage_threshold.max(turned.health);
                }
            }
        }
        if turned.bearing(rules) < floor {
            set_bearing(&mut turned, rules, floor);
        }
        turned
    }
}
