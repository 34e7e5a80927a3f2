//! Many runs at once.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use super::Outcome;
use crate::{
    asset::Asset,
    material::Library,
    progress::Progress,
    project::{Configuration, Scenario},
    sim::{Setup, SetupError, Tick},
};

/// All that a run is made from, and what to call it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Case {
    pub name: String,
    pub scenario: Scenario,
    pub library: Arc<Library>,
    pub configuration: Configuration,
}

/// Numbers the names that an earlier one has, as baselines and reports go by name.
pub(crate) fn tell_apart<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut seen: HashMap<String, usize> = HashMap::new();
    for name in names {
        let count = seen.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *name += &format!(" ({count})");
        }
    }
}

impl Case {
    pub(super) fn setup(&self) -> Result<Setup, SetupError> {
        Setup::new(&self.scenario, &self.library, &self.configuration)
    }

    pub(super) fn asset(&self, progress: &Progress) -> Result<Arc<Asset>, SetupError> {
        Ok(self.scenario.build_asset(&progress.silent())?.into())
    }

    fn has_the_asset_of(&self, other: &Self) -> bool {
        let key = |Self { scenario, .. }: &Self| (scenario.recipe(), scenario.family.anchoring());
        key(self) == key(other)
    }
}

/// In the order of the cases; `None` if it was cancelled. Cases with one asset fracture it once.
pub(crate) fn run_all(
    cases: &[Case],
    progress: &Progress,
) -> Option<Vec<Result<Outcome, SetupError>>> {
    let first_alike =
        |case: &Case| cases.iter().position(|it| it.has_the_asset_of(case)).unwrap_or(0);
    let indexed: Vec<(usize, &Case, usize)> =
        cases.iter().enumerate().map(|(index, it)| (index, it, first_alike(it))).collect();
    let assets = side_by_side(&indexed, |&(index, case, first)| {
        (index == first).then(|| case.asset(progress))
    });

    let ticks: f64 =
        cases.iter().map(|case| f64::from(Tick::of_event(case.scenario.duration).0)).sum();
    let done = AtomicUsize::new(0);
    let outcomes = side_by_side(&indexed, |&(_, case, first)| {
        let on_tick = || {
            progress.reach(done.fetch_add(1, Relaxed) as f64 / ticks);
            !progress.is_cancelled()
        };
        let setup = case.setup()?;
        let asset = assets[first].clone().unwrap_or_else(|| case.asset(progress))?;
        Ok(Outcome::of(case, asset, setup, on_tick))
    });
    (!progress.is_cancelled()).then_some(outcomes)
}

/// Works on as many items at a time as there are threads. Each gets a pool of its own, as one that
/// waited in a shared pool would take on another whole run, and hold up the editor's preview too.
pub(super) fn side_by_side<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let workers = rayon::current_num_threads().min(items.len());
    let next = AtomicUsize::new(0);
    let take_turns = || -> Vec<(usize, R)> {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
        turns.map_while(|index| Some((index, work(items.get(index)?)))).collect()
    };
    let in_own_pool = || match rayon::ThreadPoolBuilder::new()
        .num_threads(rayon::current_num_threads() / workers)
        .build()
    {
        Ok(pool) => pool.install(take_turns),
        Err(_) => take_turns(),
    };
    let mut results: Vec<(usize, R)> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..workers).map(|_| scope.spawn(in_own_pool)).collect();
        threads
            .into_iter()
            .flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
