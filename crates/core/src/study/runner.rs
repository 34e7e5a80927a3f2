//! Simulates the cases of experiments, several at a time.
//!
//! Throughout `study`, a `progress_share` is the fraction of the remaining progress that a piece of
//! work accounts for; see [`Progress::steps`].

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use blastlab_geometry::{Asset, Progress, ProgressSteps};
use blastlab_runtime::{Stand, Tick};

use super::{Case, Evidence, Miss, Outcome, check_expectation};
use crate::{
    document::{Expectation, Flaw, Scenario},
    sim::{AssetCache, Keep, Outline, PlacedAsset, SceneRecording, Setup, SetupError, stand_of},
};

/// A run that a watcher may have stopped early.
pub(super) struct WatchedRun<T> {
    pub recording: SceneRecording,
    /// The value that the watcher stopped the run with. `None` if the run reached its end or was cancelled.
    pub verdict: Option<T>,
}

/// Makes runs, and fractures each asset only once however many runs and experiments use it.
pub struct Runner<'a> {
    pub progress: &'a Progress,
    assets: AssetCache,
    /// True if every run measures its cover in each tick. Otherwise only those do that expect some.
    keeps_cover_history: bool,
}

impl<'a> Runner<'a> {
    pub fn new(progress: &'a Progress) -> Self {
        Self::with_assets(progress, AssetCache::default())
    }

    /// A runner that finds what earlier ones have left in `assets`.
    pub fn with_assets(progress: &'a Progress, assets: AssetCache) -> Self {
        Self { progress, assets, keeps_cover_history: false }
    }

    /// Makes every run measure its cover in each tick, as the CSV and the HTML report need.
    pub fn with_cover_history(self) -> Self {
        Self { keeps_cover_history: true, ..self }
    }

    /// The active object's asset.
    pub(super) fn asset(&self, scenario: &Scenario) -> Result<Arc<Asset>, SetupError> {
        self.assets.asset(scenario, scenario.active(), self.progress)
    }

    /// All of the case's objects, ready to be run.
    pub fn objects(&self, case: &Case) -> Result<Vec<PlacedAsset>, SetupError> {
        self.assets.place(&case.scenario, case.setups()?, self.progress)
    }

    pub(super) fn outline(&self, scenario: &Scenario) -> Result<Arc<Outline>, SetupError> {
        self.assets.outline(scenario, self.progress)
    }

    /// Works out whether the active object stands. `keep_loads` reduces the case's setup to the loads that count.
    pub(super) fn stand(
        &self,
        case: &Case,
        keep_loads: impl Fn(&Setup) -> Setup,
    ) -> Result<Stand, SetupError> {
        Ok(stand_of(self.asset(&case.scenario)?, keep_loads(&case.setup()?), self.progress))
    }

    /// Works out whether the asset carries its own weight, with no wind.
    pub(crate) fn stand_in_still_air(&self, case: &Case) -> Result<Stand, SetupError> {
        self.stand(case, |setup| setup.in_still_air(Setup::STANDING_TIME))
    }

    /// Runs the case, and calls `watch` after each tick, which may stop it.
    pub(super) fn run<T: Send>(
        &self,
        case: &Case,
        mut watch: impl FnMut(&SceneRecording) -> ControlFlow<T> + Send,
    ) -> Result<WatchedRun<T>, SetupError> {
        let objects = self.objects(case)?;
        let watch_or_cancel = |recording: &SceneRecording| {
            if self.progress.is_cancelled() {
                return ControlFlow::Break(None);
            }
            watch(recording).map_break(Some)
        };
        let is_about_cover = |expectation: &Expectation| {
            matches!(expectation.condition(), Expectation::CoverLeft { .. })
        };
        let needs_cover =
            self.keeps_cover_history || case.scenario.expectations.iter().any(is_about_cover);
        let keep = if needs_cover { Keep::CoverHistory } else { Keep::FirstAndLatest };
        let (recording, stop) = SceneRecording::run(objects, keep, watch_or_cancel);
        Ok(WatchedRun { recording, verdict: stop.flatten() })
    }

    /// Runs the case to its end. Each tick takes one step of `ticks`.
    pub(crate) fn outcome(
        &self,
        case: &Case,
        ticks: Option<&ProgressSteps<'_>>,
    ) -> Result<Outcome, SetupError> {
        let run = self.run::<()>(case, |_| {
            if let Some(ticks) = ticks {
                ticks.take_one();
            }
            ControlFlow::Continue(())
        })?;
        Ok(Outcome::new(case.clone(), run.recording))
    }

    /// Runs the case up to the tick `last`, and keeps every frame.
    pub fn recording(
        &self,
        case: &Case,
        last: Tick,
        progress_share: f64,
    ) -> Result<SceneRecording, SetupError> {
        let objects = self.objects(case)?;
        let end = objects[0].setup.last_tick;
        let ticks = self.progress.steps(last.min(end).0 as usize + 1, progress_share);
        let watch = |recording: &SceneRecording| {
            ticks.take_one();
            let overflow = recording.overflow();
            if overflow.is_some() || recording.latest_tick() >= last || self.progress.is_cancelled()
            {
                return ControlFlow::Break(overflow);
            }
            ControlFlow::Continue(())
        };

        let (recording, stop) = SceneRecording::run(objects, Keep::Every, watch);
        match stop.flatten() {
            Some(overflow) => Err(Flaw::at("duration", overflow).into()),
            None => Ok(recording),
        }
    }

    /// The way in which the case first fails an expectation, if it does. The run stops as soon as the
    /// answer is known, which spares the long collapses of weak materials.
    pub(crate) fn first_miss(&self, case: &Case) -> Result<Option<Miss>, SetupError> {
        if self.progress.is_cancelled() {
            return Ok(None);
        }
        let mut undecided: Vec<_> = case.scenario.expectations.iter().collect();
        let watch = |recording: &SceneRecording| {
            let evidence =
                Evidence::of(recording, &case.scenario, case.configuration.severity_bands);
            let mut miss = None;
            undecided.retain(|expectation| {
                let Some(result) = check_expectation(expectation, &evidence) else { return true };
                miss = miss.or(result.miss);
                false
            });
            if miss.is_some() || undecided.is_empty() {
                return ControlFlow::Break(miss);
            }
            ControlFlow::Continue(())
        };
        Ok(self.run(case, watch)?.verdict.flatten())
    }
}

/// Maps `jobs` in order, working on as many at a time as there are threads.
///
/// Each worker gets a thread pool of its own. A job that waited in a shared pool would steal another
/// whole run, and would hold up the editor's preview too.
pub(crate) fn parallel_map<T: Sync, R: Send>(jobs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let worker_count = rayon::current_num_threads().min(jobs.len());
    let next_job = AtomicUsize::new(0);
    let take_jobs = || {
        let mut results = Vec::new();
        loop {
            let index = next_job.fetch_add(1, Relaxed);
            let Some(job) = jobs.get(index) else { return results };
            results.push((index, work(job)));
        }
    };
    let worker = || {
        let threads = rayon::current_num_threads() / worker_count;
        match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => pool.install(take_jobs),
            Err(_) => take_jobs(),
        }
    };

    let mut results: Vec<(usize, R)> = Vec::new();
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..worker_count).map(|_| scope.spawn(worker)).collect();
        for worker in workers {
            results.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
