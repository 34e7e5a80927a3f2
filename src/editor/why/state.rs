use blastlab_core::{
    sim::{Arithmetic, LedgerEntry, Tick},
    study::Subject,
};
use blastlab_geometry::BondId;

use crate::editor::Run;

/// The ledger's entries on what is selected, gathered as the run comes in.
#[derive(Default)]
pub(crate) struct Why {
    /// The run, the subject, and the first tick that has not been looked through.
    gathered: Option<(u64, Subject, u32)>,
    /// In order of time; for a hit, the hardest of each tick first.
    pub entries: Vec<(Tick, LedgerEntry)>,
    /// How many bonds it broke, wore, and left as they were.
    pub tally: [usize; 3],
}

impl Why {
    pub fn follow(&mut self, run: Option<&Run>, subject: Option<Subject>) {
        let Some((run, subject)) = run.zip(subject) else { return *self = Self::default() };
        let known =
            self.gathered.filter(|&(number, known, _)| (number, known) == (run.number, subject));
        let start = known.map_or(0, |(.., next)| next);
        self.entries.truncate(if known.is_some() { usize::MAX } else { 0 });
        let count = self.entries.len();
        for tick in (start..=run.latest_tick().0).map(Tick) {
            let entries =
                run.frame(tick).entries.iter().filter(|it| subject.concerns(it, &run.asset));
            self.entries.extend(entries.map(|entry| (tick, *entry)));
        }
        if matches!(subject, Subject::Hit(_)) && self.entries.len() > count {
            // What it did itself comes before what its debris and the load then did.
            self.entries.sort_by(|(tick_a, a), (tick_b, b)| {
                tick_a.cmp(tick_b).then_with(|| hardness(b).total_cmp(&hardness(a)))
            });
        }
        if known.is_none() || self.entries.len() > count {
            self.tally = self.count();
        }
        self.gathered = Some((run.number, subject, run.latest_tick().0 + 1));
    }

    pub fn subject(&self) -> Option<Subject> {
        self.gathered.map(|(_, subject, _)| subject)
    }

    fn count(&self) -> [usize; 3] {
        let mut fates: Vec<(BondId, usize)> = (self.entries.iter())
            .map(|(_, it)| {
                (
                    it.bond,
                    if it.after == 0.0 {
                        0
                    } else if it.after < it.before {
                        1
                    } else {
                        2
                    },
                )
            })
            .collect();
        // A bond can be reached again and again, and counts by the worst.
        fates.sort_unstable();
        fates.dedup_by_key(|(bond, _)| *bond);
        [0, 1, 2].map(|fate| fates.iter().filter(|it| it.1 == fate).count())
    }
}

fn hardness(entry: &LedgerEntry) -> f64 {
    match entry.arithmetic {
        Arithmetic::Hit { falloff, .. }
        | Arithmetic::GatedHit { falloff, .. }
        | Arithmetic::Spread { falloff } => falloff,
        Arithmetic::Crush { crush, .. } => crush,
        Arithmetic::ChunkCut { .. } | Arithmetic::Snap { .. } => f64::INFINITY,
        Arithmetic::Sustained { amount, .. } => amount,
        Arithmetic::Stress(stress) => stress.stress / entry.before,
    }
}
