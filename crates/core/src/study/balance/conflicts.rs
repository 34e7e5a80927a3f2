//! Explains which of a material's targets cannot be met together, and why.

use std::fmt;

use super::{
    BalanceRow, Hits,
    model::{self, WeaponModel},
};
use crate::{document::Weapon, figures::compact};

/// A weapon that deals vector damage and has a target.
#[derive(Clone, Copy)]
struct TargetedWeapon<'a> {
    name: &'a str,
    model: WeaponModel,
    target: Hits,
}

impl TargetedWeapon<'_> {
    /// The health that one hit takes from the last bond if no threshold is in the way.
    fn ungated_damage(&self) -> f64 {
        self.model.amount * self.model.multiplier
    }
}

impl fmt::Display for TargetedWeapon<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.name, self.target)
    }
}

/// A sentence for each reason why `row`, the best that the solver found, still misses a target.
///
/// `models` has one entry per weapon, which is `None` for a projectile. `lowest_minimum` is the
/// lowest minimum threshold with which the asset stands.
pub(super) fn explain_conflicts(
    row: &BalanceRow,
    weapons: &[Weapon],
    models: &[Option<WeaponModel>],
    lowest_minimum: f64,
) -> Vec<String> {
    let mut sentences = Vec::new();

    if row.misses().any(|(weapon, _)| models[weapon].is_some()) {
        let mut targeted = Vec::new();
        for (weapon, &model) in weapons.iter().zip(models) {
            if let Some(model) = model
                && let Some(target) = model.target
            {
                targeted.push(TargetedWeapon { name: &weapon.name, model, target });
            }
        }
        let can_be_met = |subset: &[TargetedWeapon<'_>]| {
            let models = Vec::from_iter(subset.iter().map(|weapon| weapon.model));
            model::best_values(&row.material, &models, lowest_minimum).error == 0.0
        };
        sentences = smallest_conflicts(targeted, can_be_met, lowest_minimum);
    }

    for (weapon, target) in row.misses().filter(|&(weapon, _)| models[weapon].is_none()) {
        sentences.push(format!(
            "{} ({target}) is a projectile. Impacts wear nothing down, so it frees a piece almost at once or \
             never, and no divider that suits the other targets gives this",
            weapons[weapon].name
        ));
    }
    sentences
}

/// Explains the smallest sets of targets that cannot be met: single targets, then pairs, and
/// failing those, all of them together.
fn smallest_conflicts(
    weapons: Vec<TargetedWeapon<'_>>,
    can_be_met: impl Fn(&[TargetedWeapon<'_>]) -> bool,
    lowest_minimum: f64,
) -> Vec<String> {
    let (mut feasible, impossible): (Vec<_>, Vec<_>) =
        weapons.into_iter().partition(|&weapon| can_be_met(&[weapon]));
    let mut sentences =
        Vec::from_iter(impossible.iter().map(|weapon| explain_single(weapon, lowest_minimum)));

    feasible.sort_by(|a, b| a.ungated_damage().total_cmp(&b.ungated_damage()));
    for (index, &weaker) in feasible.iter().enumerate() {
        for &harder in &feasible[index + 1..] {
            if !can_be_met(&[weaker, harder]) {
                sentences.push(explain_pair(&weaker, &harder));
            }
        }
    }

    if sentences.is_empty() {
        let names = Vec::from_iter(feasible.iter().map(ToString::to_string)).join(", ");
        sentences.push(if can_be_met(&feasible) {
            format!(
                "{names} would suit the bonds that are hit, but the asset's weight or its flying pieces \
                 change the count"
            )
        } else {
            format!(
                "{names} cannot all hold: the maximum threshold gives every weapon that it caps the same \
                 damage, and leaves the others in the ratio of theirs"
            )
        });
    }
    sentences
}

fn explain_single(weapon: &TargetedWeapon<'_>, lowest_minimum: f64) -> String {
    if weapon.ungated_damage() == 0.0 {
        return format!(
            "{weapon} does not reach all the bonds that would have to break, whatever the material; give it \
             a larger radius, or the asset more chunks"
        );
    }
    format!(
        "{weapon} deals {} to the last bond, but the material must ignore all up to {} to carry the asset's weight",
        compact(weapon.model.amount),
        compact(lowest_minimum)
    )
}

fn explain_pair(weaker: &TargetedWeapon<'_>, harder: &TargetedWeapon<'_>) -> String {
    let ratio = harder.ungated_damage() / weaker.ungated_damage();
    let cause = match (weaker.target.as_number(), harder.target.as_number()) {
        (Some(_), None) | (None, Some(_)) => {
            let (ignored, felt) =
                if harder.target == Hits::Never { (harder, weaker) } else { (weaker, harder) };
            format!(
                "a minimum threshold that shuts out {} shuts out {} too",
                ignored.name, felt.name
            )
        }
        (Some(weaker_hits), Some(harder_hits)) if weaker_hits > harder_hits * ratio => format!(
            "{harder} deals only {ratio} times as much to the last bond, so {weaker} takes at most {most} hits \
             if {harder} takes {harder_hits}",
            harder = harder.name,
            weaker = weaker.name,
            ratio = compact(ratio),
            most = (harder_hits * ratio).ceil()
        ),
        (Some(weaker_hits), Some(harder_hits)) if weaker_hits < harder_hits => {
            format!("{} hits harder, so it cannot take more hits", harder.name)
        }
        _ => "no maximum threshold at or above the minimum evens out what the two deal".to_owned(),
    };
    format!("{weaker} and {harder} contradict each other: {cause}")
}
