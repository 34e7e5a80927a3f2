//! The solver's step for the targets: a model proposes values, and counts of hits check and correct it.

use std::ops::Range;

use super::{
    Solver,
    conflicts::{TargetedWeapon, explain_miss},
    doses::measure_doses,
    model::{LoadLimits, WeaponModel, best_values},
};
use crate::{
    document::{HitGoal, HitRange, Hits, Weapon},
    figures::rounded,
    material::{Material, RuleSet},
    sim::SetupError,
    study::{Case, ProjectGoals, Question, Runner, Subject, TABLE_SEEDS, count_hits, parallel_map},
};

/// New values must hold on the table's seeds, and on as many again.
const SOLVED_SEEDS: Range<u32> = 0..2 * TABLE_SEEDS.end;
/// How often the weapons' models are corrected by counts, at most.
const MOST_ROUNDS: usize = 5;
/// The minimum threshold stays this factor above the heaviest load on any seed, for the untried ones.
const LOAD_CLEARANCE: f64 = 1.1;
/// For a hole or a share, Health is searched within this factor, in up to this many steps.
const HEALTH_SPAN: f64 = 8.0;
const HEALTH_BISECTIONS: usize = 12;
/// To meet a projectile's target, the divider is halved or doubled up to this many times.
const MOST_DOUBLINGS: i32 = 12;

impl Solver<'_> {
    /// Changes each material that misses a target, if that meets more of them and loses none.
    pub fn meet_targets(&mut self) -> Result<(), SetupError> {
        // A variant follows its parent, so it is solved only for what it still misses then.
        let materials = &self.goals().library.materials;
        let mut positions = Vec::from_iter(0..materials.len());
        positions.retain(|&position| !self.goals().targets_of(position).is_empty());
        positions.sort_by_key(|&position| materials[position].variant.is_some());

        let progress = self.runner.progress;
        let steps = progress.steps(positions.len(), 0.6);
        for position in positions {
            let row = TargetRow::new(self.goals(), position, &self.runner);
            if let Some(Solution { values, gains, conflicts }) = row.solve()? {
                self.proposal.gains.extend(gains);
                for cause in conflicts {
                    self.give_up_on(&values.name, cause);
                }
                self.adopt(self.goals_with(&[values]));
            }
            steps.take_one();
        }
        Ok(())
    }
}

struct Solution {
    values: Material,
    gains: Vec<String>,
    conflicts: Vec<String>,
}

/// Values for the material, and what they were counted to take on all of its assets.
#[derive(Clone)]
struct Attempt {
    values: Material,
    /// One for each of the row's targets.
    counts: Vec<HitRange>,
}

/// One material with its targets.
struct TargetRow<'a> {
    goals: &'a ProjectGoals,
    position: usize,
    old: &'a Material,
    subjects: Vec<Subject>,
    questions: Vec<Question>,
    /// One for each question.
    targets: Vec<HitRange>,
    runner: &'a Runner<'a>,
}

impl<'a> TargetRow<'a> {
    fn new(goals: &'a ProjectGoals, position: usize, runner: &'a Runner<'a>) -> Self {
        let (questions, targets) = goals.targets_of(position).into_iter().unzip();
        let old = &goals.library.materials[position];
        Self {
            goals,
            position,
            old,
            subjects: goals.subjects(position),
            questions,
            targets,
            runner,
        }
    }

    fn weapon(&self, target: usize) -> &'a Weapon {
        &self.goals.weapons()[self.questions[target].weapon]
    }

    fn is_met(&self, attempt: &Attempt, target: usize) -> bool {
        self.targets[target].includes(attempt.counts[target])
    }

    fn missed<'b>(&'b self, attempt: &'b Attempt) -> impl Iterator<Item = usize> + 'b {
        (0..self.targets.len()).filter(|&target| !self.is_met(attempt, target))
    }

    /// True if `new` meets more targets than `known`, and all those of `today`.
    fn is_better(&self, new: &Attempt, known: &Attempt, today: &Attempt) -> bool {
        self.missed(new).count() < self.missed(known).count()
            && self.missed(new).all(|target| !self.is_met(today, target))
    }

    fn count(
        &self,
        values: &Material,
        questions: &[Question],
        seeds: Range<u32>,
    ) -> Result<Vec<HitRange>, SetupError> {
        let subjects = Vec::from_iter(self.subjects.iter().map(|own| own.with_values_of(values)));
        let by_subject = count_hits(&subjects, questions, seeds, self.runner);
        let by_subject = by_subject.into_iter().collect::<Result<Vec<_>, _>>()?;
        let on_all_assets = |question: usize| {
            by_subject.iter().map(|tallies| tallies[question].range()).reduce(HitRange::joined)
        };
        Ok((0..questions.len()).filter_map(on_all_assets).collect())
    }

    fn attempt(&self, values: Material, seeds: Range<u32>) -> Result<Attempt, SetupError> {
        Ok(Attempt { counts: self.count(&values, &self.questions, seeds)?, values })
    }

    /// `None` if there is nothing to solve.
    fn solve(&self) -> Result<Option<Solution>, SetupError> {
        if self.subjects.is_empty() {
            return Ok(None);
        }
        if self.missed(&self.attempt(self.old.clone(), TABLE_SEEDS)?).next().is_none() {
            return Ok(None);
        }
        let today = self.attempt(self.old.clone(), SOLVED_SEEDS)?;
        let mut models = self.models(&today)?;
        let limits = self.load_limits()?;

        let best = self.meet_vector_targets(&today, &mut models, &limits)?;
        let best = self.meet_breach_targets(best, &today)?;
        let best = self.meet_projectile_targets(best, &today)?;

        let gained = self.missed(&today).filter(|&target| self.is_met(&best, target));
        let describe = |target: usize| {
            let (name, weapon) = (&self.old.name, &self.weapon(target).name);
            let (from, to) = (today.counts[target], best.counts[target]);
            match self.questions[target].goal {
                HitGoal::FirstPiece => {
                    format!("{name} against {weapon}: {to}, where it was {from}")
                }
                goal => format!("{name} against {weapon}, until {goal}: {to}, where it was {from}"),
            }
        };
        Ok(Some(Solution {
            gains: gained.map(describe).collect(),
            conflicts: self.conflicts(&best, &models, &limits),
            values: best.values,
        }))
    }

    /// A model for each target, which is `None` for a projectile. After those come the models of
    /// the weapons without a target, whose counts should move as little as they can.
    fn models(&self, today: &Attempt) -> Result<Vec<Option<WeaponModel>>, SetupError> {
        let mut questions = self.questions.clone();
        for weapon in 0..self.goals.weapons().len() {
            if self.questions.iter().all(|question| question.weapon != weapon) {
                questions.push(Question { weapon, goal: HitGoal::FirstPiece });
            }
        }
        let doses = measure_doses(&self.subjects, &questions, SOLVED_SEEDS, self.runner)?;

        let mut models = Vec::new();
        for (index, (question, doses)) in questions.iter().zip(doses).enumerate() {
            let target = self.targets.get(index).copied();
            let damage = self.goals.weapons()[question.weapon].force.anywhere().damage();
            models.push(damage.map(|full_damage| WeaponModel {
                doses,
                full_damage,
                repeats: [1.0; 2],
                target,
                is_held: target.is_some() && self.is_met(today, index),
            }));
        }
        self.correct(&mut models, today);
        Ok(models)
    }

    fn correct(&self, models: &mut [Option<WeaponModel>], attempt: &Attempt) {
        for ((model, question), &counted) in
            models.iter_mut().zip(&self.questions).zip(&attempt.counts)
        {
            if let Some(model) = model {
                model.correct(&attempt.values, counted, question.goal.is_first_piece());
            }
        }
    }

    /// Under the engine's rules the minimum threshold carries no weight, and so has no limit.
    fn load_limits(&self) -> Result<LoadLimits, SetupError> {
        let mut limits = LoadLimits::default();
        if self.goals.configuration.rules == RuleSet::O3de {
            return Ok(limits);
        }
        let scenarios = self.goals.cases_using(self.position);
        for case in scenarios.flat_map(|case| case.by_distinct_object()) {
            let demand = self.demand_of(&case)?;
            if demand > limits.required {
                limits.required = demand;
                limits.scenario = case.name_with_object();
            }
        }
        for subject in self.subjects.iter().filter(|subject| subject.is_remade) {
            limits.preferred = limits.preferred.max(self.demand_of(&subject.case)?);
        }
        Ok(limits)
    }

    /// The lowest minimum threshold with which the asset goes on standing. It is 0 if it falls today.
    fn demand_of(&self, case: &Case) -> Result<f64, SetupError> {
        if case.scenario.family().front.is_some() {
            return Ok(0.0);
        }
        let stands = parallel_map(&case.on_seeds(SOLVED_SEEDS.end), |seeded| {
            self.runner.stand_in_still_air(seeded)
        });
        let stands = stands.into_iter().collect::<Result<Vec<_>, _>>()?;
        if !stands[0].holds() {
            return Ok(0.0);
        }

        let is_own = Vec::from_iter(case.setup()?.materials().map(|own| own.id == self.old.id));
        let demands = stands.iter().flat_map(|stand| stand.demands.iter().zip(&is_own));
        let heaviest = demands.filter(|&(_, &is_own)| is_own).map(|(&demand, _)| demand);
        Ok((LOAD_CLEARANCE * heaviest.fold(0.0, f64::max))
            .min(self.old.min_damage_threshold.into()))
    }

    /// Takes turns at solving the models and correcting them, and returns the best that was counted.
    fn meet_vector_targets(
        &self,
        today: &Attempt,
        models: &mut [Option<WeaponModel>],
        limits: &LoadLimits,
    ) -> Result<Attempt, SetupError> {
        let old = self.old;
        let mut best = today.clone();
        let mut tried = vec![old.clone()];
        for _ in 0..MOST_ROUNDS {
            let weapons = Vec::from_iter(models.iter().flatten().cloned());
            let values = self.with_same_toughness(best_values(old, &weapons, limits));

            if tried.contains(&values) || self.runner.progress.is_cancelled() {
                break;
            }
            tried.push(values.clone());

            let attempt = self.attempt(values, SOLVED_SEEDS)?;
            self.correct(models, &attempt);
            if self.is_better(&attempt, &best, today) {
                best = attempt;
            }
            if self.missed(&best).all(|target| models[target].is_none()) {
                break;
            }
        }
        Ok(best)
    }

    /// With Health × divider unchanged, the material holds impacts as it did, and under the engine's
    /// rules its weight too.
    fn with_same_toughness(&self, mut values: Material) -> Material {
        let divider = self.old.load_capacity(RuleSet::O3de) / f64::from(values.health);
        if divider.is_normal() {
            let is_as_old = values.health == self.old.health;
            values.force_divider =
                if is_as_old { self.old.force_divider } else { rounded(divider, 4) as f32 };
        }
        values
    }

    /// The size of a blast's hole follows from no one bond, so the model is poor at it. Health is
    /// searched by counts instead, under the present maximum threshold and under one that caps nothing.
    fn meet_breach_targets(
        &self,
        mut best: Attempt,
        today: &Attempt,
    ) -> Result<Attempt, SetupError> {
        for target in 0..self.targets.len() {
            let Some(damage) = self.weapon(target).force.anywhere().damage() else { continue };
            let is_gated = self.targets[target].fewest == Hits::Never
                || best.counts[target].fewest == Hits::Never;
            if self.questions[target].goal.is_first_piece() || is_gated {
                continue;
            }
            let present = best.values.max_damage_threshold;
            let uncapped = Some(damage as f32).filter(|&damage| damage > present);
            for maximum in [Some(present), uncapped].into_iter().flatten() {
                if !self.is_met(&best, target)
                    && let Some(found) = self.bisect_health(&best, target, maximum)?
                    && self.is_better(&found, &best, today)
                {
                    best = found;
                }
            }
        }
        Ok(best)
    }

    /// Looks for a Health that meets `target` and all that `start` meets. Every count rises with Health.
    fn bisect_health(
        &self,
        start: &Attempt,
        target: usize,
        maximum: f32,
    ) -> Result<Option<Attempt>, SetupError> {
        let wanted = Vec::from_iter(
            (0..self.targets.len()).filter(|&own| own == target || self.is_met(start, own)),
        );
        let health = f64::from(start.values.health);
        let (mut low, mut high) = (health / HEALTH_SPAN, health * HEALTH_SPAN);
        for _ in 0..HEALTH_BISECTIONS {
            let middle = rounded((low * high).sqrt(), 3);
            if middle <= low || middle >= high || self.runner.progress.is_cancelled() {
                break;
            }
            let mut values = start.values.clone();
            values.health = middle as f32;
            values.max_damage_threshold = maximum;
            let attempt = self.attempt(self.with_same_toughness(values), SOLVED_SEEDS)?;

            let is_too_weak =
                wanted.iter().any(|&own| attempt.counts[own].fewest < self.targets[own].fewest);
            let is_too_strong =
                wanted.iter().any(|&own| attempt.counts[own].most > self.targets[own].most);
            match (is_too_weak, is_too_strong) {
                (false, false) => return Ok(Some(attempt)),
                (true, false) => low = middle,
                (false, true) => high = middle,
                (true, true) => break,
            }
        }
        Ok(None)
    }

    /// A projectile does most of its damage by its impact, which the divider resists.
    fn meet_projectile_targets(
        &self,
        mut best: Attempt,
        today: &Attempt,
    ) -> Result<Attempt, SetupError> {
        for target in 0..self.targets.len() {
            if self.is_met(&best, target) || self.weapon(target).force.anywhere().hit().is_some() {
                continue;
            }
            let wanted = self.targets[target];
            let is_too_weak = best.counts[target].fewest < wanted.fewest;
            let start = best.values.clone();
            for doublings in 1..=MOST_DOUBLINGS {
                let factor = 2_f64.powi(if is_too_weak { doublings } else { -doublings });
                let mut values = start.clone();
                values.force_divider = rounded(f64::from(start.force_divider) * factor, 3) as f32;

                let counted = self.count(&values, &[self.questions[target]], TABLE_SEEDS)?[0];
                if wanted.includes(counted) && self.stands_with(&values)? {
                    let attempt = self.attempt(values, SOLVED_SEEDS)?;
                    if self.is_better(&attempt, &best, today) {
                        best = attempt;
                        break;
                    }
                }
                let has_overshot = if is_too_weak {
                    counted.most > wanted.most
                } else {
                    counted.fewest < wanted.fewest
                };
                if has_overshot || self.runner.progress.is_cancelled() {
                    break;
                }
            }
        }
        Ok(best)
    }

    /// Whether each asset of the material that stands today does so with `values` too.
    fn stands_with(&self, values: &Material) -> Result<bool, SetupError> {
        let stands = |subject: &Subject| {
            self.runner.stand_in_still_air(&subject.case).map(|stand| stand.holds())
        };
        for subject in self.subjects.iter().filter(|subject| !subject.is_remade) {
            if !stands(&subject.with_values_of(values))? && stands(subject)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A sentence for each target that `best` misses.
    fn conflicts(
        &self,
        best: &Attempt,
        models: &[Option<WeaponModel>],
        limits: &LoadLimits,
    ) -> Vec<String> {
        let targeted = |target: usize| {
            let name = &self.weapon(target).name;
            Some(TargetedWeapon {
                name,
                model: models[target].as_ref()?,
                target: self.targets[target],
            })
        };
        let met = (0..self.targets.len()).filter(|&target| self.is_met(best, target));
        let met = Vec::from_iter(met.filter_map(targeted));

        let explain = |target: usize| match targeted(target) {
            Some(missed) => explain_miss(missed, best.counts[target], &met, (&best.values, limits)),
            None => format!(
                "{} ({}) is a projectile, and no Force divider gives it that count; make it a shell, \
                 whose damage is a number",
                self.weapon(target).name,
                self.targets[target]
            ),
        };
        self.missed(best).map(explain).collect()
    }
}
