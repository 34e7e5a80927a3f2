//! The latest batch: its runs as they arrive, its baseline, and whether it still holds.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        mpsc::{Receiver, channel},
    },
};

use blastlab_core::{
    disk::ProjectFolder,
    project::variants::outdated_in,
    report::{OutdatedVariant, Report},
    study::{Baseline, Case, Comparison, HitTable, Repeats, RunRecord, Runner, comparison_summary},
};
use egui::{ColorImage, Context, TextureOptions};

use super::{
    command::BatchKind,
    entry::{BatchEntry, THUMBNAIL_SIZE},
    running::BatchOrder,
    settings::BatchSettings,
};
use crate::{
    editor::{job::Job, shell::Graphics, workspace::Opening},
    render::Picture,
};

pub(super) struct LoadedBaseline {
    pub file_name: String,
    pub baseline: Baseline,
}

/// The names of a baseline's runs that a batch lacks.
#[derive(Default)]
pub(super) struct MissingRuns {
    /// The runs whose scenarios are gone from the project.
    pub vanished: Vec<String>,
    pub not_run: Vec<String>,
}

/// What a job brings for some of the entries, by their positions in the experiment.
enum EntryUpdates {
    /// The end of the runs, with the counts for the targets.
    Pictures(HashMap<usize, Picture>, HitTable),
    Repeats(HashMap<usize, RunRecord>),
}

/// What a batch was run with.
struct BatchInputs {
    case: Arc<Case>,
    settings: BatchSettings,
}

/// The runs of a batch that is under way, as they end.
struct Arrivals {
    entries: Receiver<BatchEntry>,
    /// These are taken when the first run ends. Until then the former results stay on show.
    inputs: Option<BatchInputs>,
}

/// What a baseline is good for: batches of one kind, on one scenario unless they are of the whole project.
#[derive(PartialEq)]
struct BaselineScope {
    kind: BatchKind,
    scenario: Option<String>,
}

#[derive(Default)]
pub(super) struct Batch {
    /// Makes the runs, or afterwards repeats those that differ from the baseline.
    job: Option<Job<EntryUpdates>>,
    arrivals: Option<Arrivals>,
    entries: Vec<BatchEntry>,
    targets: HitTable,
    /// What `entries` were run with.
    inputs: Option<BatchInputs>,
    /// True if some of the runs have yet to end, or were cancelled.
    is_partial: bool,
    number: u64,
    baseline: Option<LoadedBaseline>,
    /// The scope of the batch that was last asked for.
    scope: Option<BaselineScope>,
    /// The tolerance that the entries are ranked by.
    tolerance: f64,
}

impl Batch {
    /// In the experiment's order, or with a baseline the change that matters most first.
    pub fn entries(&self) -> &[BatchEntry] {
        &self.entries
    }

    /// The project's targets. It is empty unless the whole project was run.
    pub fn targets(&self) -> &HitTable {
        &self.targets
    }

    /// What has changed most since the baseline, and why. `None` without a baseline.
    pub fn summary(&self, tolerance: f64) -> Option<String> {
        let compared = self
            .entries
            .iter()
            .filter_map(|entry| Some((entry.name.as_str(), entry.comparison.as_ref()?)));
        comparison_summary(&Vec::from_iter(compared), tolerance)
    }

    /// Counts the batches, so that each starts with its cards scrolled to the top.
    pub fn number(&self) -> u64 {
        self.number
    }

    pub fn baseline(&self) -> Option<&LoadedBaseline> {
        self.baseline.as_ref()
    }

    /// From 0 to 1 while runs are being made or repeated.
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::progress)
    }

    /// Whether the entries are those of a batch that is still running.
    pub fn is_filling(&self) -> bool {
        self.job.is_some()
            && self.arrivals.as_ref().is_none_or(|arrivals| arrivals.inputs.is_none())
    }

    pub fn start(&mut self, window: &Context, order: BatchOrder) {
        let kind = order.settings.kind;
        let scenario = if order.settings.is_of_the_project() {
            None
        } else {
            Some(order.open_case.name.clone())
        };
        let scope = Some(BaselineScope { kind, scenario });
        // A baseline is for the runs that it was loaded with, and for those again after an edit.
        if scope != self.scope {
            self.scope = scope;
            self.set_baseline(None);
        }

        let (sender, entries) = channel();
        let inputs =
            BatchInputs { case: order.open_case.clone(), settings: order.settings.clone() };
        self.arrivals = Some(Arrivals { entries, inputs: Some(inputs) });
        let waker = window.clone();
        self.job = Some(Job::spawn(window, move |progress| {
            let (pictures, targets) = order.run(progress, |entry| {
                // No one receives after a cancel.
                let _ = sender.send(entry);
                waker.request_repaint();
            });
            EntryUpdates::Pictures(pictures, targets)
        }));
    }

    #[cfg(test)]
    pub fn start_panicking_job(&mut self, message: &'static str) {
        self.job = Some(Job::spawn(&Context::default(), move |_| panic!("{message}")));
    }

    pub fn cancel(&mut self) {
        self.job = None;
        self.arrivals = None;
    }

    pub fn set_baseline(&mut self, baseline: Option<LoadedBaseline>) {
        self.baseline = baseline;
        self.compare_and_sort();
    }

    /// Takes in the runs that have ended, and draws one thumbnail, so that no frame waits for them all.
    pub fn update(&mut self, window: &Context, graphics: &Graphics, tolerance: f64) {
        if tolerance != self.tolerance {
            self.tolerance = tolerance;
            self.compare_and_sort();
        }
        let result = Job::finish(&mut self.job);
        self.take_arrivals(result.is_some());
        match result {
            Some(Ok(updates)) => self.apply(updates),
            Some(Err(panic)) => {
                self.entries =
                    vec![BatchEntry::new("The batch".to_owned(), Err(panic.into()), true)];
                self.inputs = None;
            }
            None => {}
        }
        if self.job.is_none() && !self.is_partial {
            self.repeat_those_that_differ(window, tolerance);
        }
        self.draw_next_thumbnail(window, graphics);
    }

    fn take_arrivals(&mut self, has_ended: bool) {
        let Some(arrivals) = &mut self.arrivals else { return };
        let arrived: Vec<BatchEntry> = arrivals.entries.try_iter().collect();
        if arrived.is_empty() && !has_ended {
            return;
        }
        if let Some(inputs) = arrivals.inputs.take() {
            self.inputs = Some(inputs);
            self.entries.clear();
            self.targets = HitTable::default();
            self.number += 1;
        }
        self.entries.extend(arrived);
        self.is_partial = !has_ended;
        if has_ended {
            self.arrivals = None;
        }
        self.compare_and_sort();
    }

    fn apply(&mut self, mut updates: EntryUpdates) {
        for entry in &mut self.entries {
            match &mut updates {
                EntryUpdates::Pictures(pictures, _) => {
                    entry.picture = pictures.remove(&entry.position).or(entry.picture.take());
                }
                EntryUpdates::Repeats(records) => {
                    entry.record = records.remove(&entry.position).or(entry.record.take());
                }
            }
        }
        if let EntryUpdates::Pictures(_, targets) = updates {
            self.targets = targets;
        }
        self.compare_and_sort();
    }

    fn compare_and_sort(&mut self) {
        for entry in &mut self.entries {
            entry.comparison = match (&self.baseline, &entry.record) {
                (Some(loaded), Some(record)) => Some(loaded.baseline.compare(record)),
                _ => None,
            };
        }
        self.entries.sort_by_key(|entry| entry.position);
        self.entries.sort_by(|a, b| match (&a.comparison, &b.comparison) {
            (Some(a), Some(b)) => a.rank_against(b, self.tolerance),
            (a, b) => b.is_some().cmp(&a.is_some()),
        });
    }

    /// A run that differs from its baseline may only be noise, which its repeats will show.
    fn repeat_those_that_differ(&mut self, window: &Context, tolerance: f64) {
        let differs = |comparison: &Comparison| comparison.beyond(tolerance).next().is_some();
        let mut positions = Vec::new();
        let mut runs = Vec::new();
        for entry in &mut self.entries {
            if !entry.is_repeated
                && entry.comparison.as_ref().is_some_and(differs)
                && let Some(run) = entry.to_repeat()
            {
                entry.is_repeated = true;
                positions.push(entry.position);
                runs.push(run);
            }
        }
        if runs.is_empty() {
            return;
        }
        self.job = Some(Job::spawn(window, move |progress| {
            let mut cases: Vec<_> =
                runs.iter_mut().map(|(outcome, record)| (&outcome.case, record)).collect();
            Repeats::USUAL.add_all(&mut cases, &Runner::new(progress));
            let records = runs.into_iter().map(|(_, record)| record);
            EntryUpdates::Repeats(positions.into_iter().zip(records).collect())
        }));
    }

    fn draw_next_thumbnail(&mut self, window: &Context, graphics: &Graphics) {
        let next = self.entries.iter_mut().find_map(|entry| Some((entry.picture.take()?, entry)));
        let Some((picture, entry)) = next else { return };
        let Some(mut renderer) = graphics.renderer() else { return };

        let pixels = renderer.image(&picture, THUMBNAIL_SIZE).rgb();
        let image = ColorImage::from_rgb(THUMBNAIL_SIZE.map(|side| side as usize), &pixels);
        entry.thumbnail = Some(window.load_texture(&entry.name, image, TextureOptions::LINEAR));
        window.request_repaint();
    }

    /// Why the results say nothing of the documents and the settings as they are `now`, if they do not.
    /// Opening one of the batch's runs is no change.
    pub fn why_out_of_date(
        &self,
        now: Option<&Arc<Case>>,
        settings: &BatchSettings,
    ) -> Option<&'static str> {
        if self.job.is_some() {
            return Some(match &self.arrivals {
                Some(Arrivals { inputs: Some(_), .. }) => "these are still the former results",
                Some(_) => "some runs have yet to end",
                None => "the runs that differ are being repeated, to tell noise from change",
            });
        }
        if self.is_partial {
            return Some("the batch was cancelled");
        }
        let then = self.inputs.as_ref()?;
        if then.settings.kind == BatchKind::Project
            && then.settings.required_seeds != settings.required_seeds
        {
            return Some("they were run on another number of seeds");
        }
        let Some(now) = now else { return Some("the documents cannot be run as they are now") };

        if self.is_edited(&then.case, now)
            || self.entries.iter().any(|entry| entry.has_changed_on_disk(&now.scenario))
        {
            return Some("out of date, run again");
        }
        None
    }

    fn is_edited(&self, then: &Arc<Case>, now: &Arc<Case>) -> bool {
        if Arc::ptr_eq(then, now) {
            return false;
        }
        let was_run = || {
            then.scenario == now.scenario
                || self.entries.iter().any(|entry| entry.is_of(&now.scenario))
        };
        then.library != now.library || then.configuration != now.configuration || !was_run()
    }

    /// No run counts as missing if some scenarios were left out on purpose.
    pub fn missing_from(&self, baseline: &Baseline) -> MissingRuns {
        let settings = self.inputs.as_ref().map(|inputs| &inputs.settings);
        let is_project = settings.is_none_or(|settings| settings.kind == BatchKind::Project);
        let has_only_users = is_project && settings.is_some_and(|settings| settings.only_users);
        if self.is_partial || has_only_users {
            return MissingRuns::default();
        }

        let names: Vec<String> = self.entries.iter().map(|entry| entry.name.clone()).collect();
        let missing = baseline.not_among(&names.iter().map(String::as_str).collect::<Vec<_>>());
        let (vanished, not_run) = missing
            .into_iter()
            .partition(|name| is_project && Baseline::has_vanished(name, &names));
        MissingRuns { vanished, not_run }
    }

    /// The runs of the loaded baseline that the batch lacks.
    pub fn missing_runs(&self) -> MissingRuns {
        self.baseline.as_ref().map(|loaded| self.missing_from(&loaded.baseline)).unwrap_or_default()
    }

    /// What shows an entry in the preview: its file, or else a scenario without one.
    pub fn opening_of(&self, position: usize) -> Option<Opening> {
        let entry = self.entries.get(position)?;
        let Case { name, scenario, .. } = &entry.ended()?.case;
        let BatchInputs { case, settings } = self.inputs.as_ref()?;
        if let Some(origin) = entry.origin.as_ref().filter(|_| settings.kind == BatchKind::Project)
        {
            return Some(origin.opening.clone());
        }
        let varied = &case.name;
        let name = if varied == name || settings.is_of_the_project() {
            name.clone()
        } else {
            format!("{varied}, {name}")
        };
        Some(Opening::Variation(name, scenario.clone().into()))
    }

    pub fn report(&self, tolerance: f64, project: &ProjectFolder) -> Report<'_> {
        let mut runs = Vec::new();
        let mut errors = Vec::new();
        let mut outdated = Vec::new();
        for entry in &self.entries {
            match &entry.outcome {
                Ok(outcome) => {
                    runs.push((&**outcome, entry.comparison.clone()));
                    for (position, cause) in outdated_in(&outcome.case, project) {
                        let name = outcome.case.library.materials[position].name.clone();
                        outdated.push(OutdatedVariant {
                            run: entry.name.clone(),
                            name,
                            cause: cause.to_string(),
                        });
                    }
                }
                Err(error) => errors.push((entry.name.as_str(), error.to_string())),
            }
        }

        let MissingRuns { vanished, not_run } = self.missing_runs();
        let mut report = Report {
            runs,
            errors,
            tolerance,
            project: None,
            baseline: self.baseline.as_ref().map(|loaded| loaded.file_name.clone()),
            baseline_lacks_repeats: self
                .baseline
                .as_ref()
                .is_some_and(|loaded| loaded.baseline.lacks_repeats_and_inputs()),
            vanished,
            not_run,
            outdated,
            targets: self.targets.clone(),
        };
        report.hide_absolute_paths(project);
        report
    }
}
