//! Keeps the table's counts up to date in the background, a material at a time.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{Receiver, channel},
    },
};

use blastlab_core::{
    document::HitGoal,
    material::MaterialId,
    sim::{AssetCache, SetupError},
    study::{Case, HitCell, HitTable, HitTally, ProjectGoals, Question, Runner, Subject},
};
use blastlab_geometry::Progress;
use egui::Context;

use crate::editor::{
    job::{Job, Panic},
    tune::goal_source::{GoalSource, OtherScenarios},
    workspace::Workspace,
};

/// Enough for four seeds of thirty cuts, so that a drag of a slider cuts nothing again.
const MOST_KEPT_ASSETS: usize = 120;

/// One material on all of its assets.
pub(super) struct CountedRow {
    pub subjects: Vec<Subject>,
    pub table: HitTable,
    /// False while the documents have changed since, and the row has yet to be counted again.
    pub is_current: bool,
}

impl CountedRow {
    /// One cell for each asset.
    pub fn cells(&self, question: Question) -> impl Iterator<Item = &HitCell> + Clone {
        self.table.cells.iter().filter(move |cell| cell.question == question)
    }
}

/// The tallies of one subject, which are reused for as long as it stays the same.
struct KnownTallies {
    subject: Subject,
    questions: Vec<Question>,
    tallies: Result<Vec<HitTally>, SetupError>,
}

/// The fractured assets and the tallies that each counting job leaves for the next.
#[derive(Clone, Default)]
struct CountMemory {
    assets: AssetCache,
    /// The key is the material's id with the scenario's name.
    tallies: Arc<Mutex<HashMap<(MaterialId, String), KnownTallies>>>,
}

enum Arrival {
    /// The names of the project's scenarios that can be test assets.
    Scenarios(Vec<String>),
    Row(MaterialId, CountedRow),
}

#[derive(Default)]
pub(super) struct BackgroundCounter {
    /// What the latest job was started for.
    inputs: Option<(Arc<Case>, HitGoal)>,
    others: OtherScenarios,
    memory: CountMemory,
    rows: HashMap<MaterialId, CountedRow>,
    pub scenario_names: Vec<String>,
    pub panic: Option<Panic>,
    job: Option<Job<()>>,
    arrivals: Option<Receiver<Arrival>>,
}

impl BackgroundCounter {
    /// From 0 to 1 while hits are being counted.
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::progress)
    }

    pub fn row_of(&self, material: MaterialId) -> Option<&CountedRow> {
        self.rows.get(&material)
    }

    /// Stops counting, and has the next update read the other scenarios again.
    pub fn pause(&mut self) {
        if self.inputs.take().is_some() {
            self.others = OtherScenarios::default();
            self.job = None;
            self.arrivals = None;
        }
    }

    pub fn update(
        &mut self,
        window: &Context,
        workspace: &Workspace,
        case: &Arc<Case>,
        goal: HitGoal,
    ) {
        let is_unchanged =
            |(known, until): &(Arc<Case>, HitGoal)| Arc::ptr_eq(known, case) && *until == goal;
        if !self.inputs.as_ref().is_some_and(is_unchanged) {
            self.inputs = Some((case.clone(), goal));
            self.start(window, GoalSource::new(case, workspace, self.others.clone()), goal);
        }

        // The job is asked first, so that no row arrives after its end has been seen.
        if let Some(result) = Job::finish(&mut self.job) {
            self.panic = result.err();
        }
        for arrival in self.arrivals.iter().flat_map(Receiver::try_iter) {
            match arrival {
                Arrival::Scenarios(names) => self.scenario_names = names,
                Arrival::Row(material, row) => _ = self.rows.insert(material, row),
            }
        }
    }

    /// Cancels any counting that is under way.
    fn start(&mut self, window: &Context, source: GoalSource, goal: HitGoal) {
        for row in self.rows.values_mut() {
            row.is_current = false;
        }
        let (sender, arrivals) = channel();
        let memory = self.memory.clone();
        let waker = window.clone();
        self.arrivals = Some(arrivals);
        self.job = Some(Job::spawn(window, move |progress| {
            memory.count_rows(&source.goals(), goal, progress, |arrival| {
                if sender.send(arrival).is_ok() {
                    waker.request_repaint();
                }
            });
        }));
    }
}

impl CountMemory {
    fn count_rows(
        &self,
        goals: &ProjectGoals,
        goal: HitGoal,
        progress: &Progress,
        deliver: impl Fn(Arrival),
    ) {
        let fracturing =
            goals.scenarios.iter().filter(|named| named.scenario.family().front.is_none());
        deliver(Arrival::Scenarios(fracturing.map(|named| named.name.clone()).collect()));

        let mut rows = Vec::new();
        for position in 0..goals.library.materials.len() {
            rows.push((position, goals.questions(position, Some(goal)), goals.subjects(position)));
        }
        // The rows that are known come at once, and then those that the user has the most interest in.
        rows.sort_by_cached_key(|(position, questions, subjects)| {
            let needs_counting = subjects.iter().any(|own| self.known(own, questions).is_none());
            let is_unused = subjects.iter().all(|subject| subject.is_remade);
            (needs_counting, goals.targets_of(*position).is_empty(), is_unused)
        });

        let runner = Runner::with_assets(progress, self.assets.clone());
        let steps = progress.steps(rows.len(), 1.0);
        for (position, questions, subjects) in rows {
            let mut counted = Vec::new();
            for subject in &subjects {
                let Some(tallies) = self.tallies(subject, &questions, &runner) else { return };
                counted.push((subject, tallies));
            }
            let mut table = HitTable::default();
            table.add_row(goals, position, &questions, counted.into_iter());
            let row = CountedRow { subjects, table, is_current: true };
            deliver(Arrival::Row(goals.library.materials[position].id, row));
            steps.take_one();
        }
        self.assets.keep_latest(MOST_KEPT_ASSETS);
    }

    fn known(
        &self,
        subject: &Subject,
        questions: &[Question],
    ) -> Option<Result<Vec<HitTally>, SetupError>> {
        let tallies = self.tallies.lock().unwrap_or_else(PoisonError::into_inner);
        let known = tallies.get(&(subject.material.id, subject.name().to_owned()))?;
        (known.subject == *subject && known.questions == questions).then(|| known.tallies.clone())
    }

    /// `None` if the work was cancelled.
    fn tallies(
        &self,
        subject: &Subject,
        questions: &[Question],
        runner: &Runner<'_>,
    ) -> Option<Result<Vec<HitTally>, SetupError>> {
        if let Some(known) = self.known(subject, questions) {
            return Some(known);
        }
        let tallies = subject.count(questions, runner);
        if runner.progress.is_cancelled() {
            return None;
        }
        let key = (subject.material.id, subject.name().to_owned());
        let known = KnownTallies {
            subject: subject.clone(),
            questions: questions.to_vec(),
            tallies: tallies.clone(),
        };
        self.tallies.lock().unwrap_or_else(PoisonError::into_inner).insert(key, known);
        Some(tallies)
    }
}
