//! Makes the runs of experiments.

use std::{
    ops::ControlFlow,
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use blastlab_geometry::{Anchors, Asset, Progress, Steps};

use super::{Case, Evidence, Miss, Outcome, examine};
use crate::{
    document::{Flaw, Recipe, Scenario},
    sim::{Keep, Recording, Setup, SetupError, Stand, Tick, stand_of},
};

/// An asset that is fractured by whichever run needs it first.
type SharedAsset = Arc<OnceLock<Result<Arc<Asset>, SetupError>>>;
type AssetKey = (Recipe, Option<Anchors>);

/// It fractures each asset once, however many runs and experiments have it.
pub struct Runner<'a> {
    pub progress: &'a Progress,
    assets: Mutex<Vec<(AssetKey, SharedAsset)>>,
}

impl<'a> Runner<'a> {
    pub fn new(progress: &'a Progress) -> Self {
        Self { progress, assets: Mutex::default() }
    }

    pub(super) fn asset(&self, scenario: &Scenario) -> Result<Arc<Asset>, SetupError> {
        let key = (scenario.recipe(), scenario.family.anchoring());
        let mut assets = self.assets.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = match assets.iter().find(|(known, _)| *known == key) {
            Some((_, shared)) => shared.clone(),
            None => assets.push_mut((key, Arc::default())).1.clone(),
        };
        drop(assets);
        shared.get_or_init(|| Ok(scenario.build_asset(&self.progress.silent())?.into())).clone()
    }

    /// `still` picks what of the case's setup counts.
    pub(super) fn stand(
        &self,
        case: &Case,
        still: impl Fn(&Setup) -> Setup,
    ) -> Result<Stand, SetupError> {
        Ok(stand_of(self.asset(&case.scenario)?, still(&case.setup()?), self.progress))
    }

    /// `watch` may stop it, with a value or without.
    pub(super) fn run<T: Send>(
        &self,
        case: &Case,
        mut watch: impl FnMut(&Recording) -> ControlFlow<Option<T>> + Send,
    ) -> Result<(Recording, Option<T>), SetupError> {
        let (setup, asset) = (case.setup()?, self.asset(&case.scenario)?);
        let watch = |it: &Recording| {
            if self.progress.is_cancelled() { ControlFlow::Break(None) } else { watch(it) }
        };
        let (recording, stop) = Recording::run(asset, setup, Keep::FirstAndLatest, watch);
        Ok((recording, stop.flatten()))
    }

    /// Each tick takes one of `ticks`.
    pub(super) fn outcome(
        &self,
        case: &Case,
        ticks: Option<&Steps<'_>>,
    ) -> Result<Outcome, SetupError> {
        let (recording, _) = self.run::<()>(case, |_| {
            ticks.inspect(|it| it.take_one());
            ControlFlow::Continue(())
        })?;
        Ok(Outcome::new(case.clone(), recording))
    }

    /// With every frame up to `last`. It counts for `share` of the progress that is left.
    pub fn recording(&self, case: &Case, last: Tick, share: f64) -> Result<Recording, SetupError> {
        let (setup, asset) = (case.setup()?, self.asset(&case.scenario)?);
        let ticks = self.progress.steps(last.min(setup.last_tick).0 as usize + 1, share);
        let watch = |it: &Recording| {
            ticks.take_one();
            let is_done = it.latest_tick() >= last || self.progress.is_cancelled();
            match it.overflow() {
                None if !is_done => ControlFlow::Continue(()),
                overflow => ControlFlow::Break(overflow),
            }
        };
        let (recording, stop) = Recording::run(asset, setup, Keep::Every, watch);
        stop.flatten().map_or(Ok(recording), |cause| Err(Flaw::at("duration", cause).into()))
    }

    /// The run stops as soon as anything fails, which spares the long collapses of weak values.
    pub(super) fn first_miss(&self, case: &Case) -> Result<Option<Miss>, SetupError> {
        if self.progress.is_cancelled() {
            return Ok(None);
        }
        let mut open: Vec<_> = case.scenario.expectations.iter().collect();
        let watch = |recording: &Recording| {
            let evidence =
                Evidence::of(recording, &case.scenario, case.configuration.severity_bands);
            let mut miss = None;
            open.retain(|it| {
                examine(it, &evidence).inspect(|found| miss = miss.or(found.miss)).is_none()
            });
            if miss.is_some() || open.is_empty() {
                ControlFlow::Break(miss)
            } else {
                ControlFlow::Continue(())
            }
        };
        Ok(self.run(case, watch)?.1)
    }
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
