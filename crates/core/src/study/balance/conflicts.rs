//! Says which of a material's targets cannot be met together, and why.

use super::{
    BalanceRow, Hits,
    model::{self, Strike},
};
use crate::{document::Weapon, figures::compact};

/// A weapon that deals vector damage and has a target.
#[derive(Clone, Copy)]
struct Aim<'a> {
    name: &'a str,
    strike: Strike,
    target: Hits,
}

impl Aim<'_> {
    /// The health that it takes if no threshold is in the way.
    fn force(&self) -> f64 {
        self.strike.amount * self.strike.effect
    }
}

impl std::fmt::Display for Aim<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} ({})", self.name, self.target)
    }
}

/// `row` is the nearest that was found. `strikes` are by weapon, and `floor` is the least minimum.
pub(super) fn of(
    row: &BalanceRow,
    weapons: &[Weapon],
    strikes: &[Option<Strike>],
    floor: f64,
) -> Vec<String> {
    let (of_hits, of_projectiles): (Vec<_>, Vec<_>) =
        row.misses().partition(|&(weapon, _)| strikes[weapon].is_some());
    let mut found = Vec::new();
    if !of_hits.is_empty() {
        let aims = weapons.iter().zip(strikes).filter_map(|(weapon, &strike)| {
            Some(Aim { name: &weapon.name, strike: strike?, target: strike?.target? })
        });
        found = among(
            Vec::from_iter(aims),
            |aims| {
                model::nearest(
                    &row.material,
                    &Vec::from_iter(aims.iter().map(|it| it.strike)),
                    floor,
                )
                .1 == 0.0
            },
            floor,
        );
    }
    found.extend(of_projectiles.into_iter().map(|(weapon, target)| {
        format!(
            "{} ({target}) is a projectile. Impacts wear nothing down, so it frees a piece almost at once or never, and no divider that suits the other targets gives this",
            weapons[weapon].name
        )
    }));
    found
}

/// The smallest sets that cannot be met: single targets, then pairs, and else all of them.
fn among(aims: Vec<Aim<'_>>, can_be_met: impl Fn(&[Aim<'_>]) -> bool, floor: f64) -> Vec<String> {
    let (mut aims, hopeless): (Vec<_>, Vec<_>) =
        aims.into_iter().partition(|&it| can_be_met(&[it]));
    let mut found = Vec::from_iter(hopeless.iter().map(|it| alone(it, floor)));
    aims.sort_by(|a, b| a.force().total_cmp(&b.force()));
    for (index, &weaker) in aims.iter().enumerate() {
        let clashing = aims[index + 1..].iter().filter(|&&harder| !can_be_met(&[weaker, harder]));
        found.extend(clashing.map(|harder| together(&weaker, harder)));
    }
    if found.is_empty() {
        let names = Vec::from_iter(aims.iter().map(Aim::to_string)).join(", ");
        found.push(match can_be_met(&aims) {
            true => format!("{names} would suit the bonds that are hit, but the asset's weight or its flying pieces change the count"),
            false => format!("{names} cannot all hold: the maximum threshold gives every weapon that it caps the same damage, and leaves the others in the ratio of theirs"),
        });
    }
    found
}

fn alone(aim: &Aim<'_>, floor: f64) -> String {
    if aim.force() == 0.0 {
        format!(
            "{aim} does not reach all the bonds that would have to break, whatever the material; give it a larger radius, or the asset more chunks"
        )
    } else {
        let [amount, floor] = [aim.strike.amount, floor].map(compact);
        format!(
            "{aim} deals {amount} to the last bond, but the material must ignore all up to {floor} to carry the asset's weight"
        )
    }
}

fn together(weaker: &Aim<'_>, harder: &Aim<'_>) -> String {
    let ratio = harder.force() / weaker.force();
    let cause = match (weaker.target.number(), harder.target.number()) {
        (Some(_), None) | (None, Some(_)) => {
            let (ignored, felt) =
                if harder.target == Hits::Never { (harder, weaker) } else { (weaker, harder) };
            format!(
                "a minimum threshold that shuts out {} shuts out {} too",
                ignored.name, felt.name
            )
        }
        (Some(more), Some(fewer)) if more > fewer * ratio => format!(
            "{} deals only {} times as much to the last bond, so {} takes at most {} hits if {0} takes {fewer}",
            harder.name,
            compact(ratio),
            weaker.name,
            (fewer * ratio).ceil()
        ),
        (Some(weak), Some(hard)) if weak < hard => {
            format!("{} hits harder, so it cannot take more hits", harder.name)
        }
        _ => "no maximum threshold at or above the minimum evens out what the two deal".to_owned(),
    };
    format!("{weaker} and {harder} contradict each other: {cause}")
}
