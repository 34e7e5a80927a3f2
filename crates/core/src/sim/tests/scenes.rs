//! Sets up and measures scenes of vehicles and walls, with the starter library.

use blastlab_geometry::{AnchorPlane, Anchors, Axis, BuiltIn, Fracture, Pattern, Shape};
use blastlab_runtime::{GRAVITY, PieceId, Pose};
use glam::Quat;

use super::{vehicles::library, *};
use crate::{
    document::{CrashFigure, Family, Scenario, SceneObject},
    sim::{Frame, Totals, model::ObjectId, model::ObjectModel, object::Object, physics::Body},
    study::{VehicleImpact, impacts_in},
};

/// An object of a scene.
#[derive(Clone)]
pub(super) struct Thing {
    pub asset: Arc<Asset>,
    pub setup: Setup,
}

impl Thing {
    pub fn of(scenario: &Scenario) -> Self {
        Self {
            asset: scenario.build_asset(&Default::default()).unwrap().into(),
            setup: Setup::new(scenario, &library(), &Default::default()).unwrap(),
        }
    }

    /// `edit` can change the shape's usual parts and anchors.
    pub fn built_in(shape: BuiltIn, edit: impl FnOnce(&mut Family)) -> Self {
        let plain = Scenario::plain_wall(&library());
        let mut family = Family::of_shape(shape, &library());
        edit(&mut family);
        Self::of(&Scenario { objects: vec![SceneObject::of(family)], forces: Vec::new(), ..plain })
    }

    /// A crumpling vehicle at the origin, which faces -Y.
    pub fn vehicle(shape: Shape) -> Self {
        Self::built_in(BuiltIn::new(shape, Fracture::new(Pattern::Voronoi, 20)), |_| {})
    }

    /// A wall along X, in the pattern of its material. If it `is_loose`, nothing anchors it.
    pub fn wall(material: &str, size: DVec3, chunks: u32, is_loose: bool) -> Self {
        Self::anchored_wall(material, size, chunks, is_loose.then(Anchors::default))
    }

    /// The same with its lowest 0.3 m anchored, so that it does not snap off at the ground.
    pub fn wall_on_a_footing(material: &str, size: DVec3, chunks: u32) -> Self {
        let plane = Some(AnchorPlane { side: Axis::MinusZ, depth: 0.3 });
        Self::anchored_wall(material, size, chunks, Some(Anchors { plane, ..Anchors::default() }))
    }

    fn anchored_wall(material: &str, size: DVec3, chunks: u32, anchors: Option<Anchors>) -> Self {
        let library = library();
        let material = library.by_name(material).unwrap();
        let fracture = Fracture::new(material.pattern.unwrap_or_default(), chunks);
        Self::built_in(BuiltIn { size, ..BuiltIn::new(Shape::Wall, fracture) }, |family| {
            family.assign(material, None);
            family.anchors = anchors;
        })
    }

    pub fn at(mut self, x: f32, y: f32, z: f32) -> Self {
        self.setup.start.pose.translation = [x, y, z].into();
        self
    }

    /// Turned anticlockwise, seen from above.
    pub fn turned(mut self, degrees: f32) -> Self {
        self.setup.start.pose.rotation = Quat::from_rotation_z(degrees.to_radians());
        self
    }

    /// On its way along its own -Y. Turn it first.
    pub fn driving(mut self, kilometres_an_hour: f64) -> Self {
        let ahead = self.setup.start.pose.turn_to_world(DVec3::NEG_Y);
        self.setup.start.velocity = ahead * kilometres_an_hour / 3.6;
        self
    }

    pub fn with(mut self, time: f64, action: Action) -> Self {
        self.setup.forces.push(Force::new(time, action));
        self
    }

    pub fn into_scenery(mut self) -> Self {
        self.setup.is_scenery = true;
        self
    }
}

/// The sums over an object's nodes, or over its rigid pieces.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mechanics {
    pub mass: f64,
    pub center: DVec3,
    pub momentum: DVec3,
    /// Kinetic and potential, in joules.
    pub energy: f64,
}

impl Mechanics {
    fn of(object: &Object, simulation: &Simulation) -> Self {
        let mut sum = Self::default();
        let mut add = |mass: f64, position: DVec3, velocity: DVec3, spin_energy: f64| {
            sum.mass += mass;
            sum.center += position * mass;
            sum.momentum += velocity * mass;
            sum.energy +=
                mass * (velocity.length_squared() / 2.0 - GRAVITY.dot(position)) + spin_energy;
        };
        if let Object::Crumpling(object) = object {
            for (mass, position, velocity) in object.body.nodes() {
                add(mass, position, velocity, 0.0);
            }
        } else {
            for (id, piece) in object.instance().pieces().iter() {
                let motion = simulation.physics.motion(Body::Piece(object.id(), id));
                let spin = motion.pose.turn_to_asset(motion.spin);
                let center = motion.pose.to_world(piece.mass.center);
                let spin_energy = spin.dot(piece.mass.inertia * spin) / 2.0;
                add(piece.mass.mass, center, motion.velocity, spin_energy);
            }
        }
        Self { center: sum.center / sum.mass, ..sum }
    }

    pub fn kilometres_an_hour(&self) -> f64 {
        3.6 * self.momentum.length() / self.mass
    }
}

pub(super) struct Scene {
    pub simulation: Simulation,
    /// These two are indexed by object, and then by tick.
    pub totals: Vec<Vec<Totals>>,
    pub mechanics: Vec<Vec<Mechanics>>,
}

impl Scene {
    /// All objects get the forces of the first, which is the one that a crash drives.
    pub fn of(things: &[Thing]) -> Self {
        let model_of = |(index, thing): (usize, &Thing)| {
            let mut setup = Setup { forces: things[0].setup.forces.clone(), ..thing.setup.clone() };
            for force in &mut setup.forces {
                force.muted = index > 0 && matches!(force.action, Action::Crash(_));
            }
            ObjectModel::new(thing.asset.clone(), setup)
        };
        let mut scene = Self {
            simulation: Simulation::of_objects(things.iter().enumerate().map(model_of).collect()),
            totals: vec![Vec::new(); things.len()],
            mechanics: vec![Vec::new(); things.len()],
        };
        scene.measure();
        scene
    }

    pub fn run(mut self, seconds: f64) -> Self {
        for _ in 0..Tick::nearest(seconds).0 {
            self.simulation.step();
            self.measure();
        }
        self
    }

    fn measure(&mut self) {
        for (index, object) in self.simulation.objects.iter().enumerate() {
            let totals = self.frame(index).totals;
            self.totals[index].push(totals);
            self.mechanics[index].push(Mechanics::of(object, &self.simulation));
        }
    }

    pub fn frame(&self, object: usize) -> Frame {
        self.simulation.frame_of(ObjectId::at(object))
    }

    pub fn now(&self, object: usize) -> Mechanics {
        *self.mechanics[object].last().unwrap()
    }

    pub fn pose(&self, object: usize) -> Pose {
        self.frame(object).poses[PieceId::MAIN.index()]
    }

    pub fn impacts(&self, object: usize) -> Vec<VehicleImpact> {
        impacts_in(&self.totals[object])
    }

    /// A figure of a vehicle's first impact.
    pub fn figure(&self, object: usize, figure: CrashFigure) -> f64 {
        self.impacts(object)[0].figure(figure).unwrap()
    }

    /// The horizontal momentum of all objects at a tick.
    pub fn momentum_at(&self, tick: Tick) -> DVec3 {
        let momenta = self.mechanics.iter().map(|ticks| ticks[tick.0 as usize].momentum);
        momenta.sum::<DVec3>().with_z(0.0)
    }

    /// The energy of all objects in each tick.
    pub fn energies(&self) -> Vec<f64> {
        let at = |tick: usize| self.mechanics.iter().map(|ticks| ticks[tick].energy).sum();
        (0..self.mechanics[0].len()).map(at).collect()
    }

    /// The centres of a fracturing object's chunks, in the world.
    pub fn chunk_centers(&self, object: usize) -> Vec<DVec3> {
        let frame = self.frame(object);
        let asset = &self.simulation.objects[object].model().asset;
        let center_of = |chunk: ChunkId| {
            let pose = frame.poses[frame.piece_of[chunk.index()].index()];
            pose.to_world(asset.chunk(chunk).centroid())
        };
        asset.support_ids().map(center_of).collect()
    }
}
