//! One tick after another.

mod forces;

use std::{collections::BTreeMap, sync::Arc};

use glam::DVec3;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use super::{
    Frame, PieceId, Pose, Setup, SetupError, SolverReport, Tick, Totals, VehicleTotals,
    bodies::{Bodies, Body},
    bonds::Bonds,
    impacts::{self, Impact, ImpactFinder},
    pieces::Pieces,
    setup::Model,
    stress::{self, Blow, Verdict},
    sustained::SustainedLoads,
    vehicle::{Rig, Tally},
    wind,
};
use crate::{
    asset::{Asset, ChunkId, Progress},
    material::Library,
    project::{Configuration, Scenario},
};

/// A step breaks only the chunks that a striker is touching. So that one which is faster than
/// this, in m/s, does not hang in a wall, the ticks after a break-through take several steps.
const PIERCING_SPEED: f64 = 3.0;
const PIERCING_ROUNDS: u8 = 4;
/// How much a face gives when it meets an obstacle, as a share of the distance from a chunk to its
/// bonds.
const GIVE: f64 = 0.2;

/// A run in progress, advanced one tick of 1/60 s at a time.
pub struct Simulation {
    model: Model,
    bonds: Bonds,
    pieces: Pieces,
    bodies: Bodies,
    sustained: SustainedLoads,
    impacts: ImpactFinder,
    vehicle: Option<(Rig, Tally)>,
    /// Whether something broke through at speed in the latest tick.
    piercing: bool,
    tick: Tick,
    totals: Totals,
    poses: Arc<Vec<Pose>>,
    digest: Xxh3,
}

impl Simulation {
    /// Fractures the scenario's asset and stands it up, ready for the first tick.
    pub fn new(
        scenario: &Scenario,
        library: &Library,
        configuration: &Configuration,
    ) -> Result<Self, SetupError> {
        let setup = Setup::new(scenario, library, configuration)?;
        Ok(Self::start(Arc::new(scenario.build_asset(&Progress::default())?), setup))
    }

    pub(crate) fn start(asset: Arc<Asset>, setup: Setup) -> Self {
        let model = Model::new(asset, setup);
        let mut bonds = Bonds::new(&model);
        bonds.take_newly_broken();
        let pieces = Pieces::new(&model, &bonds);
        let mut sustained = SustainedLoads::default();
        sustained.update(&model, &mut bonds, &pieces, DVec3::ZERO);
        let grid = model.setup.front.map(|front| front.grid(model.asset.bounds()));
        let mut simulation = Self {
            bodies: Bodies::new(&model, &pieces),
            vehicle: grid.map(|grid| (Rig::new(grid), Tally::new(&model, grid))),
            model,
            bonds,
            pieces,
            sustained,
            impacts: ImpactFinder::default(),
            piercing: false,
            tick: Tick(0),
            totals: Totals::default(),
            poses: Arc::default(),
            digest: Xxh3::new(),
        };
        simulation.take_stock(true, 0.0);
        simulation
    }

    /// Whether the scenario's duration has been reached.
    pub fn is_finished(&self) -> bool {
        self.tick >= self.model.setup.last_tick
    }

    /// The state after the latest tick.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// A digest of every bond's health and every body's place in every tick so far.
    pub fn hash(&self) -> u64 {
        self.digest.digest()
    }

    pub(crate) fn asset(&self) -> &Asset {
        &self.model.asset
    }

    pub(crate) fn frame(&self) -> Frame {
        Frame {
            totals: self.totals,
            health: self.bonds.shares.clone(),
            stress: self.bonds.stress.clone(),
            load: self.bonds.load.clone(),
            piece_of: self.pieces.piece_of.clone(),
            poses: self.poses.clone(),
            balls: self.bodies.balls(),
            barrier: self.vehicle.as_ref().and_then(|(rig, _)| rig.barrier),
        }
    }

    /// Advances by one tick: vector damage, then motion, then the stress from its impacts.
    pub fn step(&mut self) {
        self.tick.0 += 1;
        let air = wind::velocity(&self.model.setup.forces, self.tick);
        self.sustained.update(&self.model, &mut self.bonds, &self.pieces, air);
        self.sustained.wear(&self.model, &mut self.bonds);
        self.split();
        let mut blows = self.apply_forces();
        self.blow_loose_pieces(air);
        if let Some((rig, _)) = &mut self.vehicle {
            rig.drive(&self.model, &self.pieces, &mut self.bodies, self.tick);
        }
        let speed = self.bodies.motion(Body::Piece(PieceId::MAIN)).velocity.length();

        let rounds = if std::mem::take(&mut self.piercing) { PIERCING_ROUNDS } else { 1 };
        let seconds = Tick::SECONDS / f64::from(rounds);
        let (mut moved, mut cut_short) = (false, false);
        for _ in 0..rounds {
            let contacts = self.bodies.step(seconds);
            moved |= contacts.is_some();
            let impacts = contacts.map(|mut contacts| {
                impacts::even_out(&mut contacts, GIVE * self.model.lever);
                self.impacts.find(&contacts, seconds, &self.bodies)
            });
            let (direct, mut impacts) = (std::mem::take(&mut blows), impacts.unwrap_or_default());
            cut_short |= self.apply_stress(&direct, &mut impacts);
            self.count_collisions(&direct, &impacts);
            self.split();
        }
        self.totals.solver.ticks_cut_short += u32::from(cut_short);
        self.take_stock(moved, speed);
    }

    /// Returns whether the iteration cap cut the solver short.
    fn apply_stress(&mut self, direct: &[Blow], impacts: &mut [Impact]) -> bool {
        if self.model.setup.iteration_cap == 0 {
            return false;
        }
        let mut blows_on: BTreeMap<PieceId, Vec<Blow>> = BTreeMap::new();
        for blow in
            direct.iter().copied().chain(impacts.iter().flat_map(|it| it.blows(&self.bodies)))
        {
            if self.bonds.connected(blow.chunk) > 0 {
                blows_on.entry(self.pieces.of(blow.chunk)).or_default().push(blow);
            }
        }
        let (model, bonds, pieces) = (&self.model, &self.bonds, &self.pieces);
        let verdicts: BTreeMap<PieceId, Verdict> = (blows_on.par_iter())
            .filter_map(|(&id, blows)| {
                Some((id, stress::judge(model, bonds, pieces.get(id), blows)?))
            })
            .collect();

        let held = |chunk: ChunkId| {
            let id = pieces.of(chunk);
            verdicts.get(&id).map_or(1.0, |verdict| verdict.held[pieces.get(id).position_of(chunk)])
        };
        self.piercing |= impacts::break_through(impacts, &mut self.bodies, held) > PIERCING_SPEED;

        let SolverReport { iterations, residual, .. } = &mut self.totals.solver;
        for verdict in verdicts.values() {
            *iterations = verdict.iterations.max(*iterations);
            *residual = verdict.residual.max(*residual);
            for &(bond, share) in &verdict.shares {
                self.bonds.note_stress(bond, share);
                if share > 1.0 {
                    self.bonds.sever(&self.model, bond, verdict.source);
                }
            }
        }
        verdicts.values().any(Verdict::was_cut_short)
    }

    fn count_collisions(&mut self, direct: &[Blow], impacts: &[Impact]) {
        let Some((_, tally)) = &mut self.vehicle else { return };
        direct.iter().for_each(|blow| tally.count_blow(&self.pieces, blow, 1.0));
        for impact in impacts {
            impact
                .blows(&self.bodies)
                .for_each(|blow| tally.count_blow(&self.pieces, &blow, impact.kept));
        }
    }

    /// Makes a rigid body of whatever the bonds that just broke have set free.
    fn split(&mut self) {
        let broken = self.bonds.take_newly_broken();
        for split in self.pieces.split(&self.model, &self.bonds, &broken) {
            self.sustained.forget(split.parent);
            self.bodies.split(&self.pieces, &split);
        }
    }

    /// Brings the totals, the poses and the digest up to date, at no cost for what is unchanged.
    fn take_stock(&mut self, moved: bool, speed: f64) {
        self.totals.time = self.tick.seconds();
        self.digest.update(&self.tick.0.to_le_bytes());
        if let Some((_, tally)) = &mut self.vehicle {
            if self.bonds.changed {
                tally.count_bonds(&self.model, &self.bonds);
            }
            self.totals.vehicle = Some(VehicleTotals { sections: tally.snapshot(), speed });
        }
        if std::mem::take(&mut self.bonds.changed) {
            let shares = || self.bonds.shares.iter().map(|&share| f64::from(share));
            let bonds = self.bonds.shares.len();
            self.totals = Totals {
                bonds,
                bonds_broken: self.bonds.broken,
                pieces: self.pieces.count(),
                mean_health: shares().sum::<f64>() / bonds.max(1) as f64,
                weakest_health: shares().filter(|&it| it > 0.0).reduce(f64::min).unwrap_or(0.0),
                damage: self.bonds.damage,
                ..self.totals
            };
            for bond in self.model.asset.bond_ids() {
                self.digest.update(&self.bonds.health(bond).to_le_bytes());
            }
        }
        if moved || self.poses.len() != self.pieces.count() {
            self.poses = Arc::new(self.pieces.iter().map(|(id, _)| self.bodies.pose(id)).collect());
            let pieces = (self.poses.iter()).flat_map(|pose| {
                pose.translation.to_array().into_iter().chain(pose.rotation.to_array())
            });
            let balls = self.bodies.balls().into_iter().flat_map(|ball| ball.center.to_array());
            pieces.chain(balls).for_each(|value| self.digest.update(&value.to_le_bytes()));
        }
    }
}
