//! Fires a weapon until a goal is reached, from several spots on several seeds.

use std::ops::Range;

use blastlab_geometry::Progress;
use blastlab_runtime::{ChunkId, Instance};

use super::{
    HitTally, Specimen, Subject,
    aiming::Player,
    tally::{CountedVolley, ticks_between_hits},
};
use crate::{
    document::{HitGoal, Hits, Weapon},
    sim::SetupError,
    study::{Runner, parallel_map},
};

/// The seeds that a table covers, counted from the scenario's own.
pub(crate) const TABLE_SEEDS: Range<u32> = 0..4;
/// A player stops after this many hits in a row that have not harmed what they were meant for.
const MOST_WASTED_HITS: u32 = 5;

/// How many hits of one weapon reach one goal?
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Question {
    /// The weapon's position in the project's list.
    pub weapon: usize,
    pub goal: HitGoal,
}

/// For each subject, a tally for each question.
pub(crate) fn count_hits(
    subjects: &[Subject],
    questions: &[Question],
    seeds: Range<u32>,
    runner: &Runner<'_>,
) -> Vec<Result<Vec<HitTally>, SetupError>> {
    let jobs = Vec::from_iter(
        subjects.iter().flat_map(|subject| seeds.clone().map(move |offset| (subject, offset))),
    );
    let by_specimen = parallel_map(&jobs, |&(subject, offset)| {
        let specimen = Specimen::new(subject, offset, runner)?;
        let volleys_for = |question: &Question| specimen.volleys(*question, runner.progress);
        Ok(Vec::from_iter(questions.iter().map(volleys_for)))
    });

    let mut by_specimen = by_specimen.into_iter();
    let mut tallies = Vec::new();
    for _ in subjects {
        let own: Vec<Result<_, SetupError>> = by_specimen.by_ref().take(seeds.len()).collect();
        let mut by_question = vec![Vec::new(); questions.len()];
        let gathered = own.into_iter().try_for_each(|specimen| {
            for (all, volleys) in by_question.iter_mut().zip(specimen?) {
                all.extend(volleys);
            }
            Ok(())
        });
        tallies.push(gathered.map(|()| by_question.into_iter().map(HitTally::of).collect()));
    }
    tallies
}

impl Specimen {
    fn volleys(&self, question: Question, progress: &Progress) -> Vec<CountedVolley> {
        let weapon = &self.case.configuration.weapons()[question.weapon];
        // The more a count costs, the fewer spots it gets.
        let spot_count = match question.goal {
            _ if weapon.force.anywhere().hit().is_none() => 1,
            HitGoal::FirstPiece => 8,
            HitGoal::Hole(_) => 3,
            HitGoal::CoverGone(_) | HitGoal::MassLoose(_) => 1,
        };
        let spots = self.spots(spot_count, question.goal).into_iter();
        spots.map(|spot| self.volley(weapon, question.goal, spot, progress)).collect()
    }

    fn volley(
        &self,
        weapon: &Weapon,
        goal: HitGoal,
        spot: usize,
        progress: &Progress,
    ) -> CountedVolley {
        let mut counted = CountedVolley {
            hits: Hits::Never,
            seed: self.case.scenario.seed,
            is_weightless: self.is_weightless,
            is_owed_to_others: false,
            shots: Vec::new(),
        };
        let start = self.range.instance();
        let bond_count = start.graph().bonds().len();
        if bond_count > 0 && start.bonds().broken_count() == bond_count {
            counted.hits = Hits::Count(1);
            counted.shots.push(self.shot_at_spot(spot));
            return counted;
        }

        let mut player = Player::new(self, goal, spot);
        let mut volley = self.range.volley(&weapon.force.anywhere());
        let mut broken_count = start.bonds().broken_count();
        let mut has_reached_goal = |player: &mut Player<'_>, instance: &Instance| {
            let former = std::mem::replace(&mut broken_count, instance.bonds().broken_count());
            if former == broken_count {
                return false;
            }
            player.look(&instance.pieces().held_chunks());
            player.has_reached_goal()
        };

        let mut wasted_hits = 0;
        while wasted_hits < MOST_WASTED_HITS
            && !progress.is_cancelled()
            && let Some((chunk, shot)) = player.aim()
        {
            if counted.shots.len() == Hits::MOST as usize {
                counted.hits = Hits::Beyond;
                break;
            }
            counted.shots.push(shot);
            let any_harm_counts = goal.is_first_piece() || player.has_adjusted_aim_at(chunk);
            let wear_before = wear_of(chunk, any_harm_counts, volley.instance());
            volley.fire(weapon.force.aimed(shot));
            let mut is_reached = has_reached_goal(&mut player, volley.instance());
            if !is_reached {
                volley.wait(ticks_between_hits(weapon));
                is_reached = has_reached_goal(&mut player, volley.instance());
            }

            if is_reached {
                counted.hits = Hits::Count(counted.shots.len() as u32);
                let bonds = volley.instance().bonds();
                let mut own =
                    start.graph().bond_ids().filter(|bond| self.is_own_bond[bond.index()]);
                counted.is_owed_to_others = own.all(|bond| bonds.is_intact(bond));
                break;
            } else if wear_of(chunk, any_harm_counts, volley.instance()) == wear_before {
                player.note_wasted_hit(chunk);
                wasted_hits += 1;
            } else {
                wasted_hits = 0;
            }
        }
        counted
    }
}

/// A figure that changes with each hit that is of any use. A hole needs the very chunk that is aimed at.
/// But any piece may be the first, and whatever still shields the middle of a chunk must go too.
fn wear_of(chunk: ChunkId, any_harm_counts: bool, instance: &Instance) -> f64 {
    let bonds = instance.bonds();
    if any_harm_counts {
        return bonds.damage().total();
    }
    bonds.intact_bonds_of(chunk).map(|bond| bonds.health(bond)).sum()
}
