//! Scales one property at a time, of all the materials together, until as much comes loose as should.

use super::{
    laws::{Proposal, round_or_keep, set_bearing},
    same_hits::keep_hits,
};
use crate::{
    document::Action,
    figures::MedianAndRange,
    material::{Material, RuleSet},
    sim::SetupError,
    study::Case,
};

/// The factors that are tried until one overshoots. Each is about the square of the one before.
const FACTORS: [f64; 4] = [1.25, 1.57, 2.48, 6.13];
/// How often the step that overshot is bisected.
const BISECTIONS: usize = 3;
/// The search ends at an error within this share of the mass above the reference's own scatter.
const NEAR_ENOUGH: f64 = 0.05;
/// A value is changed only if that lowers the error by more than this share of the mass.
const LEAST_GAIN: f64 = 0.02;
/// A larger error than this means that one side collapses, and not that its hole has another size.
const COLLAPSE_ERROR: f64 = 0.2;

/// Values for all the materials of a fit, and what came of them.
#[derive(Clone)]
pub(super) struct Attempt {
    pub values: Vec<Material>,
    /// The share of the mass that came loose on each seed.
    pub loose: Vec<f64>,
}

/// The share of the mass that should come loose: the median of the reference.
struct LooseMassTarget {
    median: f64,
}

impl LooseMassTarget {
    /// The mean deviation keeps the search from a brink at which some seeds collapse, which the
    /// median alone would hide.
    fn error(&self, loose: &[f64]) -> f64 {
        let deviations = loose.iter().map(|share| (share - self.median).abs());
        let mean_deviation = deviations.sum::<f64>() / loose.len() as f64;
        mean_deviation.max((MedianAndRange::of(loose.iter().copied()).median - self.median).abs())
    }

    /// True if too much comes loose on average.
    fn is_exceeded(&self, loose: &[f64]) -> bool {
        loose.iter().map(|share| share - self.median).sum::<f64>() / loose.len() as f64 > 0.0
    }
}

/// Picks the factors for one property: ever larger ones until one overshoots, and then bisections.
#[derive(Default)]
struct Bracket {
    /// How many of [`FACTORS`] have been tried.
    growths: usize,
    bisections: usize,
    /// The largest factor that fell short of the target.
    too_small: Option<f64>,
    /// The smallest factor that overshot the target.
    too_large: Option<f64>,
}

impl Bracket {
    fn next_factor(&mut self) -> Option<f64> {
        let Some(too_large) = self.too_large else {
            self.growths += 1;
            return FACTORS.get(self.growths - 1).copied();
        };
        if self.bisections == BISECTIONS {
            return None;
        }
        self.bisections += 1;
        Some(f64::sqrt(self.too_small.unwrap_or(1.0) * too_large))
    }
}

/// Searches from `best`, which has the values of `proposals`, for values with which `case` loses the
/// `wanted` mass. `measure` runs a set of values, and returns the loose mass on each seed.
pub(super) fn refine(
    mut best: Attempt,
    wanted: &[f64],
    case: &Case,
    proposals: &[Proposal],
    measure: impl Fn(&[Material]) -> Result<Vec<f64>, SetupError>,
) -> Result<Attempt, SetupError> {
    let target = LooseMassTarget { median: MedianAndRange::of(wanted.iter().copied()).median };
    let tolerance = target.error(wanted).min(NEAR_ENOUGH / 2.0) + NEAR_ENOUGH;

    for knob in knobs_for(case, target.error(&best.loose) > COLLAPSE_ERROR) {
        let start = best.clone();
        let starts_too_weak = target.is_exceeded(&start.loose);
        let exponent = if starts_too_weak { 1.0 } else { -1.0 };
        let mut bracket = Bracket::default();
        let mut last_tried = start.values.clone();

        while target.error(&best.loose) > tolerance
            && let Some(factor) = bracket.next_factor()
        {
            let scale = libm::pow(factor, exponent);
            let mut values = Vec::new();
            for (material, proposal) in start.values.iter().zip(proposals) {
                let mut turned = knob.turn(material, scale, case.rules(), proposal.least_bearing);
                keep_hits(&mut turned, &proposal.reference, case, proposal.least_bearing);
                values.push(turned);
            }
            // The values have run into their limits.
            if values == last_tried {
                break;
            }
            last_tried.clone_from(&values);

            let loose = measure(&values)?;
            if target.is_exceeded(&loose) == starts_too_weak {
                bracket.too_small = Some(factor);
            } else {
                bracket.too_large = Some(factor);
            }
            let error = target.error(&loose);
            if error + LEAST_GAIN < target.error(&best.loose) || error <= tolerance {
                best = Attempt { values, loose };
            }
        }
    }
    Ok(best)
}

/// A way to make a material stronger, with a factor above 1, or weaker.
#[derive(Clone, Copy)]
enum Knob {
    /// The force divider, which resists impacts.
    Divider,
    /// The minimum threshold, which resists weight, wind and the rim of a blast.
    Minimum,
    /// Health. The divider goes the other way, so that only the resistance to hits changes.
    Health,
}

/// The knobs that affect the case's forces, the most promising first.
fn knobs_for(case: &Case, is_a_collapse: bool) -> Vec<Knob> {
    let has_hits = case.actions().any(|action| action.damage().is_some());
    let has_impacts = case
        .actions()
        .any(|action| action.damage().is_none() && !matches!(action, Action::Wind(_)));

    let mut knobs = match (is_a_collapse, has_impacts) {
        (true, true) => vec![Knob::Divider, Knob::Minimum, Knob::Health],
        (true, false) => vec![Knob::Minimum, Knob::Divider, Knob::Health],
        (false, _) => vec![Knob::Health, Knob::Divider, Knob::Minimum],
    };
    knobs.retain(|knob| match knob {
        Knob::Divider => true,
        Knob::Minimum => case.rules() == RuleSet::Documented,
        Knob::Health => has_hits,
    });
    knobs
}

impl Knob {
    /// Scales the material, but never lets its bearing fall below `least_bearing`.
    fn turn(
        self,
        material: &Material,
        factor: f64,
        rules: RuleSet,
        least_bearing: f64,
    ) -> Material {
        let scaled = |value: f32, factor: f64| round_or_keep(value, f64::from(value) * factor);
        let mut turned = material.clone();
        match self {
            Self::Divider => turned.force_divider = scaled(material.force_divider, factor),
            Self::Minimum => {
                set_bearing(&mut turned, rules, material.load_capacity(rules) * factor)
            }
            Self::Health => {
                turned.health = scaled(material.health, factor);
                turned.force_divider = scaled(material.force_divider, 1.0 / factor);
                // If the cap let one hit break a bond, it still does.
                if material.max_damage_threshold >= material.health {
                    turned.max_damage_threshold = turned.max_damage_threshold.max(turned.health);
                }
            }
        }
        if turned.load_capacity(rules) < least_bearing {
            set_bearing(&mut turned, rules, least_bearing);
        }
        turned
    }
}
