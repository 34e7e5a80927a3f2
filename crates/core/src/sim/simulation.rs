//! Advances a run, one tick after another.

use std::sync::Arc;

use blastlab_geometry::{Asset, Progress};
use blastlab_runtime::{
    Blow, Cause, Collision, ForceId, Hit, Source, StressReport, Tick, break_through, tuning::GIVE,
};
use xxhash_rust::xxh3::Xxh3;

use super::{
    AssetCache, Frame, PlacedAsset, Setup, SetupError, Totals,
    burdens::BurdenGauge,
    crossfire,
    forces::{self, Agenda, Round},
    impacts::{Impact, ImpactFinder, ImpactKind, solved_impacts},
    model::{ObjectId, ObjectModel},
    object::{Object, Observer, SoftBodies},
    physics::{Body, Physics},
    tuning::{PIERCING_SPEED, PIERCING_STEPS},
};
use crate::{
    document::{Action, Configuration, Force, Impulse, Scenario},
    material::Library,
};

/// A run in progress, advanced one tick of 1/60 s at a time.
pub struct Simulation {
    pub(super) physics: Physics,
    /// Indexed by `ObjectId`.
    pub(super) objects: Vec<Object>,
    /// What is reported about each object.
    observers: Vec<Observer>,
    /// `None` if the runtime solves for the impacts.
    impact_finder: Option<ImpactFinder>,
    soft_bodies: SoftBodies,
    burden_gauge: BurdenGauge,
    agenda: Agenda,
    tick: Tick,
    /// True if something broke through at speed in the latest tick.
    is_piercing: bool,
    digest: Xxh3,
}

impl Simulation {
    /// Fractures the scenario's objects and stands them up, ready for the first tick.
    pub fn new(
        scenario: &Scenario,
        library: &Library,
        configuration: &Configuration,
    ) -> Result<Self, SetupError> {
        let setups = Setup::of_each(scenario, library, configuration)?;
        let objects = AssetCache::default().place(scenario, setups, &Progress::default())?;
        Ok(Self::of_scene(objects))
    }

    /// Stands up an asset that has been fractured already, alone in the world.
    pub fn start(asset: Arc<Asset>, setup: Setup) -> Self {
        Self::of_scene(vec![PlacedAsset { asset, setup }])
    }

    /// Stands up the objects of one scenario.
    pub fn of_scene(objects: Vec<PlacedAsset>) -> Self {
        Self::of_objects(ObjectModel::of_each(objects))
    }

    /// Stands up objects in one world. There must be at least one, and their setups must have the
    /// same forces, rules and duration.
    pub(super) fn of_objects(models: Vec<ObjectModel>) -> Self {
        let mut objects: Vec<Object> = models
            .into_iter()
            .enumerate()
            .map(|(index, model)| Object::new(ObjectId::at(index), model))
            .collect();

        // O3DE's rules count on PhysX's bounce, and on a report of every new contact.
        let imitates_physx = objects.iter().any(Object::follows_o3de);
        let assets: Vec<&Asset> = objects.iter().map(|object| &*object.model().asset).collect();
        let mut physics = Physics::new(&assets, imitates_physx);
        for object in &objects {
            object.add_bodies(&mut physics);
        }
        physics.add_ground();
        for object in &mut objects {
            let force_count = object.model().setup.forces.len();
            object.instance_mut().bonds_mut().track_effects(force_count);
        }

        let is_for_a_game = objects.iter().all(|object| object.model().setup.is_for_a_game());
        let mut simulation = Self {
            observers: objects.iter().map(Observer::new).collect(),
            impact_finder: if is_for_a_game {
                None
            } else {
                Some(ImpactFinder::new(imitates_physx))
            },
            soft_bodies: SoftBodies::new(&objects),
            burden_gauge: BurdenGauge::default(),
            agenda: Agenda::new(&objects[0].model().setup),
            tick: Tick(0),
            is_piercing: false,
            digest: Xxh3::new(),
            physics,
            objects,
        };
        simulation.update_totals(true);
        simulation
    }

    /// From now on each frame says what reached the bonds in its tick. The run stays the same.
    pub(crate) fn with_ledger(mut self) -> Self {
        for object in &mut self.objects {
            object.instance_mut().bonds_mut().keep_ledger();
        }
        self
    }

    /// Adds a force that has yet to begin. This resets the record of each force's effect.
    pub(super) fn add_force(&mut self, force: &Force) {
        for object in &mut self.objects {
            let forces = &mut object.model_mut().setup.forces;
            forces.push(force.clone());
            let force_count = forces.len();
            object.instance_mut().bonds_mut().track_effects(force_count);
        }
        self.agenda = Agenda::new(self.setup());
    }

    /// The forces and the duration, which all objects share.
    fn setup(&self) -> &Setup {
        &self.objects[0].model().setup
    }

    /// Whether the scenario's duration has been reached.
    pub fn is_finished(&self) -> bool {
        self.tick >= self.setup().last_tick
    }

    /// The state of the first object after the latest tick.
    pub fn totals(&self) -> Totals {
        self.observers[0].totals
    }

    /// The state of each object after the latest tick, in the scenario's order.
    pub fn totals_by_object(&self) -> impl Iterator<Item = Totals> {
        self.observers.iter().map(|observer| observer.totals)
    }

    /// A digest of every bond's health and every body's place in every tick so far.
    pub fn hash(&self) -> u64 {
        self.digest.digest()
    }

    /// The first object's fractured asset.
    pub fn asset(&self) -> &Arc<Asset> {
        &self.objects[0].model().asset
    }

    /// All that there is to see of the first object after the latest tick.
    pub fn frame(&self) -> Frame {
        self.frame_of(ObjectId::at(0))
    }

    /// The frame of each object after the latest tick, in the scenario's order.
    pub fn frames(&self) -> Vec<Frame> {
        self.objects.iter().map(|object| self.frame_of(object.id())).collect()
    }

    pub(super) fn frame_of(&self, object: ObjectId) -> Frame {
        self.observers[object.index()].frame(
            &self.objects[object.index()],
            &self.physics,
            self.hash(),
        )
    }

    /// Advances by one tick: the forces that are due, then motion, then the stress from its impacts.
    pub fn step(&mut self) {
        if self.physics.is_at_rest() {
            self.run_tick();
        } else {
            // From outside the pool, each of a tick's many parallel passes would put this thread to sleep.
            rayon::scope(|_| self.run_tick());
        }
    }

    fn run_tick(&mut self) {
        self.tick.0 += 1;
        let due = self.agenda.take(self.tick);
        for observer in &mut self.observers {
            observer.totals.forces_begun += due.len();
        }

        self.apply_hits_and_wind(&due);
        // Before the step as well as after it, so that no step has more to move than the budget allows.
        self.enforce_debris_budgets();
        self.launch_projectiles(&due);
        let mut exact_blows = self.exact_blows(&due);
        for object in &mut self.objects {
            object.before_motion(&mut self.physics);
        }

        // A game cannot ask its engine for shorter steps, so what it can load gets none here either.
        let least_steps =
            if self.is_piercing && self.impact_finder.is_some() { PIERCING_STEPS } else { 1 };
        let steps = self.soft_bodies.step_count(&mut self.objects, &self.physics, least_steps);
        self.is_piercing = false;
        let mut has_moved = false;
        for step in 0..steps {
            let crushes =
                self.soft_bodies.advance(&mut self.objects, &mut self.physics, step, steps);
            has_moved |= !self.physics.is_at_rest();
            self.step_physics(Tick::SECONDS / f64::from(steps), &exact_blows, crushes);
            exact_blows.clear();
        }

        if has_moved && self.objects.len() > 1 && self.setup().self_weight {
            for (object, burdens) in self.burden_gauge.changes(self.tick, &self.physics) {
                self.objects[object.index()].set_burdens(burdens);
            }
        }
        self.enforce_debris_budgets();
        for object in &mut self.objects {
            object.end_tick(&self.physics);
        }
        self.update_totals(has_moved);
    }

    fn apply_hits_and_wind(&mut self, due: &[Round]) {
        let setup = self.setup();
        let air = forces::air_at(setup, self.tick);
        let mut hits_by_object: Vec<Vec<(ForceId, Hit)>> = vec![Vec::new(); self.objects.len()];
        for &Round { force, .. } in due {
            let Some(hit) = setup.forces[force.index()].action.hit() else { continue };
            let shares = crossfire::share_out(&hit, &self.objects, &self.physics);
            for (hits, share) in hits_by_object.iter_mut().zip(shares) {
                hits.extend(share.map(|hit| (force, hit)));
            }
        }
        for (object, hits) in self.objects.iter_mut().zip(hits_by_object) {
            object.begin_tick(&hits, &air, &mut self.physics);
        }
    }

    fn enforce_debris_budgets(&mut self) {
        for (object, observer) in self.objects.iter_mut().zip(&mut self.observers) {
            let id = object.id();
            object.instance_mut().enforce_debris_budget(&self.physics.of_object(id));
            let events = object.instance_mut().take_events();
            observer.start_fades(&events, self.tick, &self.physics);
            self.physics.apply_events(id, &object.model().asset, events);
        }
    }

    fn launch_projectiles(&mut self, due: &[Round]) {
        let forces = &self.objects[0].model().setup.forces;
        for &Round { force: id, arrival } in due {
            if let Action::Projectile(ball) = &forces[id.index()].action {
                // The ball lands in the middle of one step, and the next step stops it.
                let ticks = f64::from(arrival.0 - self.tick.0) - 0.5;
                self.physics.launch_ball(id, ball, ticks.max(0.0) * Tick::SECONDS);
            }
        }
    }

    /// The blows of this tick's `Impulse` forces.
    fn exact_blows(&self, due: &[Round]) -> Vec<(ObjectId, Blow)> {
        let mut blows = Vec::new();
        for &Round { force, .. } in due {
            if let Action::Impulse(impulse) = &self.setup().forces[force.index()].action {
                blows.extend(self.blow_on_nearest_chunk(impulse, force));
            }
        }
        blows
    }

    /// `None` if no chunk is within a chunk's width of the impulse.
    fn blow_on_nearest_chunk(&self, impulse: &Impulse, force: ForceId) -> Option<(ObjectId, Blow)> {
        let candidates = self.objects.iter().filter_map(|object| {
            let instance = object.instance();
            let bodies = self.physics.of_object(object.id());
            Some((
                object,
                instance.nearest_chunk(impulse.point, instance.graph().chunk_width(), &bodies)?,
            ))
        });
        let (object, nearest) = candidates
            .min_by(|(_, first), (_, second)| first.distance.total_cmp(&second.distance))?;

        let pose = self.physics.pose(object.id(), object.instance().pieces().of(nearest.chunk));
        let blow = Blow {
            chunk: nearest.chunk,
            point: nearest.local_point,
            impulse: pose.turn_to_asset(impulse.direction.normalize()) * impulse.impulse,
            cause: Cause::new(Source::Impulse, force),
        };
        Some((object.id(), blow))
    }

    /// Moves the bodies by `seconds`, and lets the objects break under the impacts. `crushes` are
    /// those of the crumpling bodies, which have made this step already.
    fn step_physics(
        &mut self,
        seconds: f64,
        exact_blows: &[(ObjectId, Blow)],
        crushes: Vec<Impact>,
    ) {
        let mut impacts = self.move_bodies(seconds);
        let rigid_count = impacts.len();
        impacts.extend(crushes);
        let exact_blows_on = |object: ObjectId| -> Vec<Blow> {
            exact_blows
                .iter()
                .filter(|&&(struck, _)| struck == object)
                .map(|&(_, blow)| blow)
                .collect()
        };

        let mut reports = Vec::new();
        for object in &mut self.objects {
            reports.push(object.apply_blows(&exact_blows_on(object.id()), &impacts, &self.physics));
        }
        // Bodies get their speed back before they are split, so that the new pieces inherit it.
        if reports.iter().any(StressReport::has_given_way) {
            // A crush builds up over short steps, so a crumpling body has lost only what was held.
            self.give_back_speed(&mut impacts[..rigid_count], &reports);
        }
        for object in &mut self.objects {
            object.after_motion(&exact_blows_on(object.id()), &impacts, &mut self.physics);
        }
    }

    /// Steps the physics, and returns the impacts among its contacts.
    fn move_bodies(&mut self, seconds: f64) -> Vec<Impact> {
        if self.physics.is_at_rest() {
            return Vec::new();
        }
        self.physics.step(seconds);

        let give_of = |body: Body| match body {
            Body::Piece(object, _) => {
                GIVE * self.objects[object.index()].model().runtime_asset.lever_arm()
            }
            Body::Ground | Body::Barrier | Body::Ball(_) => 0.0,
        };
        let force_behind = |object: ObjectId, piece| {
            self.objects[object.index()].instance().movers().force_behind(piece)
        };
        match &mut self.impact_finder {
            Some(finder) => finder.find(&self.physics, seconds, give_of, force_behind),
            None => solved_impacts(&self.physics, seconds, give_of, force_behind),
        }
    }

    /// Lets bodies carry on through what they broke. `reports` is indexed by `ObjectId`.
    fn give_back_speed(&mut self, impacts: &mut [Impact], reports: &[StressReport]) {
        let collision_of = |impact: &Impact| {
            let struck_chunks = impact.contact.sides.iter().filter_map(|side| side.struck_chunk());
            let held_shares =
                struck_chunks.map(|(object, chunk)| reports[object.index()].held_share(chunk));
            Collision {
                bodies: impact
                    .contact
                    .sides
                    .map(|side| Some(side.body).filter(|&body| self.physics.is_loose(body))),
                impulse: impact.impulse,
                closing_speed: if impact.kind == ImpactKind::Strike {
                    Some(impact.contact.closing_speed())
                } else {
                    None
                },
                held_share: held_shares.fold(1.0, f64::min),
            }
        };
        let collisions: Vec<Collision<Body>> = impacts.iter().map(collision_of).collect();

        for group in break_through(&collisions) {
            for body in group.bodies {
                self.physics.give_back(body, group.share);
            }
            for index in group.collisions {
                impacts[index].kept_share = 1.0 - group.share;
            }
            self.is_piercing |= group.speed > PIERCING_SPEED;
        }
    }

    /// Brings the totals, the poses and the digest up to date, at no cost for what is unchanged.
    fn update_totals(&mut self, has_moved: bool) {
        self.digest.update(&self.tick.0.to_le_bytes());
        for (object, observer) in self.objects.iter_mut().zip(&mut self.observers) {
            observer.update(object, &self.physics, has_moved, &mut self.digest);
        }
    }
}
