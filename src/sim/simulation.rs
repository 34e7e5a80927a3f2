//! One tick after another.

use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::{
    Cause, Frame, Pose, Setup, SetupError, SolverReport, Tick, Totals,
    attachment::Attachment,
    bodies::{Bodies, Body},
    bonds::Bonds,
    crumple::Crumple,
    falling::Unheld,
    impacts::{self, Blow, Impact, ImpactFinder},
    movers::Movers,
    pieces::Pieces,
    rules::{self, Rules, Terms},
    setup::Model,
    tuning::{GIVE, PIERCING_ROUNDS},
    vehicle,
    world::World,
};
use crate::{
    asset::Asset,
    material::Library,
    progress::Progress,
    project::{Action, Configuration, ForceId, Projectile, Scenario},
};

/// A projectile is launched up to this many ticks before it arrives, so that it is seen coming.
const FLIGHT_TICKS: u32 = 12;
/// It starts no further away than about this, in metres, so that little else is in its way.
const FLIGHT_DISTANCE: f64 = 5.0;

/// A run in progress, advanced one tick of 1/60 s at a time.
pub struct Simulation {
    pub(super) world: World,
    rules: Box<dyn Rules>,
    impacts: ImpactFinder,
    unheld: Unheld,
    attachments: Vec<Box<dyn Attachment>>,
    /// Whether something broke through at speed in the latest tick.
    piercing: bool,
    totals: Totals,
    poses: Arc<Vec<Pose>>,
    load_limit: Arc<Vec<f32>>,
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
        let mut rules = rules::of(&model);
        let Terms { full_health, load_limit, pinned, bounces, feels_touches } = rules.terms(&model);
        let bonds = Bonds::new(&model, full_health);
        let pieces = Pieces::new(&model, &bonds, pinned);
        let mut attachments = vehicle::attachments(&model);
        let bodies = Bodies::new(&model, &pieces, bounces);
        let mut movers = Movers::default();
        for piece in model.asset.floating_pieces() {
            movers.set(pieces.of(piece[0]), None);
        }
        let front = model.setup.front.filter(|_| model.setup.crumples);
        let mut world = World {
            crumple: front.map(|it| Crumple::new(&model, it.grid(model.asset.bounds()))),
            model,
            bonds,
            pieces,
            bodies,
            movers,
            driven: None,
            tick: Tick(0),
            solver: SolverReport::default(),
        };
        attachments.iter_mut().for_each(|it| it.attach(&mut world));
        rules.prepare(&mut world);
        if world.crumple.is_some() {
            world.shed();
        }
        let mut simulation = Self {
            unheld: Unheld::in_world(&world),
            world,
            rules,
            impacts: ImpactFinder::new(feels_touches),
            attachments,
            piercing: false,
            totals: Totals::default(),
            poses: Arc::default(),
            load_limit: load_limit.into(),
            digest: Xxh3::new(),
        };
        simulation.take_stock(true);
        simulation
    }

    /// From now on each frame says what reached the bonds in its tick. The run is the same.
    pub(crate) fn with_ledger(mut self) -> Self {
        self.world.bonds.ledger = Some(Vec::new());
        self
    }

    /// Whether the scenario's duration has been reached.
    pub fn is_finished(&self) -> bool {
        self.world.tick >= self.world.model.setup.last_tick
    }

    /// The state after the latest tick.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// A digest of every bond's health and every body's place in every tick so far.
    pub fn hash(&self) -> u64 {
        self.digest.digest()
    }

    #[cfg(test)]
    pub(crate) fn asset(&self) -> &Arc<Asset> {
        &self.world.model.asset
    }

    pub(crate) fn frame(&self) -> Frame {
        let World { bonds, pieces, bodies, crumple, .. } = &self.world;
        Frame {
            totals: self.totals,
            hash: self.hash(),
            time_in_physics: bodies.time_in_steps,
            health: bonds.shares.clone(),
            stress: bonds.stress.clone(),
            load: bonds.load.clone(),
            load_limit: self.load_limit.clone(),
            entries: bonds.ledger.clone().unwrap_or_default(),
            effects: bonds.effects.clone(),
            piece_of: pieces.piece_of.clone(),
            poses: self.poses.clone(),
            dents: crumple.as_ref().map(|it| it.shell.dents.clone()),
            balls: bodies.balls(),
            barrier: bodies.barrier(),
        }
    }

    /// Advances by one tick: the forces that are due, then motion, then the stress from its impacts.
    pub fn step(&mut self) {
        // From outside the pool, each of a tick's many parallel passes would put this thread to sleep.
        if self.world.bodies.is_at_rest() { self.tick() } else { rayon::scope(|_| self.tick()) }
    }

    fn tick(&mut self) {
        self.world.tick.0 += 1;
        self.world.bonds.ledger.iter_mut().for_each(Vec::clear);
        let World { model, tick, .. } = &self.world;
        let due = model.setup.forces().filter(|(_, force)| Tick::of_event(force.time) == *tick);
        let hits: Vec<ForceId> =
            due.filter(|(_, it)| it.action.damage().is_some()).map(|it| it.0).collect();
        self.rules.before_motion(&mut self.world, &hits);
        let mut blows = self.launch_and_strike();
        self.attachments.iter_mut().for_each(|it| it.before_motion(&mut self.world));

        let rounds = if std::mem::take(&mut self.piercing) { PIERCING_ROUNDS } else { 1 };
        let seconds = Tick::SECONDS / f64::from(rounds);
        let (mut moved, mut cut_short) = (false, false);
        for _ in 0..rounds {
            let contacts = self.world.bodies.step(seconds);
            moved |= contacts.is_some();
            let impacts = contacts.map(|mut contacts| {
                impacts::even_out(&mut contacts, GIVE * self.world.model.lever);
                self.impacts.find(&contacts, seconds, &self.world.bodies, &self.world.movers)
            });
            let (direct, mut impacts) = (std::mem::take(&mut blows), impacts.unwrap_or_default());
            self.follow_forces(&direct, &impacts);

            let settled = self.rules.after_motion(&mut self.world, &direct, &mut impacts);
            (self.piercing, cut_short) =
                (self.piercing | settled.is_piercing, cut_short | settled.was_cut_short);
            self.attachments
                .iter_mut()
                .for_each(|it| it.after_motion(&self.world, &direct, &impacts));
        }
        self.world.solver.ticks_cut_short += u32::from(cut_short);
        self.world.movers.forget_those_at_rest(&self.world.bodies);
        self.take_stock(moved);
    }

    /// Notes which forces have reached the asset, and which pieces they have set moving.
    fn follow_forces(&mut self, direct: &[Blow], impacts: &[Impact]) {
        let World { bonds, pieces, bodies, movers, .. } = &mut self.world;
        for blow in direct {
            blow.cause.force.into_iter().for_each(|force| bonds.land_on(force, blow.chunk));
        }
        for impact in impacts {
            for side in impact.contact.sides {
                let (Some(force), Body::Piece(piece), Some(chunk)) =
                    (impact.cause.force, side.body, side.chunk)
                else {
                    continue;
                };
                bonds.land_on(force, chunk);
                if !pieces.get(piece).is_fixed {
                    let speed = bodies.motion_before_step(side.body).velocity.length();
                    movers.push(piece, force, impact.impulse / pieces.get(piece).mass.mass, speed);
                }
            }
        }
    }

    /// Launches the projectiles whose time is near, and returns this tick's blows of an exact size.
    fn launch_and_strike(&mut self) -> Vec<Blow> {
        let (world, mut blows) = (&mut self.world, Vec::new());
        for index in 0..world.model.setup.forces.len() {
            let (id, force) = (ForceId::at(index), &world.model.setup.forces[index]);
            let due = Tick::of_event(force.time);
            match &force.action {
                Action::Projectile(ball) if world.tick.0 + flight_ticks(ball, due) == due.0 => {
                    // It lands in the middle of one step, and the next one stops it.
                    let ticks = (f64::from(flight_ticks(ball, due)) - 0.5).max(0.0);
                    world.bodies.launch(id, ball, ticks * Tick::SECONDS);
                }
                Action::Impulse(blow) if due == world.tick => {
                    let struck = world.chunk_near(blow.point, world.model.asset.chunk_width());
                    blows.extend(struck.map(|(chunk, point)| {
                        let pose = world.bodies.pose(world.pieces.of(chunk));
                        let impulse = pose.turn_to_asset(blow.direction.normalize()) * blow.impulse;
                        Blow { chunk, point, impulse, cause: Cause::of(id, &force.action) }
                    }));
                }
                _ => {}
            }
        }
        blows
    }

    /// Brings the totals, the poses and the digest up to date, at no cost for what is unchanged.
    fn take_stock(&mut self, moved: bool) {
        self.attachments.iter_mut().for_each(|it| it.report(&self.world, &mut self.totals));
        if moved && self.totals.fallen.is_none() {
            self.totals.fallen = self.unheld.fallen(&self.world);
        }
        let World { model, bonds, pieces, bodies, crumple, tick, solver, .. } = &mut self.world;
        (self.totals.time, self.totals.solver) = (tick.seconds(), *solver);
        self.digest.update(&tick.0.to_le_bytes());

        if std::mem::take(&mut bonds.changed) {
            let shares = || bonds.shares.iter().map(|&share| f64::from(share));
            self.totals = Totals {
                bonds: bonds.shares.len(),
                bonds_broken: bonds.broken,
                pieces: pieces.count(),
                mass_loose: pieces.loose_share(),
                mean_health: shares().sum::<f64>() / bonds.shares.len().max(1) as f64,
                weakest_health: shares().filter(|&it| it > 0.0).reduce(f64::min).unwrap_or(0.0),
                damage: bonds.damage,
                ..self.totals
            };
            let healths: Vec<[u8; 8]> =
                model.asset.bond_ids().map(|it| bonds.health(it).to_le_bytes()).collect();
            self.digest.update(healths.as_flattened());
        }
        if moved || self.poses.len() != pieces.count() {
            self.poses = Arc::new(pieces.iter().map(|(id, _)| bodies.pose(id)).collect());
            let pieces = self
                .poses
                .iter()
                .flat_map(|it| it.translation.to_array().into_iter().chain(it.rotation.to_array()));
            let balls = bodies.balls().into_iter().flat_map(|ball| ball.center.to_array());
            let nodes =
                crumple.iter().flat_map(|it| &it.shell.dents.moves).flat_map(|it| it.to_array());
            let places: Vec<[u8; 4]> =
                pieces.chain(balls).chain(nodes).map(f32::to_le_bytes).collect();
            self.digest.update(places.as_flattened());
        }
    }
}

fn flight_ticks(ball: &Projectile, due: Tick) -> u32 {
    // One that is shot upwards cannot start from under the ground.
    let (rise, height) = (ball.direction.normalize().z, ball.target.z - ball.radius);
    let room = if rise > 0.0 { height / rise - ball.radius } else { f64::MAX };
    let ticks = (FLIGHT_DISTANCE.min(room) / (ball.speed * Tick::SECONDS)) as u32;
    ticks.clamp(1, FLIGHT_TICKS).min(due.0 - 1)
}
