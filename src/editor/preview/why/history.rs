//! The ledger's entries on one subject.

use blastlab_core::study::LedgerSubject;
use blastlab_runtime::{Arithmetic, BondId, LedgerEntry, Tick};

use crate::editor::preview::run::PreviewRun;

/// The worst that has happened to a bond, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum BondHarm {
    Broken,
    Worn,
    Spared,
}

impl BondHarm {
    fn of(entry: &LedgerEntry) -> Self {
        if entry.after == 0.0 {
            Self::Broken
        } else if entry.after < entry.before {
            Self::Worn
        } else {
            Self::Spared
        }
    }
}

/// How many of the bonds in a history came to each harm.
#[derive(Clone, Copy, Default)]
pub(super) struct HarmCounts {
    pub broken: usize,
    pub worn: usize,
    pub spared: usize,
}

pub(super) struct SubjectHistory {
    pub run_number: u64,
    pub subject: LedgerSubject,
    /// In order of time. For a hit, the hardest entry of each tick comes first.
    pub entries: Vec<(Tick, LedgerEntry)>,
    pub counts: HarmCounts,
    /// The first tick that has not been looked through.
    next_tick: u32,
}

impl SubjectHistory {
    pub fn new(run: &PreviewRun, subject: LedgerSubject) -> Self {
        Self {
            run_number: run.number,
            subject,
            entries: Vec::new(),
            counts: HarmCounts::default(),
            next_tick: 0,
        }
    }

    /// Adds the entries of the ticks that have been recorded since the last call.
    pub fn gather(&mut self, run: &PreviewRun) {
        let known = self.entries.len();
        let Tick(latest) = run.latest_tick();
        for tick in (self.next_tick..=latest).map(Tick) {
            let entries = run
                .frame(tick)
                .entries
                .iter()
                .filter(|entry| self.subject.concerns(entry, &run.asset));
            self.entries.extend(entries.map(|entry| (tick, *entry)));
        }
        self.next_tick = latest + 1;
        if self.entries.len() == known {
            return;
        }

        if matches!(self.subject, LedgerSubject::Hit(_)) {
            // Time comes first, so that what the hit did itself precedes what its debris and the load did.
            self.entries.sort_by(|(tick_a, entry_a), (tick_b, entry_b)| {
                tick_a.cmp(tick_b).then_with(|| hardness(entry_b).total_cmp(&hardness(entry_a)))
            });
        }
        self.counts = self.count_harm();
    }

    fn count_harm(&self) -> HarmCounts {
        let mut harms: Vec<(BondId, BondHarm)> =
            self.entries.iter().map(|(_, entry)| (entry.bond, BondHarm::of(entry))).collect();
        // A bond can be reached again and again, and counts by the worst.
        harms.sort_unstable();
        harms.dedup_by_key(|(bond, _)| *bond);

        let count = |wanted: BondHarm| harms.iter().filter(|(_, harm)| *harm == wanted).count();
        HarmCounts {
            broken: count(BondHarm::Broken),
            worn: count(BondHarm::Worn),
            spared: count(BondHarm::Spared),
        }
    }
}

/// How hard an entry hit its bond. The unit depends on the kind of entry, so this is only for sorting.
fn hardness(entry: &LedgerEntry) -> f64 {
    match entry.arithmetic {
        Arithmetic::Hit { falloff, .. }
        | Arithmetic::GatedHit { falloff, .. }
        | Arithmetic::Spread { falloff } => falloff,
        Arithmetic::Crush { crush, .. } => crush,
        Arithmetic::ChunkCut { .. } | Arithmetic::Pierce { .. } | Arithmetic::Snap { .. } => {
            f64::INFINITY
        }
        Arithmetic::Sustained { amount, .. } => amount,
        Arithmetic::Stress(stress) => stress.stress / entry.before,
    }
}
