//! Fires each weapon at one spot of the asset, and counts the hits until something comes loose.

use std::{ops::ControlFlow, sync::Arc};

use blastlab_geometry::{Asset, Progress, Ray};
use blastlab_runtime::{Stand, Tick};
use glam::DVec3;

use super::{HitGoal, Hits};
use crate::{
    document::{BodyKind, Scenario, Shot, Weapon},
    material::{Library, Material},
    sim::{Recording, SetupError},
    study::{Case, Runner, runner::parallel_map},
};

/// The seeds are 1 to this whatever the scenario's own seed, so that a table does not change with it.
const SEEDS: u32 = 5;
/// Ticks from one hit to the next: time for a ball to arrive, and for weight to finish what a hit began.
const TICKS_BETWEEN_HITS: u32 = 15;
/// A ball may touch the asset this many ticks before its time.
const EARLY_TICKS: u32 = 2;
/// The shots in the first attempt. Most counts are low, and a run of few shots is quicker to set up.
const FEW_SHOTS: u32 = 24;
/// Seconds for which the asset must stand by itself for its hits to be counted under its weight.
const STANDING_TIME: f64 = 10.0;

/// The hits of one weapon that one material takes, over the seeds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HitTally {
    pub median: Hits,
    pub low: Hits,
    pub high: Hits,
    /// True if the hits were counted without weight, because the asset would have fallen by itself.
    pub is_weightless: bool,
    /// The seed of the run that gave the median.
    seed: u64,
    /// Where that run's shots landed.
    shot: Shot,
}

/// The asset made of one material, and fractured with one seed.
pub(super) struct Specimen {
    pub case: Case,
    pub stand: Stand,
}

/// True if every specimen carries its own weight. A floating part does not count against it, as
/// that falls whatever the material and is loose from the start.
pub(super) fn all_stand(specimens: &[Specimen]) -> bool {
    specimens.iter().all(|Specimen { case, stand }| {
        let bearing = case.library.materials[0].load_capacity(case.rules());
        stand.holds() || stand.demands.iter().all(|&demand| demand <= bearing)
    })
}

/// Counts hits on one asset, for any material and each of the project's weapons.
pub struct HitCounter<'a> {
    /// The asset, with no forces and no library.
    pub(super) case: Case,
    pub(super) goal: HitGoal,
    pub(super) runner: Runner<'a>,
}

impl<'a> HitCounter<'a> {
    pub fn new(case: &Case, goal: HitGoal, progress: &'a Progress) -> Self {
        Self { case: Self::bare_case(case), goal, runner: Runner::new(progress) }
    }

    /// Strips a case down to what a table of hits depends on, besides the materials of its rows.
    pub fn bare_case(case: &Case) -> Case {
        let mut scenario = Scenario { seed: 1, duration: 1.0, ..case.scenario.with_own_fracture() };
        scenario.description.clear();
        scenario.forces.clear();
        scenario.expectations.clear();
        scenario.debris = Default::default();
        scenario.assign(&Material::unnamed());
        // The table counts hits until something comes loose, and sheet metal never does.
        scenario.family.body = BodyKind::Fracturing;
        Case { name: String::new(), scenario, library: Arc::default(), ..case.clone() }
    }

    pub(super) fn weapons(&self) -> &[Weapon] {
        self.case.configuration.weapons()
    }

    /// Returns one row per material, with one tally per weapon. `on_tally` gets each tally as soon as
    /// it is known, with the position of its material.
    pub fn tallies(
        &self,
        materials: &[Material],
        on_tally: impl Fn(usize, HitTally) + Sync,
    ) -> Vec<Result<Vec<HitTally>, SetupError>> {
        let steps = self.runner.progress.steps(materials.len() * self.weapons().len(), 1.0);
        parallel_map(&Vec::from_iter(materials.iter().enumerate()), |&(row, material)| {
            let mut tallies = Vec::new();
            if self.runner.progress.is_cancelled() {
                return Ok(tallies);
            }
            let specimens = self.specimens(material)?;
            for weapon in self.weapons() {
                let tally = self.tally(&specimens, weapon)?;
                steps.take_one();
                on_tally(row, tally);
                tallies.push(tally);
            }
            Ok(tallies)
        })
    }

    /// One specimen of `material` per seed.
    pub(super) fn specimens(&self, material: &Material) -> Result<Vec<Specimen>, SetupError> {
        let library = Library::new(vec![material.clone()]).into();
        let mut case = Case { library, ..self.case.clone() };
        case.scenario.assign(material);

        let mut specimens = Vec::new();
        for case in case.on_seeds(SEEDS) {
            let stand = self.runner.stand(&case, |setup| setup.in_still_air(STANDING_TIME))?;
            specimens.push(Specimen { case, stand });
        }
        Ok(specimens)
    }

    pub(super) fn tally(
        &self,
        specimens: &[Specimen],
        weapon: &Weapon,
    ) -> Result<HitTally, SetupError> {
        struct CountedRun {
            hits: Hits,
            seed: u64,
            shot: Shot,
        }

        let is_weightless = !all_stand(specimens);
        let mut runs = Vec::new();
        for specimen in specimens {
            let mut case = specimen.case.clone();
            case.scenario.self_weight &= !is_weightless;
            let shot = aim_at(&*self.runner.asset(&specimen.case.scenario)?);
            let seed = case.scenario.seed;
            runs.push(CountedRun { hits: self.count_hits(case, weapon, shot)?, seed, shot });
        }

        runs.sort_by_key(|run| (run.hits, run.seed));
        let median = &runs[runs.len() / 2];
        Ok(HitTally {
            median: median.hits,
            low: runs[0].hits,
            high: runs[runs.len() - 1].hits,
            is_weightless,
            seed: median.seed,
            shot: median.shot,
        })
    }

    fn count_hits(&self, mut case: Case, weapon: &Weapon, shot: Shot) -> Result<Hits, SetupError> {
        if is_immune(&case.library.materials[0], weapon) {
            return Ok(Hits::Never);
        }
        let watch = |run: &Recording| match self.hits_so_far(run) {
            Some(hits) => ControlFlow::Break(hits),
            None => ControlFlow::Continue(()),
        };
        for shots in [FEW_SHOTS, Hits::MOST] {
            schedule_shots(&mut case.scenario, weapon, shot, shots);
            if let Some(hits) = self.runner.run(&case, watch)?.verdict {
                return Ok(hits);
            }
        }
        Ok(Hits::Beyond)
    }

    /// The count, as soon as the run has come far enough to tell it.
    fn hits_so_far(&self, run: &Recording) -> Option<Hits> {
        let start = &run.history[0];
        let now = &run.latest().totals;
        let tick = run.latest_tick().0 + EARLY_TICKS;

        let was_never_bonded = now.bonds > 0 && start.bonds_intact() == 0;
        if was_never_bonded || self.goal.is_reached(now.mass_loose - start.mass_loose) {
            return Some(Hits::Count((tick / TICKS_BETWEEN_HITS).max(1)));
        }

        // If one hit has done no damage, the next will do none either.
        let is_next_hit_due =
            tick >= 2 * TICKS_BETWEEN_HITS && tick.is_multiple_of(TICKS_BETWEEN_HITS);
        if is_next_hit_due
            && let Some(before_hit) = run.history.iter().rev().nth(TICKS_BETWEEN_HITS as usize)
            && before_hit.damage == now.damage
        {
            return Some(Hits::Never);
        }
        None
    }
}

/// True if the thresholds ignore even the weapon's full damage, so that no run is needed.
fn is_immune(material: &Material, weapon: &Weapon) -> bool {
    let Some(damage) = weapon.force.anywhere().damage() else { return false };
    // With a divider of 0, the engine takes every hit for 1.
    material.force_divider > 0.0
        && material.health > 0.0
        && material.vector_damage(damage as f32) == 0.0
}

/// Replaces the forces with `count` shots. The run ends just before a further shot would land.
fn schedule_shots(scenario: &mut Scenario, weapon: &Weapon, shot: Shot, count: u32) {
    let fire = |number: u32| weapon.fired(Tick(number * TICKS_BETWEEN_HITS).seconds(), shot);
    scenario.forces = (1..=count).map(fire).collect();
    scenario.duration = Tick((count + 1) * TICKS_BETWEEN_HITS - EARLY_TICKS - 1).seconds();
}

/// Aims square on at the middle of the asset's broad side. If there is an opening there, aims at
/// the nearest chunk.
pub(super) fn aim_at(asset: &Asset) -> Shot {
    let bounds = asset.bounds();
    let direction = if bounds.size().y <= bounds.size().x { DVec3::Y } else { DVec3::X };
    let surface_in_line_with = |point: DVec3| {
        let ray = Ray { origin: point - direction * bounds.size().length(), direction };
        let hits = asset.support_chunks().iter().filter_map(|chunk| chunk.surface.cast(ray));
        let distance = hits.map(|(distance, _)| distance).reduce(f64::min)?;
        Some(ray.at(distance))
    };

    let off_center = |point: &DVec3| (*point - bounds.center()).reject_from(direction).length();
    let centroids = asset.support_chunks().iter().map(|chunk| chunk.centroid());
    let nearest =
        centroids.min_by(|a, b| off_center(a).total_cmp(&off_center(b))).unwrap_or_default();

    let point = surface_in_line_with(bounds.center())
        .or_else(|| surface_in_line_with(nearest))
        .unwrap_or(nearest);
    Shot { point, direction }
}

impl HitTally {
    /// The scenario of the run that gave the median, on the asset of `case`, with time to see what follows.
    pub fn replay(&self, case: &Case, material: &Material, weapon: &Weapon) -> Scenario {
        const AFTERMATH_SECONDS: f64 = 2.5;
        const SHOTS_WITHOUT_A_COUNT: u32 = 5;

        let mut scenario = Scenario { seed: self.seed, ..HitCounter::bare_case(case).scenario };
        scenario.assign(material);
        scenario.self_weight &= !self.is_weightless;
        let shots = match self.median {
            Hits::Count(count) => count,
            Hits::Beyond | Hits::Never => SHOTS_WITHOUT_A_COUNT,
        };
        schedule_shots(&mut scenario, weapon, self.shot, shots);
        scenario.duration = (scenario.duration + AFTERMATH_SECONDS).ceil();
        scenario
    }
}
