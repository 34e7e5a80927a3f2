use std::{path::PathBuf, sync::Arc};

use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use crate::{
    editor::{Job, Opening, Workspace, shell::graphics::Graphics},
    formats::{FileError, GeometryStore, Samples, is_fresh, stamp},
    material::MaterialId,
    progress::Progress,
    project::{Scenario, Stamp},
    render::Picture,
    report::Report,
    study::{
        Baseline, Case, Comparison, Crashes, Experiment, ExperimentAxis, Outcome, Runner, Trial,
        is_accepted,
    },
};

pub(crate) const THUMBNAIL: [u32; 2] = [448, 256];
const ITERATIONS: [u32; 6] = [0, 20, 180, 1000, 10_000, 50_000];

/// What the runs of a batch differ in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Set {
    #[default]
    Project,
    Materials,
    Rules,
    Seeds,
    Iterations,
    Crashes,
}

impl Set {
    pub const ALL: [Self; 6] =
        [Self::Project, Self::Materials, Self::Rules, Self::Seeds, Self::Iterations, Self::Crashes];

    pub fn label(self) -> &'static str {
        [
            "Every scenario",
            "Materials",
            "Both rule sets",
            "Fracture seeds",
            "Solver iterations",
            "Crashes and speeds",
        ][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct BatchSettings {
    pub set: Set,
    /// Whether to leave out the scenarios that do not use the selected material.
    pub only_users: bool,
    /// To compare with what the asset is made of now.
    pub materials: Vec<MaterialId>,
    pub seeds: u32,
    pub crashes: Crashes,
    /// Percent.
    pub tolerance: f64,
}

impl Default for BatchSettings {
    fn default() -> Self {
        Self {
            set: Set::default(),
            only_users: false,
            materials: Vec::new(),
            seeds: 6,
            crashes: Crashes::default(),
            tolerance: Baseline::USUAL_TOLERANCE,
        }
    }
}

impl BatchSettings {
    fn axis(&self) -> Option<ExperimentAxis> {
        Some(match self.set {
            Set::Project => return None,
            Set::Materials => ExperimentAxis::Materials(self.materials.clone()),
            Set::Rules => ExperimentAxis::Rules,
            Set::Seeds => ExperimentAxis::Seeds(self.seeds),
            Set::Iterations => ExperimentAxis::Iterations(ITERATIONS.into()),
            Set::Crashes => ExperimentAxis::Crashes(self.crashes.clone()),
        })
    }
}

pub(crate) struct Entry {
    pub name: String,
    pub outcome: Result<Outcome, String>,
    pub comparison: Option<Comparison>,
    /// If it is one of the project's scenarios.
    listed_as: Option<Opening>,
    /// The state of that scenario's file before it was read.
    stamp: Stamp,
    /// Until it has been drawn.
    picture: Option<Picture>,
    pub thumbnail: Option<TextureHandle>,
}

#[derive(Default)]
pub(crate) struct Batch {
    /// It gives what becomes `of` and `entries`.
    pub job: Option<Job<(Arc<Case>, Vec<Entry>)>>,
    /// With a baseline, the largest change comes first.
    pub entries: Vec<Entry>,
    /// The documents as they were when it was run.
    of: Option<Arc<Case>>,
    /// What was last asked for: the set, and the scenario that it varies.
    subject: Option<(Set, Option<String>)>,
    /// Counts the batches that have ended.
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
                subjects.push((stem_of(&entry.name), case.map_err(|error| error.to_string())));
            }
            if listed.iter().all(|it| !it.is_open) {
                subjects.push((open.name.clone(), Ok(Case::clone(&open))));
            }
            let mut experiment = Experiment::new(subjects, settings.axis().as_slice());
            if settings.only_users && settings.set == Set::Project {
                experiment.retain(|it| it.scenario.materials_in(&it.library).contains(&material));
            }
            let trials = experiment.run(&Runner::new(progress)).unwrap_or_default();
            // One scale for all, so that their colours can be compared.
            let top = trials
                .iter()
                .flat_map(|it| &it.result)
                .map(Outcome::worst_cell)
                .fold(0.0, f64::max);
            let entry = |Trial { name, subject, result }: Trial<Outcome>| Entry {
                listed_as: listed.get(subject).map(|it| it.opening.clone()),
                stamp: stamps.get(subject).copied().flatten(),
                ..Entry::new(name, result.map_err(|error| error.to_string()), top, dark)
            };
            (open, trials.into_iter().map(entry).collect())
        };
        self.job = Some(Job::spawn(context, work));
    }

    /// Takes in a batch that has ended, and draws one picture, so that no frame waits for them all.
    pub fn follow(&mut self, context: &Context, graphics: &Graphics) {
        if let Some(result) = Job::finish(&mut self.job) {
            (self.of, self.entries) = match result {
                Ok((of, entries)) => (Some(of), entries),
                Err(crash) => (
                    None,
                    vec![Entry::new("The batch".to_owned(), Err(crash.to_string()), 0.0, true)],
                ),
            };
            self.number += 1;
            self.compare();
        }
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
        if self.job.is_some() {
            return Some("these are still the former results");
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
        (is_edited || self.entries.iter().any(has_changed))
            .then_some("the documents have changed since these runs")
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
            let pair = self.baseline.as_ref().zip(entry.outcome.as_ref().ok());
            entry.comparison = pair.map(|((_, baseline), outcome)| baseline.compare(outcome));
        }

        self.entries.sort_by(|a, b| Comparison::largest_first(&a.comparison, &b.comparison));
    }

    pub fn report(&self, tolerance: f64) -> Report<'_> {
        let runs = self
            .entries
            .iter()
            .filter_map(|it| Some((it.outcome.as_ref().ok()?, it.comparison.clone())));
        let errors = self
            .entries
            .iter()
            .filter_map(|it| Some((it.name.as_str(), it.outcome.as_ref().err()?.clone())));
        Report { runs: runs.collect(), errors: errors.collect(), tolerance }
    }
}

impl Entry {
    fn new(name: String, outcome: Result<Outcome, String>, top: f64, dark: bool) -> Self {
        let picture = outcome
            .as_ref()
            .ok()
            .and_then(|it| Picture::of_outcome(it, top, THUMBNAIL, dark).into_iter().next_back());
        Self {
            name,
            outcome,
            comparison: None,
            listed_as: None,
            stamp: None,
            picture,
            thumbnail: None,
        }
    }

    /// Whether there is anything for it to pass or fail.
    pub fn is_judged(&self) -> bool {
        self.comparison.is_some() || !self.outcome.as_ref().is_ok_and(|it| it.findings.is_empty())
    }

    pub fn passes(&self, tolerance: f64) -> bool {
        self.outcome.as_ref().is_ok_and(|it| is_accepted(it, self.comparison.as_ref(), tolerance))
    }
}

fn stamp_of(opening: &Opening) -> Stamp {
    if let Opening::Path(path) = opening { stamp(path) } else { None }
}

fn stem_of(name: &str) -> String {
    PathBuf::from(name).file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn read(opening: &Opening, geometry: &mut GeometryStore) -> Result<Scenario, FileError> {
    match opening {
        Opening::Path(path) => {
            Ok(crate::formats::open(path)?.with_links(geometry).narrow()?.content)
        }
        Opening::SampleScenario(name) => Ok(Samples::scenario(name)?.content),
        _ => Err(FileError::new("".as_ref(), "This is not a scenario")),
    }
}
