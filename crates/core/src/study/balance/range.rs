//! Fires each weapon at one spot of the asset until something comes loose.

use std::{ops::ControlFlow, sync::Arc};

use blastlab_geometry::{Asset, Progress, Ray};
use glam::DVec3;

use super::{Goal, Hits};
use crate::{
    document::{BodyKind, Scenario, Shot, Weapon},
    material::{Library, Material},
    sim::{Recording, SetupError, Stand, Tick},
    study::{Case, ExperimentAxis, Runner, runner::side_by_side},
};

/// They are 1 to this whatever the scenario's own, so that a table does not change with that.
const SEEDS: u32 = 5;
/// Ticks from one hit to the next: time for a ball to arrive, and for weight to finish what a hit began.
const INTERVAL: u32 = 15;
/// A ball may touch this many ticks before its time.
const EARLY: u32 = 2;
/// Most counts are low, and a run of few shots is quicker to set up.
const FEW_SHOTS: u32 = 24;
/// Seconds for which a material must stand by itself to be tried under its weight.
const STANDING_TIME: f64 = 10.0;

/// The hits of one weapon that one material takes, over the seeds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tally {
    pub median: Hits,
    pub low: Hits,
    pub high: Hits,
    /// Whether it was counted without weight, as the asset would have fallen by itself.
    pub is_weightless: bool,
    /// Of the run that gave the median.
    seed: u64,
    shot: Shot,
}

/// The asset made of one material, by seed, with whether it stands.
pub(super) struct Specimens(pub Vec<(Case, Stand)>);

impl Specimens {
    pub fn stand(&self) -> bool {
        // A floating part falls whatever the material, and is loose from the start.
        self.0.iter().all(|(case, stand)| {
            let bearing = case.library.materials[0].bearing(case.rules());
            stand.holds() || stand.demands.iter().all(|&it| it <= bearing)
        })
    }
}

pub struct Range<'a> {
    /// The asset, with nothing done to it and no library.
    pub(super) case: Case,
    pub(super) goal: Goal,
    pub(super) runner: Runner<'a>,
}

impl<'a> Range<'a> {
    pub fn new(case: &Case, goal: Goal, progress: &'a Progress) -> Self {
        Self { case: Self::bare(case), goal, runner: Runner::new(progress) }
    }

    /// All of a case that a table depends on, besides the materials of its rows.
    pub fn bare(case: &Case) -> Case {
        let mut scenario = Scenario { seed: 1, duration: 1.0, ..case.scenario.with_own_fracture() };
        (scenario.description, scenario.forces, scenario.expectations) = Default::default();
        scenario.debris = Default::default();
        scenario.assign(&Material::unnamed());
        // The table counts hits until something comes loose, and sheet metal never does.
        scenario.family.body = BodyKind::Fracturing;
        Case { name: String::new(), scenario, library: Arc::default(), ..case.clone() }
    }

    pub(super) fn weapons(&self) -> &[Weapon] {
        self.case.configuration.weapons()
    }

    /// By material and by weapon. `report` is given each as it comes, with its material's position.
    pub fn tallies(
        &self,
        materials: &[Material],
        report: impl Fn(usize, Tally) + Sync,
    ) -> Vec<Result<Vec<Tally>, SetupError>> {
        let steps = self.runner.progress.steps(materials.len() * self.weapons().len(), 1.0);
        side_by_side(&Vec::from_iter(materials.iter().enumerate()), |&(row, material)| {
            if self.runner.progress.is_cancelled() {
                return Ok(Vec::new());
            }
            let specimens = self.specimens(material)?;
            let tally = |weapon: &Weapon| {
                let tally = self.tally(&specimens, weapon)?;
                steps.take_one();
                report(row, tally);
                Ok(tally)
            };
            self.weapons().iter().map(tally).collect()
        })
    }

    pub(super) fn specimens(&self, material: &Material) -> Result<Specimens, SetupError> {
        let mut case =
            Case { library: Library::new(vec![material.clone()]).into(), ..self.case.clone() };
        case.scenario.assign(material);
        let with_stand = |case: Case| {
            let stand = self.runner.stand(&case, |it| it.in_still_air(STANDING_TIME))?;
            Ok((case, stand))
        };
        ExperimentAxis::Seeds(SEEDS)
            .cases(&case)
            .into_iter()
            .map(with_stand)
            .collect::<Result<_, _>>()
            .map(Specimens)
    }

    pub(super) fn tally(
        &self,
        specimens: &Specimens,
        weapon: &Weapon,
    ) -> Result<Tally, SetupError> {
        let is_weightless = !specimens.stand();
        let mut runs = Vec::new();
        for (case, _) in &specimens.0 {
            let shot = spot_on(&*self.runner.asset(&case.scenario)?);
            let mut case = case.clone();
            case.scenario.self_weight &= !is_weightless;
            runs.push((self.count(case.clone(), weapon, shot)?, case.scenario.seed, shot));
        }
        runs.sort_by_key(|&(hits, seed, _)| (hits, seed));
        let (median, seed, shot) = runs[runs.len() / 2];
        Ok(Tally {
            median,
            low: runs[0].0,
            high: runs[runs.len() - 1].0,
            is_weightless,
            seed,
            shot,
        })
    }

    fn count(&self, mut case: Case, weapon: &Weapon, shot: Shot) -> Result<Hits, SetupError> {
        let material = &case.library.materials[0];
        let is_ignored =
            |damage: f64| material.health > 0.0 && material.vector_damage(damage as f32) == 0.0;
        // With a divider of 0 the engine takes every hit for 1.
        if material.force_divider > 0.0 && weapon.force.anywhere().damage().is_some_and(is_ignored)
        {
            return Ok(Hits::Never);
        }
        let watch = |run: &Recording| {
            let (now, tick) = (&run.latest().totals, run.latest_tick().0 + EARLY);
            let has_no_bonds = now.bonds > 0 && run.history[0].bonds_intact() == 0;
            if has_no_bonds || self.goal.is_reached(now.mass_loose - run.history[0].mass_loose) {
                return ControlFlow::Break(Some(Hits::Count((tick / INTERVAL).max(1))));
            }
            // What one hit leaves as it was, the next will too.
            let is_due = tick >= 2 * INTERVAL && tick % INTERVAL == 0;
            let before = run.history.iter().rev().nth(INTERVAL as usize).filter(|_| is_due);
            match before.is_some_and(|it| it.damage == now.damage) {
                true => ControlFlow::Break(Some(Hits::Never)),
                false => ControlFlow::Continue(()),
            }
        };
        for shots in [FEW_SHOTS, Hits::MOST] {
            fire(&mut case.scenario, weapon, shot, shots);
            if let Some(hits) = self.runner.run(&case, watch)?.1 {
                return Ok(hits);
            }
        }
        Ok(Hits::Beyond)
    }
}

/// The run ends just before a further shot would land.
fn fire(scenario: &mut Scenario, weapon: &Weapon, shot: Shot, shots: u32) {
    scenario.forces =
        (1..=shots).map(|it| weapon.fired(Tick(it * INTERVAL).seconds(), shot)).collect();
    scenario.duration = Tick((shots + 1) * INTERVAL - EARLY - 1).seconds();
}

/// Square on to the middle of the broad side or, where that is an opening, to the nearest chunk.
pub(super) fn spot_on(asset: &Asset) -> Shot {
    let bounds = asset.bounds();
    let direction = if bounds.size().y <= bounds.size().x { DVec3::Y } else { DVec3::X };
    let through = |point: DVec3| {
        let ray = Ray { origin: point - direction * bounds.size().length(), direction };
        let distances = asset.support_chunks().iter().filter_map(|it| it.surface.cast(ray));
        distances.map(|(distance, _)| distance).reduce(f64::min).map(|it| ray.at(it))
    };
    let off_centre = |point: &DVec3| (*point - bounds.center()).reject_from(direction).length();
    let centroids = asset.support_chunks().iter().map(|it| it.centroid());
    let nearest =
        centroids.min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))).unwrap_or_default();
    Shot {
        point: through(bounds.center()).or_else(|| through(nearest)).unwrap_or(nearest),
        direction,
    }
}

impl Tally {
    /// The run that gave the median, on the asset of `case`, with time to see what follows.
    pub fn replay(&self, case: &Case, material: &Material, weapon: &Weapon) -> Scenario {
        const AFTERMATH: f64 = 2.5;
        const IN_VAIN: u32 = 5;
        let mut scenario = Scenario { seed: self.seed, ..Range::bare(case).scenario };
        scenario.assign(material);
        scenario.self_weight &= !self.is_weightless;
        let shots = if let Hits::Count(count) = self.median { count } else { IN_VAIN };
        fire(&mut scenario, weapon, self.shot, shots);
        scenario.duration = (scenario.duration + AFTERMATH).ceil();
        scenario
    }
}
