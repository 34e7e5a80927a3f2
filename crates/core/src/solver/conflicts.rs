//! Explains why one of a material's targets cannot be met.

use std::fmt;

use super::{
    doses::ungated_loss,
    model::{LoadLimits, WeaponModel, best_values},
};
use crate::{
    document::{HitRange, Hits},
    figures::compact,
    material::Material,
};

/// A weapon that deals vector damage and has a target.
#[derive(Clone, Copy)]
pub(super) struct TargetedWeapon<'a> {
    pub name: &'a str,
    pub model: &'a WeaponModel,
    pub target: HitRange,
}

impl TargetedWeapon<'_> {
    /// The health that one hit takes from the last bond at the worst spot, if no threshold is in the way.
    fn least_damage(&self) -> f64 {
        ungated_loss(&self.model.doses.weakest)
    }

    fn most_damage(&self) -> f64 {
        ungated_loss(&self.model.doses.strongest)
    }
}

impl fmt::Display for TargetedWeapon<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.name, self.target)
    }
}

/// The smallest reason why `missed` cannot be met: by itself, beside one of the targets that are `met`,
/// or beside all of them. `counted` is what it takes with the values of `material`.
pub(super) fn explain_miss(
    missed: TargetedWeapon<'_>,
    counted: HitRange,
    met: &[TargetedWeapon<'_>],
    (material, limits): (&Material, &LoadLimits),
) -> String {
    let can_be_met = |weapons: &[TargetedWeapon<'_>]| {
        let models = Vec::from_iter(weapons.iter().map(|weapon| weapon.model.clone()));
        let best = best_values(material, &models, limits);
        models.iter().all(|model| model.meets_target(&best))
    };
    if !can_be_met(&[missed]) {
        return explain_single(&missed, counted, (material, limits));
    }
    if let Some(other) = met.iter().find(|&&other| !can_be_met(&[missed, other])) {
        return if missed.most_damage() < other.most_damage() {
            explain_pair(&missed, other)
        } else {
            explain_pair(other, &missed)
        };
    }
    if can_be_met(&[met, &[missed]].concat()) {
        return format!(
            "{missed} would suit the bonds that are hit, but the spots and the asset's weight change the \
             count; give a wider range"
        );
    }
    // Each target that `missed` can do without is dropped, which leaves the few that it clashes with.
    let mut clashing = met.to_vec();
    for index in (0..clashing.len()).rev() {
        let dropped = clashing.remove(index);
        if can_be_met(&[&clashing[..], &[missed]].concat()) {
            clashing.insert(index, dropped);
        }
    }
    let names = Vec::from_iter(clashing.iter().map(ToString::to_string)).join(" and ");
    format!(
        "{missed} cannot hold together with {names}: no Health and maximum threshold suit them all"
    )
}

fn explain_single(
    weapon: &TargetedWeapon<'_>,
    counted: HitRange,
    (material, limits): (&Material, &LoadLimits),
) -> String {
    if weapon.least_damage() == 0.0 {
        return format!(
            "{weapon} does not reach all the bonds of a chunk at every spot, whatever the material; make it \
             a bullet, or give it a larger radius, or the asset more chunks"
        );
    }
    if weapon.model.doses.weakest.iter().all(|dose| dose.amount <= 1.02 * limits.required) {
        let remedy = match material.variant {
            Some(_) => "give this variant a target of its own, such as never",
            None => "give that asset a material of its own",
        };
        return format!(
            "{weapon} deals {}, but the material must ignore all up to {} to carry the weight of {}; \
             {remedy}",
            compact(weapon.least_damage()),
            compact(limits.required),
            limits.scenario
        );
    }
    if counted.fewest == counted.most {
        return format!(
            "{weapon} takes {counted}, and no values were found that meet it and keep the other targets"
        );
    }
    format!(
        "{weapon} takes {counted} by the spot, and no values bring every spot into the target; give a wider range"
    )
}

fn explain_pair(weaker: &TargetedWeapon<'_>, harder: &TargetedWeapon<'_>) -> String {
    let ratio = harder.least_damage() / weaker.most_damage();
    let is_ignored = |weapon: &TargetedWeapon<'_>| weapon.target.fewest == Hits::Never;
    let is_even = |weapon: &TargetedWeapon<'_>| weapon.least_damage() == weapon.most_damage();
    let harder_hits = harder.target.most.as_number();

    let cause = if is_ignored(weaker) || is_ignored(harder) {
        let (ignored, felt) = if is_ignored(harder) { (harder, weaker) } else { (weaker, harder) };
        let place = if is_ignored(harder) { "" } else { " at its worst spots" };
        format!(
            "a minimum threshold that shuts out {} shuts out {} too{place}",
            ignored.name, felt.name
        )
    } else if weaker.target.most < harder.target.fewest {
        format!("{} hits harder, so it cannot take more hits", harder.name)
    } else if ratio >= 1.0 && weaker.target.fewest.as_number() > harder_hits * ratio {
        format!(
            "{harder} deals only {ratio} times as much to the last bond, so {weaker} takes at most {most} hits \
             if {harder} takes {harder_hits}",
            harder = harder.name,
            weaker = weaker.name,
            ratio = compact(ratio),
            most = (harder_hits * ratio).ceil()
        )
    } else if let Some(uneven) = [weaker, harder].into_iter().find(|weapon| !is_even(weapon)) {
        format!(
            "{} deals from {} to {} by the spot; give it a wider range",
            uneven.name,
            compact(uneven.least_damage()),
            compact(uneven.most_damage())
        )
    } else {
        "no maximum threshold at or above the minimum evens out what the two deal".to_owned()
    };
    format!("{weaker} and {harder} contradict each other: {cause}")
}
