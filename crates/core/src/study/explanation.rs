//! Puts the ledger's entries and the standing verdict into words. Every number here is one that the rules used.

use blastlab_geometry::Asset;
use blastlab_runtime::{
    Arithmetic, BondId, ChunkId, Fate, ForceId, LedgerEntry, PartId, Stand, Stress,
};

use crate::{
    document::{AssetSource, Family},
    figures::rounded,
    material::Material,
    sim::UNIT_STRENGTH,
};

/// The thing whose history of damage the user asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LedgerSubject {
    Bond(BondId),
    Chunk(ChunkId),
    Hit(ForceId),
}

impl LedgerSubject {
    /// True if `entry` belongs in this subject's history.
    pub fn concerns(self, entry: &LedgerEntry, asset: &Asset) -> bool {
        match self {
            Self::Bond(bond) => entry.bond == bond,
            Self::Chunk(chunk) => asset.bond(entry.bond).chunks().any(|bonded| bonded == chunk),
            Self::Hit(force) => entry.cause.force == Some(force),
        }
    }
}

/// Formats a number with four significant figures. From 1000 on it is a whole number, and very
/// large or small numbers get an exponent.
pub fn number_text(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        1e3..1e9 => format!("{value:.0}"),
        1e-4..1e3 => rounded(value, 4).to_string(),
        _ => format!("{value:.2e}"),
    }
}

fn property_text(value: f32) -> String {
    number_text(value.into())
}

fn percent(share: f64) -> f64 {
    rounded(100.0 * share, 2)
}

/// The whole arithmetic of an entry. `material` is that of the entry's bond.
pub fn explain_entry(entry: &LedgerEntry, material: &Material) -> String {
    let arithmetic = explain_arithmetic(entry, material);
    if entry.share >= 1.0 {
        arithmetic
    } else {
        format!("{:.0} % of it: {arithmetic}", 100.0 * entry.share)
    }
}

/// What an entry comes to, without the arithmetic. `material` is that of the entry's bond.
pub fn summarize_entry(entry: &LedgerEntry, material: &Material) -> String {
    let against_health = |what: &str, amount: f64| {
        format!("{what} of {} against health {}", number_text(amount), number_text(entry.before))
    };
    let after_thresholds = |what: &str, amount: f64, taken: f64| {
        if taken == 0.0 && material.max_damage_threshold > 0.0 {
            let minimum = property_text(material.min_damage_threshold);
            format!("{what} of {}, ignored as not above {minimum}", number_text(amount))
        } else {
            against_health(what, taken)
        }
    };
    match entry.arithmetic {
        Arithmetic::Hit { amount, taken, .. } => after_thresholds("Hit", amount, taken),
        Arithmetic::GatedHit { damage, passed: 0.0, .. } => after_thresholds("Hit", damage, 0.0),
        Arithmetic::GatedHit { taken, .. } => against_health("Hit", taken),
        Arithmetic::Spread { falloff } => against_health("Hit", falloff),
        Arithmetic::Sustained { amount, taken } => after_thresholds("Steady load", amount, taken),
        Arithmetic::Stress(Stress { stress, .. }) => against_health("Stress", stress),
        Arithmetic::Crush { crush, .. } => format!("Crushed by {} %", percent(crush)),
        Arithmetic::ChunkCut { .. } | Arithmetic::Pierce { .. } | Arithmetic::Snap { .. } => {
            explain_arithmetic(entry, material)
        }
    }
}

/// What a force did to a bond, as a sentence. `name` is the force's, and `material` the bond's.
pub fn hit_sentence(name: &str, entry: &LedgerEntry, material: &Material) -> String {
    let health = number_text(entry.before);
    let dealt = |amount: f64, taken: f64, how_often: &str| {
        let dealt = format!("{name} dealt {}{how_often}", number_text(amount));
        if taken == 0.0 && material.max_damage_threshold > 0.0 {
            let minimum = property_text(material.min_damage_threshold);
            format!("{dealt}, which is ignored as not above {minimum}.")
        } else if amount as f32 > material.max_damage_threshold {
            let maximum = property_text(material.max_damage_threshold);
            format!("{dealt}, capped at {maximum}, against health {health}.")
        } else {
            format!("{dealt} against health {health}.")
        }
    };
    match entry.arithmetic {
        Arithmetic::Hit { amount, taken, .. } => dealt(amount, taken, ""),
        Arithmetic::GatedHit { damage, passed, falloff, .. } if passed == 0.0 || falloff == 1.0 => {
            dealt(damage, passed, "")
        }
        Arithmetic::GatedHit { taken, .. } | Arithmetic::Spread { falloff: taken } => {
            format!("{name} dealt {} against health {health}.", number_text(taken))
        }
        Arithmetic::Sustained { amount, taken } => dealt(amount, taken, " a tick"),
        Arithmetic::Stress(Stress { stress, .. }) => {
            format!("{name} caused a stress of {} against health {health}.", number_text(stress))
        }
        Arithmetic::ChunkCut { .. } => format!("{name} cut the nearest chunk loose."),
        Arithmetic::Crush { crush, .. } => {
            format!("{name} crushed the body by up to {} %.", percent(crush))
        }
        Arithmetic::Pierce { .. } => format!("{name} went through the body."),
        Arithmetic::Snap { strength } => {
            format!("{name} snapped a beam that bears {} N.", number_text(strength))
        }
    }
}

fn explain_arithmetic(entry: &LedgerEntry, material: &Material) -> String {
    match entry.arithmetic {
        Arithmetic::Hit { damage, falloff, amount, taken } => format!(
            "{} × falloff {} = {}, {}{}",
            number_text(damage),
            number_text(falloff),
            number_text(amount),
            thresholds_text(material, amount, taken),
            taken_text(taken)
        ),
        Arithmetic::GatedHit { damage, passed, falloff, taken } => {
            let mut text = number_text(damage);
            if material.force_divider > 0.0 {
                text += &format!(", {}", thresholds_text(material, damage, passed));
            } else {
                let thresholds = thresholds_text(material, 1.0, passed);
                text += &format!(" counts as 1 with a divider of 0, {thresholds}");
            }
            if passed > 0.0 {
                text += &format!(", then × falloff {}", number_text(falloff));
            }
            text + &taken_text(taken)
        }
        Arithmetic::Spread { falloff } => {
            format!("The engine's spread deals just its falloff{}", taken_text(falloff))
        }
        Arithmetic::ChunkCut { damage } => {
            format!("Damage of {} to the nearest chunk cuts all of its bonds", number_text(damage))
        }
        Arithmetic::Sustained { amount, taken } => format!(
            "A load of {} a tick, {}{} each tick",
            number_text(amount),
            thresholds_text(material, amount, taken),
            taken_text(taken)
        ),
        Arithmetic::Stress(stress) => explain_stress(entry, stress, material),
        Arithmetic::Crush { crush, breaks_at, strength } => {
            let fate = match breaks_at {
                Some(limit) => format!("it breaks at {} %", percent(limit)),
                None => "it dents".to_owned(),
            };
            format!(
                "Crushed by {} %; {fate}. Strength {} = Health {} × divider {} / linear {} / {UNIT_STRENGTH}",
                percent(crush),
                rounded(strength, 2),
                property_text(material.health),
                property_text(material.force_divider),
                property_text(material.stress_linear_factor),
            )
        }
        Arithmetic::Pierce { energy, needed } => {
            format!(
                "Pierced with {} J, where {} J would do",
                number_text(energy),
                number_text(needed)
            )
        }
        Arithmetic::Snap { strength } => {
            format!(
                "The beam is pulled or pushed past its limit; it bears {} N",
                number_text(strength)
            )
        }
    }
}

/// What the thresholds did to `amount`, of which `passed` came through.
fn thresholds_text(material: &Material, amount: f64, passed: f64) -> String {
    if passed == 0.0 && material.max_damage_threshold == 0.0 {
        "capped at the maximum of 0".to_owned()
    } else if passed == 0.0 {
        format!(
            "not above the minimum of {}: ignored",
            property_text(material.min_damage_threshold)
        )
    } else if passed < f64::from(amount as f32) {
        format!("capped at the maximum of {}", property_text(material.max_damage_threshold))
    } else {
        "within the thresholds".to_owned()
    }
}

fn taken_text(taken: f64) -> String {
    if taken > 0.0 { format!(": takes {}", number_text(taken)) } else { String::new() }
}

fn explain_stress(entry: &LedgerEntry, stress: Stress, material: &Material) -> String {
    let mut text = format!(
        "{} ({} × {} + {} × {})",
        if stress.is_direct { "Blow" } else { "Impulse" },
        property_text(material.stress_linear_factor),
        number_text(stress.linear),
        property_text(material.stress_angular_factor),
        number_text(stress.angular)
    );

    let divider = property_text(material.force_divider);
    if stress.bond_count == 1 {
        text += &format!(" / divider {divider}");
    } else {
        text += &format!(" / (divider {divider} × {} bonds)", stress.bond_count);
    }
    if stress.delivered < 1.0 {
        text += &format!(" × {} delivered", number_text(stress.delivered));
    }

    let comparison = if entry.after > 0.0 { "within" } else { "above" };
    format!(
        "{text} = {}, {comparison} its health of {}",
        number_text(stress.stress),
        number_text(entry.before)
    )
}

/// Rounds down, so that a margin under 1 never reads as 1.
pub(crate) fn margin_text(margin: f64) -> String {
    match margin {
        ..100.0 => format!("{:.1}×", (margin * 10.0).floor() / 10.0),
        ..1000.0 => format!("{}×", margin.floor()),
        _ => "over 1000×".to_owned(),
    }
}

/// Says that `part` falls although none of its bonds breaks.
pub fn fall_text(source: &AssetSource, part: PartId) -> String {
    format!("nothing holds up {:?}, which falls", source.part_name(part))
}

/// The standing verdict in one sentence.
pub fn stand_text(stand: &Stand, family: &Family) -> String {
    match stand.fate {
        Fate::Falls { part } => format!("Does not stand: {}", fall_text(&family.asset, part)),
        Fate::Unanchored if family.crumples() => {
            "No standing verdict for a crumpling body".to_owned()
        }
        Fate::Unanchored if family.front.is_some() => {
            "No standing verdict: weight loads no bond of a vehicle".to_owned()
        }
        Fate::Unanchored => "Not anchored, so its weight loads no bond".to_owned(),
        Fate::Stands { .. } if stand.margin.is_infinite() => {
            "Stands on its own: no load can harm its bonds".to_owned()
        }
        Fate::Stands { checked: Some(tick) } => format!(
            "Stands on its own for at least {:.0} s, with a margin of {}",
            tick.seconds(),
            margin_text(stand.margin)
        ),
        Fate::Stands { checked: None } => {
            format!("Stands on its own, with a margin of {}", margin_text(stand.margin))
        }
        Fate::Worn { left } => {
            format!("Stands, but the wind wears a bond down to {:.0} %", 100.0 * left)
        }
        Fate::Fails { time } if time < 1000.0 => {
            format!("Does not stand: a bond breaks at {time:.2} s")
        }
        Fate::Fails { time } => {
            format!("Does not stand for ever: a bond breaks after {} s", number_text(time))
        }
    }
}
