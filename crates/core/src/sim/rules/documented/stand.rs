//! Until a bond breaks, the loads change only with the wind, so the first break can be worked out
//! from one solve for each stretch of steady air.

use std::collections::BTreeSet;

use blastlab_geometry::{BondId, Progress};

use super::{structure::Structures, sustained::SustainedLoads, wind};
use crate::sim::{Fate, Stand, Tick, bonds::Bonds, pieces::Pieces, rules::Terms, setup::Model};

pub(super) fn forecast(model: &Model, terms: Terms, progress: &Progress) -> Stand {
    let mut health = terms.full_health.clone();
    let mut bonds = Bonds::new(model, terms.full_health.clone());
    let pieces = Pieces::new(model, &bonds, terms.pinned);
    let changes = wind::winds(&model.setup).flat_map(|(_, ticks, _)| [ticks.start, ticks.end]);
    let starts: Vec<u32> = BTreeSet::from_iter(changes.chain([1])).into_iter().collect();

    let (mut loads, mut highest) = (SustainedLoads::default(), vec![0.0_f32; health.len()]);
    let mut structures = Structures::new();
    let mut first_break =
        model.asset.bond_ids().find(|&bond| !bonds.holds(bond)).map(|bond| (0.0, bond));
    for (stretch, &start) in starts.iter().enumerate().take_while(|_| !progress.is_cancelled()) {
        loads.update(
            model,
            &mut bonds,
            &pieces,
            &mut structures,
            &wind::Air::at(&model.setup, Tick(start)),
        );
        let ticks = starts.get(stretch + 1).map_or(f64::INFINITY, |end| f64::from(end - start));
        for bond in model.asset.bond_ids().filter(|&it| !model.asset.is_unbreakable(it)) {
            let (material, amount) = (model.material_of(bond), bonds.load[bond.index()]);
            highest[bond.index()] = amount.max(highest[bond.index()]);
            let taken = f64::from(material.vector_damage(amount));
            if taken > 0.0 {
                let lasts = ((health[bond.index()] - material.negligible_health()) / taken).ceil();
                let time = (f64::from(start - 1) + lasts) * Tick::SECONDS;
                if (1.0..=ticks).contains(&lasts)
                    && first_break.is_none_or(|(first, _)| time < first)
                {
                    first_break = Some((time, bond));
                }
                health[bond.index()] -= taken * ticks;
            }
        }
    }

    let least = |value: &dyn Fn(BondId) -> f64| {
        model.asset.bond_ids().map(|it| (value(it), it)).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let most_worn = least(&|bond| health[bond.index()] / terms.full_health[bond.index()]);
    let margin = least(&|bond| match (model.material_of(bond), highest[bond.index()]) {
        (material, amount) if amount > 0.0 && material.max_damage_threshold > 0.0 => {
            f64::from(material.min_damage_threshold / amount)
        }
        _ => f64::INFINITY,
    });
    let (fate, weakest) = match (first_break, most_worn) {
        (Some((time, bond)), _) => (Fate::Fails { time }, Some(bond)),
        (None, Some((left, bond))) if left < 1.0 => (Fate::Worn { left }, Some(bond)),
        _ => (Fate::Stands { checked: None }, margin.filter(|it| it.0.is_finite()).map(|it| it.1)),
    };
    let demands =
        model.highest_by_part(model.asset.bond_ids().zip(highest.into_iter().map(f64::from)));
    Stand { fate, margin: margin.map_or(f64::INFINITY, |it| it.0), weakest, demands }
}
