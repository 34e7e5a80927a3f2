//! Keeps the table's counts up to date in the background, a material at a time.

use std::{
    collections::{HashMap, HashSet},
    sync::{
        Arc,
        mpsc::{Receiver, channel},
    },
};

use blastlab_core::{
    document::{Scenario, Weapon},
    material::{Material, MaterialId},
    sim::SetupError,
    study::{Case, HitCounter, HitGoal, HitTally},
};
use egui::Context;

use crate::editor::{
    author::library::MaterialFilter,
    job::{Job, Panic},
};

/// Why a material's hits cannot be counted.
#[derive(Debug, thiserror::Error)]
pub(super) enum CountError {
    #[error(transparent)]
    Setup(SetupError),
    #[error(transparent)]
    Panic(Panic),
}

pub(super) struct CountedRow {
    /// The material as it was counted.
    material: Material,
    /// One tally for each weapon, as far as the counting has come.
    pub tallies: Vec<HitTally>,
    pub error: Option<CountError>,
}

/// What the hits are counted on, and until when.
#[derive(Clone)]
pub(super) struct CountedSubject {
    /// The case as [`HitCounter::bare_case`] gives it.
    pub case: Case,
    pub goal: HitGoal,
}

impl CountedSubject {
    /// Equal scenarios may link to a mesh that has changed, which only their recipes tell.
    fn gives_same_counts(&self, other: &Self) -> bool {
        self.goal == other.goal
            && self.case == other.case
            && self.case.scenario.recipe() == other.case.scenario.recipe()
    }
}

/// What `update` was last called with.
struct CounterInputs {
    case: Arc<Case>,
    filter: MaterialFilter,
    goal: HitGoal,
}

#[derive(Default)]
pub(super) struct BackgroundCounter {
    inputs: Option<CounterInputs>,
    subject: Option<CountedSubject>,
    /// The run of the cell that was last played. While that is the open scenario, the table stays that
    /// of `subject`.
    played: Option<Scenario>,
    rows: HashMap<MaterialId, CountedRow>,
    /// The job ends with the materials that cannot be counted.
    job: Option<Job<Vec<(MaterialId, SetupError)>>>,
    /// The job's tallies, each material's in the order of the weapons.
    incoming: Option<Receiver<(MaterialId, HitTally)>>,
}

impl BackgroundCounter {
    pub fn subject(&self) -> Option<&CountedSubject> {
        self.subject.as_ref()
    }

    /// From 0 to 1 while hits are being counted.
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::progress)
    }

    /// `None` until the material's counting has begun, and again once the material has been changed.
    pub fn row_of(&self, material: &Material) -> Option<&CountedRow> {
        let row = self.rows.get(&material.id)?;
        let is_current =
            row.material.behaves_like(material) && row.material.density == material.density;
        is_current.then_some(row)
    }

    /// The count of the material against the weapon in `column`.
    pub fn tally_of(&self, material: &Material, column: usize) -> Option<&HitTally> {
        self.row_of(material)?.tallies.get(column)
    }

    /// The scenario that shows a cell's count. `weapon` is the one in `column`.
    pub fn replay(
        &mut self,
        material: &Material,
        weapon: &Weapon,
        column: usize,
    ) -> Option<Scenario> {
        let scenario =
            self.tally_of(material, column)?.replay(&self.subject()?.case, material, weapon);
        self.played = Some(scenario.clone());
        Some(scenario)
    }

    pub fn update(
        &mut self,
        window: &Context,
        case: Option<&Arc<Case>>,
        filter: &MaterialFilter,
        goal: HitGoal,
    ) {
        self.receive();
        let Some(case) = case else {
            *self = Self::default();
            return;
        };
        let is_unchanged = |inputs: &CounterInputs| {
            Arc::ptr_eq(&inputs.case, case) && inputs.filter == *filter && inputs.goal == goal
        };
        if self.inputs.as_ref().is_some_and(is_unchanged) {
            return;
        }
        self.inputs = Some(CounterInputs { case: case.clone(), filter: filter.clone(), goal });

        let mut subject = CountedSubject { case: HitCounter::bare_case(case), goal };
        if let Some(former) = &self.subject
            && self.played.as_ref() == Some(&case.scenario)
        {
            subject.case.scenario = former.case.scenario.clone();
        }
        if !self.subject.as_ref().is_some_and(|former| former.gives_same_counts(&subject)) {
            self.rows.clear();
        }
        self.subject = Some(subject.clone());
        self.start(window, subject, self.uncounted_materials(case, filter));
    }

    fn uncounted_materials(&self, case: &Case, filter: &MaterialFilter) -> Vec<Material> {
        let weapon_count = case.configuration.weapons().len();
        let mut ids = HashSet::new();
        let mut uncounted = Vec::new();
        for position in filter.positions_in(&case.library) {
            let material = &case.library.materials[position];
            let is_counted =
                self.row_of(material).is_some_and(|row| row.tallies.len() >= weapon_count);
            // Two materials with one id are a problem that the library shows. Only the first is counted.
            if !is_counted && ids.insert(material.id) {
                uncounted.push(material.clone());
            }
        }
        uncounted
    }

    /// Cancels any counting that is under way.
    fn start(&mut self, window: &Context, subject: CountedSubject, materials: Vec<Material>) {
        self.job = None;
        self.incoming = None;
        if materials.is_empty() {
            return;
        }
        for material in &materials {
            self.rows.insert(
                material.id,
                CountedRow { material: material.clone(), tallies: Vec::new(), error: None },
            );
        }

        let (sender, incoming) = channel();
        let waker = window.clone();
        self.incoming = Some(incoming);
        self.job = Some(Job::spawn(window, move |progress| {
            let send = |row: usize, tally: HitTally| {
                if sender.send((materials[row].id, tally)).is_ok() {
                    waker.request_repaint();
                }
            };
            let results =
                HitCounter::new(&subject.case, subject.goal, progress).tallies(&materials, send);
            materials
                .iter()
                .zip(results)
                .filter_map(|(material, result)| Some((material.id, result.err()?)))
                .collect()
        }));
    }

    fn receive(&mut self) {
        // The job is asked first, so that no tally arrives after its end has been seen.
        let result = Job::finish(&mut self.job);
        for (id, tally) in self.incoming.iter().flat_map(Receiver::try_iter) {
            if let Some(row) = self.rows.get_mut(&id) {
                row.tallies.push(tally);
            }
        }
        match result {
            Some(Ok(errors)) => {
                for (id, error) in errors {
                    if let Some(row) = self.rows.get_mut(&id) {
                        row.error = Some(CountError::Setup(error));
                    }
                }
            }
            Some(Err(panic)) => {
                for row in self.rows.values_mut() {
                    row.error = Some(CountError::Panic(panic.clone()));
                }
            }
            None => {}
        }
    }
}
