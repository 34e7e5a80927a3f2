//! The hits that a material takes, worked out with no run, and the values that give those wanted.
//!
//! A piece comes loose when the last of its bonds breaks, which is the one that the least of the
//! hit reaches. So each weapon comes down to one amount at one bond.

use super::Hits;
use crate::{figures::rounded, material::Material};

/// What a weapon does to that bond.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strike {
    /// The amount that meets the thresholds: the median over the seeds.
    pub amount: f64,
    /// From the least of those amounts to the weapon's whole damage. With a minimum threshold in
    /// here, the seeds may disagree on whether it does anything.
    pub doubtful: [f64; 2],
    /// What passes the thresholds takes this many times as much health.
    pub effect: f64,
    pub target: Option<Hits>,
}

impl Strike {
    fn taken_from(&self, material: &Material) -> f64 {
        f64::from(material.vector_damage(self.amount as f32)) * self.effect
    }

    pub fn hits(&self, material: &Material) -> Hits {
        let to_lose = f64::from(material.health) - material.negligible_health();
        let taken = self.taken_from(material);
        if taken > 0.0 { Hits::of((to_lose / taken).ceil()) } else { Hits::Never }
    }

    /// The target, if that is a number.
    pub fn count(&self) -> Option<f64> {
        self.target?.number()
    }
}

/// How far some hits are from their targets. Any miss weighs more than a slight difference between two.
pub(super) fn miss(cells: impl Iterator<Item = (Hits, Option<Hits>)>) -> f64 {
    let missed =
        cells.filter_map(|(hits, target)| Some(target.filter(|&it| it != hits)?.distance_to(hits)));
    missed.map(|distance| 1.0 + distance).sum()
}

/// The Health and the thresholds that come nearest to the targets, and their [`miss`]. Of equals it
/// takes those on which the seeds agree, then those that change the other cells least, and then
/// those nearest to `old`. The minimum stays at or above `floor`.
pub(super) fn nearest(old: &Material, strikes: &[Strike], floor: f64) -> (Material, f64) {
    let mut best: Option<([f64; 5], [f32; 3])> = None;
    let mut trial = old.clone();
    let set = |trial: &mut Material, values: [f32; 3]| {
        [trial.health, trial.min_damage_threshold, trial.max_damage_threshold] = values;
    };
    for minimum in minimums(old, strikes, floor) {
        for maximum in maximums(old, strikes).chain([minimum]).filter(|&it| it >= minimum) {
            set(&mut trial, [old.health, minimum, maximum]);
            for (health, is_at_an_edge) in healths(&trial, strikes) {
                trial.health = health;
                let cost = cost(old, &trial, strikes, is_at_an_edge);
                if best.is_none_or(|(least, _)| cost < least) {
                    best = Some((cost, [health, minimum, maximum]));
                }
            }
        }
    }
    let Some((cost, values)) = best else { return (old.clone(), f64::INFINITY) };
    set(&mut trial, values);
    (trial, cost[0])
}

fn cost(old: &Material, new: &Material, strikes: &[Strike], is_at_an_edge: bool) -> [f64; 5] {
    let minimum = f64::from(new.min_damage_threshold);
    let is_doubtful =
        |it: &&Strike| it.target.is_some() && (it.doubtful[0]..it.doubtful[1]).contains(&minimum);
    let free = strikes.iter().filter(|it| it.target.is_none());
    let values = |it: &Material| {
        [it.health, it.min_damage_threshold, it.max_damage_threshold].map(f64::from)
    };
    let moved = values(old)
        .into_iter()
        .zip(values(new))
        .map(|(old, new)| libm::log((new + 1e-3) / (old + 1e-3)).abs());
    [
        miss(strikes.iter().map(|it| (it.hits(new), it.target))),
        u8::from(is_at_an_edge).into(),
        strikes.iter().filter(is_doubtful).count() as f64,
        free.map(|it| it.hits(old).distance_to(it.hits(new))).sum(),
        moved.sum(),
    ]
}

/// The least number of figures, from three on, that keep a value within this share of itself.
fn tidy(value: f64, within: f64) -> f32 {
    let near = (3..8)
        .map(|figures| rounded(value, figures))
        .find(|it| (it - value).abs() <= within * value);
    near.unwrap_or(value) as f32
}

/// To either side of each weapon that has a target, clear of it and close to it.
fn minimums(old: &Material, strikes: &[Strike], floor: f64) -> Vec<f32> {
    let beside = |it: &Strike| match it.count() {
        Some(_) => [0.8 * it.doubtful[0], 0.99 * it.amount],
        None => [it.doubtful[1], 1.01 * it.amount],
    };
    let aimed = strikes.iter().filter(|it| it.target.is_some()).flat_map(beside);
    let tried = aimed.chain([1.25 * floor, 1.01 * floor]).map(|it| tidy(it, 1e-3));
    let all = std::iter::once(old.min_damage_threshold).chain(tried);
    all.filter(|&it| f64::from(it) >= floor).collect()
}

/// If it caps any weapon it caps the hardest, so each is worked out for that one.
fn maximums(old: &Material, strikes: &[Strike]) -> impl Iterator<Item = f32> {
    let counted = Vec::from_iter(strikes.iter().filter_map(|it| Some((it, it.count()?))));
    let mut found = Vec::new();
    if let Some(&(hardest, count)) = counted.iter().max_by(|a, b| a.0.amount.total_cmp(&b.0.amount))
    {
        let healths = counted.iter().map(|(it, count)| it.amount * it.effect * (count - 0.5));
        let for_health = |health: f64| health / (hardest.effect * (count - 0.5));
        found.extend(
            healths.chain([old.health.into()]).map(|it| tidy(for_health(it), 0.05 / count)),
        );
        found.extend(counted.iter().map(|(it, _)| tidy(it.amount, 1e-4)));
    }
    std::iter::once(old.max_damage_threshold).chain(found.into_iter().filter(|it| it.is_normal()))
}

/// Within each stretch between two values at which some target begins or ends to be met: its
/// middle, and its edges, which are marked. They come nearer to a target that has to be missed.
fn healths(thresholds: &Material, strikes: &[Strike]) -> Vec<(f32, bool)> {
    let ends = |it: &Strike| {
        it.count().map(|count| [count - 1.0, count].map(|hits| hits * it.taken_from(thresholds)))
    };
    let mut ends = Vec::from_iter(strikes.iter().filter_map(ends).flatten());
    ends.sort_by(f64::total_cmp);
    ends.dedup();
    let within = ends.array_windows().flat_map(|&[low, high]| {
        [(0.5, false), (0.05, true), (0.95, true)].map(|(share, is_at_an_edge)| {
            (tidy(low + share * (high - low), (high - low) / high / 40.0), is_at_an_edge)
        })
    });
    std::iter::once((thresholds.health, false)).chain(within).collect()
}
