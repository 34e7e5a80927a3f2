//! Puts the ledger's entries into words. Every number here is one that the rules used.

use blastlab_geometry::{Asset, BondId, ChunkId, PartId};

use crate::{
    document::{AssetSource, Family, ForceId},
    figures::rounded,
    material::Material,
    sim::{Arithmetic, Fate, LedgerEntry, Stand, Stress, UNIT_STRENGTH},
};

/// What a history is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Bond(BondId),
    Chunk(ChunkId),
    Hit(ForceId),
}

impl Subject {
    pub fn concerns(self, entry: &LedgerEntry, asset: &Asset) -> bool {
        match self {
            Self::Bond(bond) => entry.bond == bond,
            Self::Chunk(chunk) => asset.bond(entry.bond).chunks().any(|it| it == chunk),
            Self::Hit(force) => entry.cause.force == Some(force),
        }
    }
}

/// To four figures.
pub fn figure(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        1e3..1e9 => format!("{value:.0}"),
        1e-4..1e3 => rounded(value, 4).to_string(),
        _ => format!("{value:.2e}"),
    }
}

/// `material` is the bond's.
pub fn explain(entry: &LedgerEntry, material: &Material) -> String {
    let share = match entry.share {
        1.0.. => String::new(),
        share => format!("{:.0} % of it: ", 100.0 * share),
    };
    share + &explain_arithmetic(entry, material)
}

/// What an entry comes to, without the arithmetic.
pub fn gist(entry: &LedgerEntry, material: &Material) -> String {
    let against = |what: &str, amount: f64| {
        format!("{what} of {} against health {}", figure(amount), figure(entry.before))
    };
    let gated = |what: &str, amount: f64, taken: f64| match taken {
        0.0 if material.max_damage_threshold > 0.0 => {
            format!(
                "{what} of {}, ignored as not above {}",
                figure(amount),
                figure(material.min_damage_threshold.into())
            )
        }
        _ => against(what, taken),
    };
    match entry.arithmetic {
        Arithmetic::Hit { amount, taken, .. } => gated("Hit", amount, taken),
        Arithmetic::GatedHit { damage, passed: 0.0, .. } => gated("Hit", damage, 0.0),
        Arithmetic::GatedHit { taken, .. } | Arithmetic::Spread { falloff: taken } => {
            against("Hit", taken)
        }
        Arithmetic::Sustained { amount, taken } => gated("Steady load", amount, taken),
        Arithmetic::Stress(Stress { stress, .. }) => against("Stress", stress),
        Arithmetic::Crush { crush, .. } => format!("Crushed by {} %", rounded(100.0 * crush, 2)),
        Arithmetic::ChunkCut { .. } | Arithmetic::Snap { .. } => {
            explain_arithmetic(entry, material)
        }
    }
}

fn explain_arithmetic(entry: &LedgerEntry, material: &Material) -> String {
    let [min, max] =
        [material.min_damage_threshold, material.max_damage_threshold].map(|it| figure(it.into()));
    let gate = |amount: f64, passed: f64| match passed {
        0.0 if material.max_damage_threshold == 0.0 => "capped at the maximum of 0".to_owned(),
        0.0 => format!("not above the minimum of {min}: ignored"),
        _ if passed < f64::from(amount as f32) => format!("capped at the maximum of {max}"),
        _ => "within the thresholds".to_owned(),
    };
    let takes =
        |taken: f64| if taken > 0.0 { format!(": takes {}", figure(taken)) } else { String::new() };
    match entry.arithmetic {
        Arithmetic::Hit { damage, falloff, amount, taken } => {
            format!(
                "{} × falloff {} = {}, {}{}",
                figure(damage),
                figure(falloff),
                figure(amount),
                gate(amount, taken),
                takes(taken)
            )
        }
        Arithmetic::GatedHit { damage, passed, falloff, taken } => {
            let (amount, counted) = if material.force_divider > 0.0 {
                (damage, "")
            } else {
                (1.0, " counts as 1 with a divider of 0")
            };
            let then = if passed > 0.0 {
                format!(", then × falloff {}", figure(falloff))
            } else {
                String::new()
            };
            format!("{}{counted}, {}{then}{}", figure(damage), gate(amount, passed), takes(taken))
        }
        Arithmetic::Spread { falloff } => {
            format!("The engine's spread deals just its falloff{}", takes(falloff))
        }
        Arithmetic::ChunkCut { damage } => {
            format!("Damage of {} to the nearest chunk cuts all of its bonds", figure(damage))
        }
        Arithmetic::Sustained { amount, taken } => format!(
            "A load of {} a tick, {}{} each tick",
            figure(amount),
            gate(amount, taken),
            takes(taken)
        ),
        Arithmetic::Stress(stress) => explain_stress(entry, stress, material),
        Arithmetic::Crush { crush, breaks_at, strength } => {
            let percent = |share: f64| rounded(100.0 * share, 2);
            let [health, divider, linear] =
                [material.health, material.force_divider, material.stress_linear_factor]
                    .map(|it| figure(it.into()));
            let fate = breaks_at
                .map_or("it dents".to_owned(), |it| format!("it breaks at {} %", percent(it)));
            format!(
                "Crushed by {} %; {fate}. Strength {} = Health {health} × divider {divider} / linear {linear} / {UNIT_STRENGTH}",
                percent(crush),
                rounded(strength, 2)
            )
        }
        Arithmetic::Snap { strength } => {
            format!("The beam is pulled or pushed past its limit; it bears {} N", figure(strength))
        }
    }
}

fn explain_stress(
    entry: &LedgerEntry,
    Stress { linear, angular, is_direct, connected, delivered, stress }: Stress,
    material: &Material,
) -> String {
    let [l, a, divider] =
        [material.stress_linear_factor, material.stress_angular_factor, material.force_divider]
            .map(|it| figure(it.into()));
    let force = format!("({l} × {} + {a} × {})", figure(linear), figure(angular));
    let divisor = if connected == 1 {
        format!("divider {divider}")
    } else {
        format!("(divider {divider} × {connected} bonds)")
    };
    let share = if delivered < 1.0 {
        format!(" × {} delivered", figure(delivered))
    } else {
        String::new()
    };
    let (whose, against) = (
        if is_direct { "Blow" } else { "Impulse" },
        if entry.after > 0.0 { "within" } else { "above" },
    );
    format!(
        "{whose} {force} / {divisor}{share} = {}, {against} its health of {}",
        figure(stress),
        figure(entry.before)
    )
}

/// Rounded down, so that a margin under 1 never reads as 1.
pub(crate) fn margin_text(margin: f64) -> String {
    match margin {
        ..100.0 => format!("{:.1}×", (margin * 10.0).floor() / 10.0),
        ..1000.0 => format!("{}×", margin.floor()),
        _ => "over 1000×".to_owned(),
    }
}

pub fn fall_text(source: &AssetSource, part: PartId) -> String {
    format!("nothing holds up {:?}, which falls", source.part_name(part))
}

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
        Fate::Stands { checked } => {
            let horizon = checked
                .map(|tick| format!(" for at least {:.0} s", tick.seconds()))
                .unwrap_or_default();
            format!("Stands on its own{horizon}, with a margin of {}", margin_text(stand.margin))
        }
        Fate::Worn { left } => {
            format!("Stands, but the wind wears a bond down to {:.0} %", 100.0 * left)
        }
        Fate::Fails { time } if time < 1000.0 => {
            format!("Does not stand: a bond breaks at {time:.2} s")
        }
        Fate::Fails { time } => {
            format!("Does not stand for ever: a bond breaks after {} s", figure(time))
        }
    }
}
