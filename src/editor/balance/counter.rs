//! Keeps the table's counts up to date in the background, a material at a time.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        mpsc::{Receiver, channel},
    },
};

use blastlab_core::{
    document::Scenario,
    material::{Material, MaterialId},
    study::{Case, Goal, Range, Tally},
};
use egui::Context;

use crate::editor::{Job, View};

pub(crate) struct CountedRow {
    material: Material,
    /// By weapon, as far as they have come.
    pub tallies: Vec<Tally>,
    /// Why it cannot be counted.
    pub failure: Option<String>,
}

#[derive(Default)]
pub(crate) struct Counter {
    /// What was last looked at: the case, the filter and the goal.
    followed: Option<(Arc<Case>, String, Goal)>,
    /// What the rows are of, as [`Range::bare`] gives it.
    pub subject: Option<(Case, Goal)>,
    /// The run of a cell. While that is the open scenario, the table stays that of `subject`.
    pub played: Option<Scenario>,
    rows: HashMap<MaterialId, CountedRow>,
    /// It ends with the materials that cannot be counted.
    pub job: Option<Job<Vec<(MaterialId, String)>>>,
    incoming: Option<Receiver<(MaterialId, Tally)>>,
}

impl Counter {
    /// `None` until its counting has begun, and once it has been changed.
    pub fn row_of(&self, material: &Material) -> Option<&CountedRow> {
        let is_of_it = |row: &&CountedRow| {
            row.material.behaves_like(material) && row.material.density == material.density
        };
        self.rows.get(&material.id).filter(is_of_it)
    }

    pub fn follow(&mut self, context: &Context, case: Option<&Arc<Case>>, view: &View) {
        self.receive();
        let Some(case) = case else { return *self = Self::default() };
        let (filter, goal) = (&view.library.filter, view.balance.goal);
        if self
            .followed
            .as_ref()
            .is_some_and(|it| Arc::ptr_eq(&it.0, case) && (&it.1, it.2) == (filter, goal))
        {
            return;
        }
        self.followed = Some((case.clone(), filter.clone(), goal));

        let mut bare = Range::bare(case);
        if let Some((former, _)) =
            self.subject.as_ref().filter(|_| self.played.as_ref() == Some(&case.scenario))
        {
            bare.scenario = former.scenario.clone();
        }
        let is_known = self.subject.as_ref().is_some_and(|(known, known_goal)| {
            (known, known.scenario.recipe(), *known_goal) == (&bare, bare.scenario.recipe(), goal)
        });
        if !is_known {
            self.rows.clear();
        }
        let listed =
            view.library.listed(&case.library).into_iter().map(|it| &case.library.materials[it]);
        let weapons = case.configuration.weapons().len();
        let due = listed.filter(|it| self.row_of(it).is_none_or(|row| row.tallies.len() < weapons));
        let due = Vec::from_iter(due.cloned());
        self.subject = Some((bare.clone(), goal));
        self.start(context, bare, goal, due);
    }

    fn start(&mut self, context: &Context, case: Case, goal: Goal, mut materials: Vec<Material>) {
        // Two materials with one id are a problem that the library shows. Only the first is counted.
        let mut ids = std::collections::HashSet::new();
        materials.retain(|it| ids.insert(it.id));
        let empty = |it: &Material| {
            (it.id, CountedRow { material: it.clone(), tallies: Vec::new(), failure: None })
        };
        self.rows.extend(materials.iter().map(empty));
        let ((sender, incoming), window) = (channel(), context.clone());
        self.incoming = Some(incoming);
        self.job = (!materials.is_empty()).then(|| {
            Job::spawn(context, move |progress| {
                let rows = Range::new(&case, goal, progress).tallies(&materials, |row, tally| {
                    if sender.send((materials[row].id, tally)).is_ok() {
                        window.request_repaint();
                    }
                });
                materials
                    .iter()
                    .zip(rows)
                    .filter_map(|(it, row)| Some((it.id, row.err()?.to_string())))
                    .collect()
            })
        });
    }

    fn receive(&mut self) {
        let ended = Job::finish(&mut self.job);
        for (id, tally) in self.incoming.iter().flat_map(Receiver::try_iter) {
            self.rows.entry(id).and_modify(|row| row.tallies.push(tally));
        }
        match ended {
            Some(Ok(failures)) => {
                for (id, cause) in failures {
                    self.rows.entry(id).and_modify(|row| row.failure = Some(cause));
                }
            }
            Some(Err(panic)) => {
                self.rows.values_mut().for_each(|row| row.failure = Some(panic.to_string()))
            }
            None => {}
        }
    }
}
