//! The ledger's entries on one subject, with like entries grouped.

use std::{
    collections::BTreeSet,
    mem::{Discriminant, discriminant},
};

use blastlab_core::study::LedgerSubject;
use blastlab_runtime::{Arithmetic, BondId, Cause, LedgerEntry, Source, Tick};

use crate::editor::preview::run::PreviewRun;

/// What an entry did to its bond, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum BondHarm {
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

/// What the entries of a group have in common.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Likeness {
    /// `None` in the history of a hit, whose debris strikes in many ticks.
    tick: Option<Tick>,
    cause: Cause,
    kind: Discriminant<Arithmetic>,
    pub harm: BondHarm,
}

impl Likeness {
    /// True for what a force did itself, and false for what its debris or the load that it left did.
    fn is_direct(&self) -> bool {
        self.cause.is_first_hand() && self.cause.source != Source::Gravity
    }
}

/// Entries that are alike but for their bonds and their numbers.
pub(super) struct EntryGroup {
    pub likeness: Likeness,
    pub first_tick: Tick,
    /// The hardest comes first. There is at least one.
    pub entries: Vec<(Tick, LedgerEntry)>,
    pub bonds: BTreeSet<BondId>,
}

impl EntryGroup {
    pub fn hardest(&self) -> &LedgerEntry {
        &self.entries[0].1
    }
}

/// How many of the bonds in a history were broken, and how many others lost health.
#[derive(Clone, Copy, Default)]
pub(super) struct HarmCounts {
    pub broken: usize,
    pub worn: usize,
}

pub(super) struct SubjectHistory {
    pub run_number: u64,
    pub subject: LedgerSubject,
    /// In order of time. For a hit, what it did itself comes first.
    pub groups: Vec<EntryGroup>,
    pub counts: HarmCounts,
    /// The first tick that has not been looked through.
    next_tick: u32,
}

impl SubjectHistory {
    pub fn new(run: &PreviewRun, subject: LedgerSubject) -> Self {
        Self {
            run_number: run.number,
            subject,
            groups: Vec::new(),
            counts: HarmCounts::default(),
            next_tick: 0,
        }
    }

    /// Adds the entries of the ticks that have been recorded since the last call.
    pub fn gather(&mut self, run: &PreviewRun) {
        let mut has_grown = false;
        let Tick(latest) = run.latest_tick();
        for tick in (self.next_tick..=latest).map(Tick) {
            for entry in &run.frame(tick).entries {
                if self.subject.concerns(entry, &run.asset) {
                    self.add(tick, *entry);
                    has_grown = true;
                }
            }
        }
        self.next_tick = latest + 1;
        if !has_grown {
            return;
        }

        for group in &mut self.groups {
            group.entries.sort_by(|(_, a), (_, b)| hardness(b).total_cmp(&hardness(a)));
        }
        if self.is_of_a_hit() {
            self.groups.sort_by_key(|EntryGroup { likeness, first_tick, .. }| {
                (!likeness.is_direct(), likeness.harm, *first_tick)
            });
        }
        self.counts = self.count_harm();
    }

    /// The entry that says best what a hit did itself. `None` if the subject is no hit.
    pub fn leading_entry(&self) -> Option<&LedgerEntry> {
        let direct = || self.groups.iter().filter(|group| group.likeness.is_direct());
        let kind = direct().next().filter(|_| self.is_of_a_hit())?.likeness.kind;
        let of_that_kind = direct().filter(|group| group.likeness.kind == kind);
        // Of equals, `min_by` keeps the first, which did the most harm.
        of_that_kind.map(EntryGroup::hardest).min_by(|a, b| hardness(b).total_cmp(&hardness(a)))
    }

    fn is_of_a_hit(&self) -> bool {
        matches!(self.subject, LedgerSubject::Hit(_))
    }

    fn add(&mut self, tick: Tick, entry: LedgerEntry) {
        let likeness = Likeness {
            tick: if self.is_of_a_hit() { None } else { Some(tick) },
            cause: entry.cause,
            kind: discriminant(&entry.arithmetic),
            harm: BondHarm::of(&entry),
        };
        let known = self.groups.iter().rposition(|group| group.likeness == likeness);
        let index = known.unwrap_or_else(|| {
            let (entries, bonds) = Default::default();
            self.groups.push(EntryGroup { likeness, first_tick: tick, entries, bonds });
            self.groups.len() - 1
        });
        self.groups[index].entries.push((tick, entry));
        self.groups[index].bonds.insert(entry.bond);
    }

    /// A bond can be reached again and again, and counts by the worst.
    fn count_harm(&self) -> HarmCounts {
        let bonds_with = |harm: BondHarm| -> BTreeSet<BondId> {
            let groups = self.groups.iter().filter(|group| group.likeness.harm == harm);
            groups.flat_map(|group| group.bonds.iter().copied()).collect()
        };
        let broken = bonds_with(BondHarm::Broken);
        let worn = bonds_with(BondHarm::Worn).difference(&broken).count();
        HarmCounts { broken: broken.len(), worn }
    }
}

/// How hard an entry hit its bond. The unit depends on the kind of entry, so this is only for sorting.
fn hardness(entry: &LedgerEntry) -> f64 {
    match entry.arithmetic {
        Arithmetic::Hit { amount, .. } | Arithmetic::Sustained { amount, .. } => amount,
        Arithmetic::GatedHit { damage, falloff, .. } => damage * falloff,
        Arithmetic::Spread { falloff } => falloff,
        Arithmetic::Crush { crush, .. } => crush,
        Arithmetic::ChunkCut { .. } | Arithmetic::Pierce { .. } | Arithmetic::Snap { .. } => {
            f64::INFINITY
        }
        Arithmetic::Stress(stress) => stress.stress / entry.before,
    }
}
