//! One tick after another.

use std::sync::Arc;

use blastlab_geometry::{Asset, Progress};
use xxhash_rust::xxh3::Xxh3;

use super::{
    Cause, Frame, PieceId, Pose, Setup, SetupError, SolverReport, Tick, Totals,
    agenda::Agenda,
    attachment::Attachment,
    bodies::{Bodies, Body},
    bonds::Bonds,
    crumple::Crumple,
    debris::Debris,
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
    document::{Action, Configuration, ForceId, Scenario},
    material::Library,
};

/// A run in progress, advanced one tick of 1/60 s at a time.
pub struct Simulation {
    pub(super) world: World,
    rules: Box<dyn Rules>,
    impacts: ImpactFinder,
    agenda: Agenda,
    unheld: Unheld,
    debris: Debris,
    attachments: Vec<Box<dyn Attachment>>,
    /// Whether something broke through at speed in the latest tick.
    piercing: bool,
    totals: Totals,
    poses: Arc<Vec<Pose>>,
    sizes: Arc<Vec<f32>>,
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

    pub fn start(asset: Arc<Asset>, setup: Setup) -> Self {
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
            agenda: Agenda::of(&world.model.setup),
            debris: Debris::in_world(&world),
            unheld: Unheld::in_world(&world),
            world,
            rules,
            impacts: ImpactFinder::new(feels_touches),
            attachments,
            piercing: false,
            totals: Totals::default(),
            poses: Arc::default(),
            sizes: Arc::default(),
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

    /// The fractured asset that is being simulated.
    pub fn asset(&self) -> &Arc<Asset> {
        &self.world.model.asset
    }

    pub fn frame(&self) -> Frame {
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
            sizes: self.sizes.clone(),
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
        let (due, forces) = (self.agenda.take(self.world.tick), &self.world.model.setup.forces);
        self.totals.forces_begun += due.len();
        let is_a_hit = |it: &ForceId| forces[it.index()].action.damage().is_some();
        let hits = Vec::from_iter(due.iter().copied().filter(is_a_hit));
        self.rules.before_motion(&mut self.world, &hits);
        // Before the step as well as after it, so that no step has more to move than the budget allows.
        self.debris.trim(&mut self.world);
        let mut blows = self.launch_and_strike(&due);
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
        self.debris.trim(&mut self.world);
        self.world.movers.forget_those_at_rest(&self.world.bodies);
        self.take_stock(moved || self.debris.is_fading(self.world.tick));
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
    fn launch_and_strike(&mut self, due: &[ForceId]) -> Vec<Blow> {
        let (world, mut blows) = (&mut self.world, Vec::new());
        for &id in due {
            let force = &world.model.setup.forces[id.index()];
            match &force.action {
                Action::Projectile(ball) => {
                    // It lands in the middle of one step, and the next one stops it.
                    let ticks = f64::from(Tick::of_event(force.time).0 - world.tick.0) - 0.5;
                    world.bodies.launch(id, ball, ticks.max(0.0) * Tick::SECONDS);
                }
                Action::Impulse(blow) => {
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
        if moved {
            self.sizes = self.debris.sizes(&self.world).into();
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
            let seen =
                |id: PieceId| self.debris.pose_of(id, *tick).unwrap_or_else(|| bodies.pose(id));
            self.poses = Arc::new(pieces.iter().map(|(id, _)| seen(id)).collect());
            self.totals.pieces_moving = if tick.0 > 0 { bodies.moving_pieces() } else { 0 };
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
