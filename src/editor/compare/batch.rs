use std::{
    collections::HashMap,
    sync::{
        Arc,
        mpsc::{Receiver, channel},
    },
};

use blastlab_core::{
    diagnostic::FileError,
    disk::{ProjectFolder, stamp},
    document::{Scenario, Stamp},
    project::{GeometryStore, Samples, is_fresh, variants::outdated_in},
    report::{OutdatedVariant, Report},
    sections::Channel,
    study::{
        Baseline, Case, Comparison, Experiment, Outcome, Repeats, RunRecord, Runner, Trial,
        is_accepted,
    },
};
use blastlab_geometry::Progress;
use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use super::set::{BatchSettings, Set};
use crate::{
    editor::{Job, Opening, Workspace, shell::graphics::Graphics},
    render::Picture,
};

pub(crate) const THUMBNAIL: [u32; 2] = [448, 256];

pub(crate) struct Entry {
    pub name: String,
    /// In the batch's experiment.
    position: usize,
    pub outcome: Result<Arc<Outcome>, String>,
    /// There is one if there is an outcome.
    pub record: Option<RunRecord>,
    is_repeated: bool,
    pub comparison: Option<Comparison>,
    /// If it is one of the project's scenarios.
    listed_as: Option<Opening>,
    /// The state of that scenario's file before it was read.
    stamp: Stamp,
    /// Until it has been drawn.
    /// The channel that a vehicle's picture shows, and the top of the scale that it needs.
    pub scale: Option<(Channel, f64)>,
    picture: Option<Picture>,
    pub thumbnail: Option<TextureHandle>,
}

/// What a job brings for some of the entries, by their positions.
pub(crate) enum Addition {
    /// Vehicles on one scale, which is known only once all runs have ended.
    Pictures(HashMap<usize, Picture>),
    Repeats(HashMap<usize, RunRecord>),
}

/// The runs of a job, as they end.
struct Arrivals {
    entries: Receiver<Entry>,
    /// What becomes [`Batch::of`]. The former results stay until it is taken.
    of: Option<Arc<Case>>,
    settings: BatchSettings,
}

#[derive(Default)]
pub(crate) struct Batch {
    pub job: Option<Job<Addition>>,
    arrivals: Option<Arrivals>,
    /// Whether some of its runs have yet to end, or were cancelled.
    is_partial: bool,
    /// What its entries were run with.
    settings: BatchSettings,
    /// Whether expectations are now required on another number of seeds.
    has_other_seeds: bool,
    /// With a baseline, the largest change comes first.
    pub entries: Vec<Entry>,
    /// The documents as they were when it was run.
    of: Option<Arc<Case>>,
    /// What was last asked for: the set, and the scenario that it varies.
    subject: Option<(Set, Option<String>)>,
    /// Counts the batches.
    pub number: u64,
    /// The baseline that the runs are compared with, and the name of its file.
    pub baseline: Option<(String, Baseline)>,
}

impl Batch {
    /// `material` is the position of the selected one.
    pub fn start(
        &mut self,
        context: &Context,
        workspace: &Workspace,
        open: Arc<Case>,
        settings: BatchSettings,
        material: usize,
    ) {
        // A baseline is for the runs that it was loaded with, and for those again after an edit.
        let subject = (settings.set, (settings.set != Set::Project).then(|| open.name.clone()));
        if self.subject.replace(subject.clone()) != Some(subject) {
            self.set_baseline(None);
        }
        let listed = if settings.set == Set::Project { workspace.scenarios() } else { Vec::new() };
        let dark = context.global_style().visuals.dark_mode;
        let ((sender, entries), window) = (channel(), context.clone());
        self.arrivals =
            Some(Arrivals { entries, of: Some(open.clone()), settings: settings.clone() });
        let work = move |progress: &Progress| {
            let stamps: Vec<Stamp> = listed.iter().map(|it| stamp_of(&it.opening)).collect();
            let (mut subjects, mut geometry) = (Vec::new(), GeometryStore::default());
            for entry in &listed {
                let scenario = if entry.is_open {
                    Ok(open.scenario.clone())
                } else {
                    read(&entry.opening, &mut geometry)
                };
                let case = scenario.map(|scenario| Case { scenario, ..Case::clone(&open) });
                // Named as the command line names them, so that a baseline serves both.
                subjects.push((entry.name.clone(), case.map_err(|error| error.to_string())));
            }
            if listed.iter().all(|it| !it.is_open) {
                subjects.push((open.name.clone(), Ok(Case::clone(&open))));
            }
            let mut experiment = Experiment::new(subjects, settings.axis().as_slice());
            if settings.only_users && settings.set == Set::Project {
                experiment.retain(|it| it.scenario.materials_in(&it.library).contains(&material));
            }
            if settings.set == Set::Project {
                experiment.seeds = settings.required_seeds;
            }
            let send = |position: usize, Trial { name, subject, result }: Trial<Outcome>| {
                let outcome = result.map(Arc::new).map_err(|error| error.to_string());
                let _ = sender.send(Entry {
                    position,
                    listed_as: listed.get(subject).map(|it| it.opening.clone()),
                    stamp: stamps.get(subject).copied().flatten(),
                    ..Entry::new(name, outcome.clone(), dark)
                });
                window.request_repaint();
                Some((position, outcome.ok()?))
            };
            let ended = experiment.run_each(&Runner::new(progress), send).unwrap_or_default();
            let ended = || ended.iter().flatten();
            // The vehicles that show one channel share its scale.
            let mut pictures = HashMap::new();
            for channel in Channel::ALL {
                let shown =
                    Vec::from_iter(ended().filter(|(_, run)| run.usual_channel() == channel));
                let top =
                    shown.iter().map(|(_, run)| run.top_of_scale(channel)).fold(0.0, f64::max);
                for (position, run) in shown {
                    let own_top = run.top_of_scale(channel);
                    if own_top > 0.0 && own_top < top {
                        pictures.insert(*position, picture_of(run, top, dark));
                    }
                }
            }
            Addition::Pictures(pictures)
        };
        self.job = Some(Job::spawn(context, work));
    }

    pub fn cancel(&mut self) {
        (self.job, self.arrivals) = (None, None);
    }

    fn take_arrivals(&mut self, has_ended: bool) {
        let Some(arrivals) = &mut self.arrivals else { return };
        let mut arrived = Vec::from_iter(arrivals.entries.try_iter());
        if arrived.is_empty() && !has_ended {
            return;
        }
        if let Some(of) = arrivals.of.take() {
            (self.of, self.entries, self.number) = (Some(of), Vec::new(), self.number + 1);
            self.settings.clone_from(&arrivals.settings);
        }
        self.entries.append(&mut arrived);
        self.is_partial = !has_ended;
        self.arrivals.take_if(|_| has_ended);
        self.compare();
    }

    fn add(&mut self, mut addition: Addition) {
        for entry in &mut self.entries {
            match &mut addition {
                Addition::Pictures(all) => {
                    entry.picture = all.remove(&entry.position).or(entry.picture.take())
                }
                Addition::Repeats(all) => {
                    entry.record = all.remove(&entry.position).or(entry.record.take())
                }
            }
        }
        self.compare();
    }

    /// A run that differs from its baseline may only be noise, which its repeats will show.
    fn repeat_those_that_differ(&mut self, context: &Context, tolerance: f64) {
        let differs = |it: &Comparison| it.beyond(tolerance).next().is_some();
        let mut wanted = Vec::new();
        for entry in &mut self.entries {
            if !entry.is_repeated && entry.comparison.as_ref().is_some_and(differs) {
                entry.is_repeated = true;
                wanted.extend(entry.run().map(|run| (entry.position, run)));
            }
        }
        if wanted.is_empty() {
            return;
        }
        self.job = Some(Job::spawn(context, move |progress| {
            let runs = wanted.iter_mut().map(|(_, (outcome, record))| (&outcome.case, record));
            Repeats::USUAL.in_full(&mut Vec::from_iter(runs), &Runner::new(progress));
            Addition::Repeats(wanted.into_iter().map(|(at, (_, record))| (at, record)).collect())
        }));
    }

    /// Takes in the runs that have ended, and draws one picture, so that no frame waits for them all.
    pub fn follow(&mut self, context: &Context, graphics: &Graphics, settings: &BatchSettings) {
        let result = Job::finish(&mut self.job);
        self.take_arrivals(result.is_some());
        match result {
            Some(Ok(addition)) => self.add(addition),
            Some(Err(crash)) => {
                self.entries =
                    vec![Entry::new("The batch".to_owned(), Err(crash.to_string()), true)];
                self.of = None;
            }
            None => {}
        }
        if self.job.is_none() && !self.is_partial {
            self.repeat_those_that_differ(context, settings.tolerance);
        }
        self.has_other_seeds = self.settings.set == Set::Project
            && self.settings.required_seeds != settings.required_seeds;
        let next = self.entries.iter_mut().find_map(|entry| Some((entry.picture.take()?, entry)));
        if let (Some((picture, entry)), Ok(Ok(mut renderer))) =
            (next, graphics.as_ref().map(|it| it.lock()))
        {
            let pixels = renderer.image(&picture, THUMBNAIL).rgb();
            let image = ColorImage::from_rgb(THUMBNAIL.map(|side| side as usize), &pixels);
            entry.thumbnail =
                Some(context.load_texture(&entry.name, image, TextureOptions::LINEAR));
            context.request_repaint();
        }
    }

    /// Why its results say nothing of the documents as they are `now`, if they do not. Opening one of
    /// its runs is no change.
    pub fn why_out_of_date(&self, now: Option<&Arc<Case>>) -> Option<&'static str> {
        match (self.job.is_some(), &self.arrivals) {
            (true, Some(Arrivals { of: Some(_), .. })) => {
                return Some("these are still the former results");
            }
            (true, Some(_)) => return Some("some runs have yet to end"),
            (true, None) => {
                return Some("the runs that differ are being repeated, to tell noise from change");
            }
            (false, _) if self.is_partial => return Some("the batch was cancelled"),
            (false, _) if self.has_other_seeds => {
                return Some("they were run on another number of seeds");
            }
            (false, _) => {}
        }
        let (then, Some(now)) = (self.of.as_ref()?, now) else {
            return Some("the documents cannot be run as they are now");
        };

        let is_open =
            |entry: &Entry| entry.outcome.as_ref().is_ok_and(|it| it.case.scenario == now.scenario);
        let is_edited = !Arc::ptr_eq(then, now)
            && ((&then.library, &then.configuration) != (&now.library, &now.configuration)
                || then.scenario != now.scenario && !self.entries.iter().any(is_open));
        let has_changed = |entry: &Entry| {
            let is_saved_anew =
                entry.listed_as.as_ref().is_some_and(|it| stamp_of(it) != entry.stamp);
            let link =
                entry.outcome.as_ref().ok().and_then(|it| it.case.scenario.family.asset.link());
            is_saved_anew && !is_open(entry) || link.is_some_and(|it| !is_fresh(it))
        };
        (is_edited || self.entries.iter().any(has_changed)).then_some("out of date, run again")
    }

    /// Whether its entries are those of a batch that is still running.
    pub fn is_filling(&self) -> bool {
        self.job.is_some() && self.arrivals.as_ref().is_none_or(|it| it.of.is_none())
    }

    /// The runs of `baseline` whose scenarios are gone from the project, and its other runs that the batch
    /// lacks. There are none of either if some scenarios were left out on purpose.
    pub fn missing_from(&self, baseline: &Baseline) -> (Vec<String>, Vec<String>) {
        let is_the_project = self.settings.set == Set::Project;
        if self.is_partial || is_the_project && self.settings.only_users {
            return Default::default();
        }
        let names = Vec::from_iter(self.entries.iter().map(|entry| entry.name.clone()));
        let missing = baseline.not_among(&Vec::from_iter(names.iter().map(String::as_str)));
        missing.into_iter().partition(|name| is_the_project && Baseline::has_vanished(name, &names))
    }

    /// [`Self::missing_from`] the baseline that the runs are compared with.
    pub fn missing_runs(&self) -> (Vec<String>, Vec<String>) {
        self.baseline.as_ref().map(|(_, baseline)| self.missing_from(baseline)).unwrap_or_default()
    }

    /// What shows an entry in the preview: its file, or else a scenario without one.
    pub fn opening_of(&self, entry: usize) -> Option<Opening> {
        let entry = self.entries.get(entry)?;
        let Case { name, scenario, .. } = &entry.outcome.as_ref().ok()?.case;
        if let Some(opening) = &entry.listed_as {
            return Some(opening.clone());
        }
        let of = &self.of.as_ref()?.name;
        let name = if of == name { name.clone() } else { format!("{of}, {name}") };
        Some(Opening::Variation(name, scenario.clone().into()))
    }

    pub fn set_baseline(&mut self, baseline: Option<(String, Baseline)>) {
        self.baseline = baseline;
        self.compare();
    }

    fn compare(&mut self) {
        for entry in &mut self.entries {
            let pair = self.baseline.as_ref().zip(entry.record.as_ref());
            entry.comparison = pair.map(|((_, baseline), record)| baseline.compare(record));
        }
        self.entries.sort_by_key(|it| it.position);
        self.entries.sort_by(|a, b| Comparison::largest_first(&a.comparison, &b.comparison));
    }

    pub fn report(&self, tolerance: f64, project: &ProjectFolder) -> Report<'_> {
        let runs = self
            .entries
            .iter()
            .filter_map(|it| Some((it.outcome.as_deref().ok()?, it.comparison.clone())));
        let errors = self
            .entries
            .iter()
            .filter_map(|it| Some((it.name.as_str(), it.outcome.as_ref().err()?.clone())));
        let mut outdated = Vec::new();
        for entry in &self.entries {
            let Ok(Outcome { case, .. }) = entry.outcome.as_deref() else { continue };
            for (position, cause) in outdated_in(case, project) {
                let (run, name) =
                    (entry.name.clone(), case.library.materials[position].name.clone());
                outdated.push(OutdatedVariant { run, name, cause: cause.to_string() });
            }
        }
        let (vanished, not_run) = self.missing_runs();
        let mut report = Report {
            runs: runs.collect(),
            errors: errors.collect(),
            tolerance,
            project: None,
            baseline: self.baseline.as_ref().map(|(name, _)| name.clone()),
            wants_renewing: self.baseline.as_ref().is_some_and(|(_, it)| it.wants_renewing()),
            vanished,
            not_run,
            outdated,
        };
        report.hide_absolute_paths(project);
        report
    }
}

impl Entry {
    fn new(name: String, outcome: Result<Arc<Outcome>, String>, dark: bool) -> Self {
        let ended = outcome.as_deref().ok();
        let picture = ended.map(|it| picture_of(it, it.usual_top(), dark));
        Self {
            name,
            position: 0,
            record: ended.map(RunRecord::of),
            scale: ended.map(|run| (run.usual_channel(), run.usual_top())),
            is_repeated: false,
            outcome,
            comparison: None,
            listed_as: None,
            stamp: None,
            picture,
            thumbnail: None,
        }
    }

    /// For a job to work on.
    pub fn run(&self) -> Option<(Arc<Outcome>, RunRecord)> {
        self.outcome.clone().ok().zip(self.record.clone())
    }

    /// Whether there is anything for it to pass or fail.
    pub fn is_judged(&self) -> bool {
        self.comparison.is_some() || !self.outcome.as_ref().is_ok_and(|it| it.findings.is_empty())
    }

    pub fn passes(&self, tolerance: f64) -> bool {
        self.outcome.as_ref().is_ok_and(|it| is_accepted(it, self.comparison.as_ref(), tolerance))
    }
}

/// `top` is the damage at the top of a vehicle's scale.
fn picture_of(outcome: &Outcome, top: f64, dark: bool) -> Picture {
    let [_, end] = Picture::of_outcome(outcome, top, THUMBNAIL, dark);
    end
}

fn stamp_of(opening: &Opening) -> Stamp {
    if let Opening::Path(path) = opening { stamp(path) } else { None }
}

fn read(opening: &Opening, geometry: &mut GeometryStore) -> Result<Scenario, FileError> {
    match opening {
        Opening::Path(path) => {
            Ok(blastlab_core::project::open(path)?.with_links(geometry).narrow()?.content)
        }
        Opening::SampleScenario(name) => Ok(Samples::scenario(name)?.content),
        _ => Err(FileError::new("".as_ref(), "This is not a scenario")),
    }
}
