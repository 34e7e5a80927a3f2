//! Measures what one hit of a weapon brings to the last bond that holds a piece.
//!
//! Repeated hits break bonds in the order of what reaches them. So a piece comes loose when the least
//! reached of its bonds breaks, and a weapon comes down to what arrives there, whatever the material.

use std::{ops::Range, sync::Arc};

use blastlab_runtime::{Arithmetic, BondId, Hit, LedgerEntry};
use petgraph::unionfind::UnionFind;

use crate::{
    document::HitGoal,
    material::Material,
    sim::SetupError,
    study::{Question, Runner, Specimen, Subject, parallel_map},
};

/// A probe costs one hit, so it can try more spots than a count does.
const SPOTS_PER_SEED: u32 = 24;

/// One amount of vector damage at one bond.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Dose {
    /// What meets the thresholds.
    pub amount: f64,
    /// The share of what passes them that the bond loses. The engine applies its falloff here.
    pub share: f64,
}

/// The health that `doses` take from a bond that has no thresholds.
pub(super) fn ungated_loss(doses: &[Dose]) -> f64 {
    doses.iter().map(|dose| dose.amount * dose.share).sum()
}

/// What one hit brings to the last bond, at the worst and the best spot.
#[derive(Clone, Debug, Default)]
pub(super) struct DoseSpread {
    /// Empty if at some spot no piece has all of its bonds in reach.
    pub weakest: Vec<Dose>,
    pub strongest: Vec<Dose>,
}

impl DoseSpread {
    fn of(by_spot: Vec<Vec<Dose>>) -> Self {
        let by_loss = |a: &&Vec<Dose>, b: &&Vec<Dose>| ungated_loss(a).total_cmp(&ungated_loss(b));
        Self {
            weakest: by_spot.iter().min_by(by_loss).cloned().unwrap_or_default(),
            strongest: by_spot.iter().max_by(by_loss).cloned().unwrap_or_default(),
        }
    }
}

/// One spread for each question, over all the subjects. That of a projectile is empty.
pub(super) fn measure_doses(
    subjects: &[Subject],
    questions: &[Question],
    seeds: Range<u32>,
    runner: &Runner<'_>,
) -> Result<Vec<DoseSpread>, SetupError> {
    // This material feels everything, and loses nothing that would matter to it.
    let mut probe = Material::unnamed();
    probe.health = 1e30;
    probe.max_damage_threshold = f32::MAX;

    let jobs = Vec::from_iter(
        subjects.iter().flat_map(|subject| seeds.clone().map(move |offset| (subject, offset))),
    );
    let by_specimen = parallel_map(&jobs, |&(subject, offset)| -> Result<_, SetupError> {
        let mut probed = subject.clone();
        probed.case.scenario.self_weight = false;
        for material in &mut Arc::make_mut(&mut probed.case.library).materials {
            *material = material.with_values_of(&probe);
        }
        let specimen = Specimen::new(&probed, offset, runner)?;
        let is_own_bond = subject.own_bonds(&specimen.asset)?;
        let spots = specimen.spots(SPOTS_PER_SEED, HitGoal::FirstPiece);
        let doses_of = |question: &Question| {
            let force = subject.case.configuration.weapons()[question.weapon].force;
            let hits =
                spots.iter().filter_map(|&spot| force.aimed(specimen.shot_at_spot(spot)).hit());
            Vec::from_iter(hits.filter_map(|hit| doses_at_last_bond(&specimen, &is_own_bond, &hit)))
        };
        Ok(Vec::from_iter(questions.iter().map(doses_of)))
    });

    let mut by_question = vec![Vec::new(); questions.len()];
    for specimen in by_specimen {
        for (all, by_spot) in by_question.iter_mut().zip(specimen?) {
            all.extend(by_spot);
        }
    }
    Ok(by_question.into_iter().map(DoseSpread::of).collect())
}

/// Joins the chunks bond by bond, from the least harmed on. The last bond that joins anything is the
/// one whose break first parts them.
/// `None` if that is a bond of another material, so that the spot says nothing of this one.
fn doses_at_last_bond(specimen: &Specimen, is_own_bond: &[bool], hit: &Hit) -> Option<Vec<Dose>> {
    let graph = specimen.asset.graph();
    let holds_the_material =
        |bond: BondId| graph.bond(bond).chunks().any(|chunk| specimen.is_own[chunk.index()]);
    let mut entries = specimen.range.ledger_of(hit);
    entries.retain(|entry| holds_the_material(entry.bond));

    let mut losses = vec![0.0; graph.bonds().len()];
    for entry in &entries {
        // A bond that has another material's values has those of a weaker one, and is taken to go first.
        let is_own = is_own_bond[entry.bond.index()];
        losses[entry.bond.index()] +=
            if is_own { ungated_loss(&[dose_of(entry, hit)]) } else { f64::INFINITY };
    }
    let (unharmed, mut harmed): (Vec<BondId>, Vec<BondId>) =
        graph.bond_ids().partition(|bond| losses[bond.index()] == 0.0);
    harmed.sort_by(|a, b| losses[a.index()].total_cmp(&losses[b.index()]));

    let world = specimen.is_own.len();
    let mut groups = UnionFind::<usize>::new(world + 1);
    let mut last_bond = None;
    for id in unharmed.into_iter().chain(harmed) {
        let bond = graph.bond(id);
        if groups.union(bond.chunk.index(), bond.other.map_or(world, |other| other.index())) {
            last_bond = Some(id);
        }
    }
    if last_bond.is_some_and(|bond| losses[bond.index()].is_infinite()) {
        return None;
    }
    let at_last_bond = entries.iter().filter(|entry| Some(entry.bond) == last_bond);
    Some(at_last_bond.map(|entry| dose_of(entry, hit)).collect())
}

fn dose_of(entry: &LedgerEntry, hit: &Hit) -> Dose {
    match entry.arithmetic {
        Arithmetic::Hit { amount, .. } => Dose { amount, share: 1.0 },
        Arithmetic::GatedHit { damage, falloff, .. } => Dose { amount: damage, share: falloff },
        _ => Dose { amount: hit.damage(), share: 0.0 },
    }
}
