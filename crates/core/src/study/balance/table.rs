//! The table of materials against weapons, judged by the project's targets.

use std::ops::Range;

use super::{HitTally, Question, Subject, TABLE_SEEDS, count_hits};
use crate::{
    document::{HitGoal, HitRange},
    sim::SetupError,
    study::{ProjectGoals, Runner},
};

/// One material against one weapon, on one asset.
#[derive(Clone, Debug, PartialEq)]
pub struct HitCell {
    /// The material's position in the library.
    pub position: usize,
    pub material: String,
    pub weapon: String,
    pub scenario: String,
    pub question: Question,
    pub tally: HitTally,
    pub target: Option<HitRange>,
}

impl HitCell {
    /// Whether every spot and seed meets the target. `None` if there is no target.
    pub fn is_met(&self) -> Option<bool> {
        Some(self.target?.includes(self.tally.range()))
    }

    /// As in "Wood against Pistol on fence".
    pub fn title(&self) -> String {
        let Self { material, weapon, scenario, question, .. } = self;
        match question.goal {
            HitGoal::FirstPiece => format!("{material} against {weapon} on {scenario}"),
            goal => format!("{material} against {weapon} on {scenario}, until {goal}"),
        }
    }

    /// As in "4 to 6, not 4".
    pub fn observed(&self) -> String {
        let counted = self.tally.range();
        match self.target {
            Some(target) if !target.includes(counted) => format!("{counted}, not {target}"),
            _ => counted.to_string(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HitTable {
    /// By material, then by asset, then by question.
    pub cells: Vec<HitCell>,
    /// A sentence for each material that could not be counted on some asset.
    pub errors: Vec<String>,
}

impl ProjectGoals {
    /// The questions that the material at `position` has targets for, each with its target.
    pub fn targets_of(&self, position: usize) -> Vec<(Question, HitRange)> {
        let material = &self.library.materials[position];
        let mut targets = Vec::new();
        let mut stated = self.configuration.targets.of(material, &self.library);
        // A variant that no asset uses is not bound by its parent's targets.
        if material.variant.is_some() && !self.is_on_a_counted_asset(position) {
            stated.retain(|target| target.is_for(material, &self.library));
        }
        for target in stated {
            let weapons = self.weapons();
            if let Some(weapon) = weapons.iter().position(|own| own.is_called(&target.weapon)) {
                targets.push((Question { weapon, goal: target.until }, target.hits));
            }
        }
        targets
    }

    /// The questions of a material's row: every weapon until the goal `shown`, if there is one, and
    /// then whatever else the material has a target for.
    pub fn questions(&self, position: usize, shown: Option<HitGoal>) -> Vec<Question> {
        let mut questions = Vec::new();
        if let Some(goal) = shown {
            questions.extend((0..self.weapons().len()).map(|weapon| Question { weapon, goal }));
        }
        let targeted = self.targets_of(position).into_iter().map(|(question, _)| question);
        questions.extend(targeted.filter(|question| Some(question.goal) != shown));
        questions
    }
}

impl Subject {
    /// A tally for each question.
    pub fn count(
        &self,
        questions: &[Question],
        runner: &Runner<'_>,
    ) -> Result<Vec<HitTally>, SetupError> {
        count_hits(std::slice::from_ref(self), questions, TABLE_SEEDS, runner).remove(0)
    }
}

impl HitTable {
    /// Counts every cell that has a target, and with `shown` all the others until that goal.
    pub fn count(goals: &ProjectGoals, shown: Option<HitGoal>, runner: &Runner<'_>) -> Self {
        let mut table = Self::default();
        let steps = runner.progress.steps(goals.library.materials.len(), 1.0);
        for position in 0..goals.library.materials.len() {
            if !runner.progress.is_cancelled() {
                let row = Self::count_row(goals, position, shown, TABLE_SEEDS, runner);
                table.cells.extend(row.cells);
                table.errors.extend(row.errors);
            }
            steps.take_one();
        }
        table
    }

    /// As [`Self::count`], for the material at `position` alone. `seeds` count from each scenario's own.
    pub(crate) fn count_row(
        goals: &ProjectGoals,
        position: usize,
        shown: Option<HitGoal>,
        seeds: Range<u32>,
        runner: &Runner<'_>,
    ) -> Self {
        let mut row = Self::default();
        let questions = goals.questions(position, shown);
        if !questions.is_empty() {
            let subjects = goals.subjects(position);
            let tallies = count_hits(&subjects, &questions, seeds, runner);
            row.add_row(goals, position, &questions, subjects.iter().zip(tallies));
        }
        row
    }

    /// Adds the material at `position`, from the tallies of its `questions` on each of its subjects.
    pub fn add_row<'a>(
        &mut self,
        goals: &ProjectGoals,
        position: usize,
        questions: &[Question],
        counted: impl ExactSizeIterator<Item = (&'a Subject, Result<Vec<HitTally>, SetupError>)>,
    ) {
        let material = &goals.library.materials[position].name;
        let targets = goals.targets_of(position);
        if counted.len() == 0 && !targets.is_empty() {
            self.errors.push(format!(
                "{material} has targets, but no asset to be counted on; choose a test asset"
            ));
        }
        for (subject, tallies) in counted {
            let scenario = subject.name();
            let tallies = tallies.unwrap_or_else(|cause| {
                self.errors.push(format!("{material} cannot be counted on {scenario}: {cause}"));
                Vec::new()
            });
            for (&question, tally) in questions.iter().zip(tallies) {
                let target = targets.iter().find(|(own, _)| *own == question);
                self.cells.push(HitCell {
                    position,
                    material: material.clone(),
                    weapon: goals.weapons()[question.weapon].name.clone(),
                    scenario: scenario.to_owned(),
                    question,
                    tally,
                    target: target.map(|&(_, hits)| hits),
                });
            }
        }
    }

    /// The cells of one material and question: one for each asset.
    pub fn cells_of(&self, position: usize, question: Question) -> impl Iterator<Item = &HitCell> {
        let start = self.cells.partition_point(|cell| cell.position < position);
        let row = self.cells[start..].iter().take_while(move |cell| cell.position == position);
        row.filter(move |cell| cell.question == question)
    }

    /// The counts of one material and question over all of its assets.
    pub fn range_of(&self, position: usize, question: Question) -> Option<HitRange> {
        self.cells_of(position, question).map(|cell| cell.tally.range()).reduce(HitRange::joined)
    }

    pub fn targeted(&self) -> impl Iterator<Item = &HitCell> {
        self.cells.iter().filter(|cell| cell.target.is_some())
    }

    pub fn misses(&self) -> impl Iterator<Item = &HitCell> {
        self.cells.iter().filter(|cell| cell.is_met() == Some(false))
    }

    pub fn passed(&self) -> bool {
        self.errors.is_empty() && self.misses().next().is_none()
    }

    /// How many targets are met on all of their assets, and how many there are.
    pub fn score(&self) -> (usize, usize) {
        let (mut met, mut total) = (0, 0);
        for cell in self.targeted() {
            let mut alike = self.cells_of(cell.position, cell.question);
            let is_first_asset = alike.next().is_some_and(|first| std::ptr::eq(first, cell));
            if is_first_asset {
                total += 1;
                met += usize::from(alike.chain([cell]).all(|own| own.is_met() == Some(true)));
            }
        }
        (met, total)
    }
}
