//! The class that stands for all the destructibles of one world.

mod ball;
mod registry;
mod signals;

use std::{cell::RefCell, rc::Rc};

use blastlab_runtime::{LevelBudget, ShockWave, Shot};
use godot::{classes::RigidBody3D, global::Error, prelude::*};

pub use self::registry::{forget_all, level_of};
use crate::{
    convert::ToRuntime,
    error::{Refusal, require_main_thread},
    settings,
    space::Space,
};

/// All the `Destructible3D` nodes of one 3D world. Get it with `DestructibleLevel.of(node)`.
///
/// Its signals are those of the nodes, so one connection serves a whole level.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct DestructibleLevel {
    /// A client breaks only what `apply_changes` tells it to. Its hits are refused.
    #[var(get = is_client, set = set_client)]
    client: bool,
    /// It is apart from the object, so that no borrow of the object is held while scripts run.
    space: Rc<RefCell<Space>>,
    base: Base<RefCounted>,
}

#[godot_api]
impl DestructibleLevel {
    /// See `Destructible3D.damaged`.
    #[signal]
    fn damaged(
        destructible: Gd<Node3D>,
        point: Vector3,
        material: GString,
        color: Color,
        lost: f64,
    );

    /// See `Destructible3D.broke`.
    #[signal]
    fn broke(destructible: Gd<Node3D>, point: Vector3, material: GString, color: Color, area: f64);

    /// See `Destructible3D.loosened`.
    #[signal]
    fn loosened(
        destructible: Gd<Node3D>,
        point: Vector3,
        material: GString,
        color: Color,
        mass: f64,
    );

    /// See `Destructible3D.impact`.
    #[signal]
    fn impact(
        destructible: Gd<Node3D>,
        point: Vector3,
        material: GString,
        color: Color,
        impulse: f64,
        speed: f64,
    );

    /// See `Destructible3D.launched`.
    #[signal]
    fn launched(destructible: Gd<Node3D>, ball: Gd<RigidBody3D>);

    /// The level of the world that `node` is in. The node must be inside the tree.
    #[func]
    fn of(node: Option<Gd<Node>>) -> Option<Gd<Self>> {
        let level = node.and_then(|node| level_of(&node));
        if level.is_none() {
            godot_error!("DestructibleLevel.of() needs a node that is inside the tree.");
        }
        level
    }

    /// Fires one round at whatever is at `point`, which may be the ground. An explosion damages every
    /// destructible that it reaches. The arguments are those of `Destructible3D.fire`.
    #[func(gd_self)]
    fn fire(
        this: Gd<Self>,
        weapon: GString,
        point: Vector3,
        direction: Vector3,
        #[opt(default = -1.0)] distance: f64,
    ) -> Error {
        let shot = shot(point, direction, distance);
        Self::hit_all(&this, |space| space.fire_at_all(&weapon.to_string(), shot))
    }

    /// Deals a shock wave to every destructible that it reaches. See `Destructible3D.hit_shock_wave`.
    #[func(gd_self)]
    fn explode(
        this: Gd<Self>,
        center: Vector3,
        damage: f64,
        inner_radius: f64,
        outer_radius: f64,
        #[opt(default = 0.0)] push: f64,
    ) -> Error {
        let center = center.to_runtime();
        let wave = ShockWave { center, damage, inner_radius, outer_radius, push };
        Self::hit_all(&this, |space| Ok(space.explode(&wave, None)?))
    }

    /// Replaces the debris budget of the project settings, for this level.
    #[func(gd_self)]
    fn set_budget(this: Gd<Self>, most_moving: u32, most_pieces: u32) {
        let budget = LevelBudget { most_moving, most_pieces };
        Self::with_space(&this, |space| space.with_level(|level| level.set_budget(budget)));
    }

    /// The number of pieces that are moving.
    #[func]
    fn get_moving_count(&self) -> i64 {
        self.space.borrow().awake_count() as i64
    }

    /// For a server: each destructible that has changed since the last call, with the record that its
    /// copy on a client must be given. See `Destructible3D.take_changes`.
    #[func(gd_self)]
    fn take_changes(this: Gd<Self>) -> VarDictionary {
        Self::with_space(&this, |space| {
            let mut changes = VarDictionary::new();
            for (handle, record) in space.with_level(|level| level.take_changes()) {
                if let Some(node) = space.node_of(handle) {
                    changes.set(&node.to_variant(), &PackedByteArray::from(record).to_variant());
                }
            }
            changes
        })
    }

    #[func]
    fn is_client(&self) -> bool {
        self.client
    }

    #[func]
    fn set_client(&mut self, is_client: bool) {
        self.client = is_client;
        self.space.borrow_mut().with_level(|level| level.set_client(is_client));
    }
}

impl DestructibleLevel {
    /// An invalid `space` makes a level in which nothing moves, for a node outside the tree.
    pub fn new(space: Rid) -> Gd<Self> {
        let mut space = Space::new(space);
        space.with_level(|level| level.set_budget(settings::budget()));
        let space = Rc::new(RefCell::new(space));
        Gd::from_init_fn(|base| Self { client: false, space, base })
    }

    /// The space. What a call to it has for scripts waits for the next [`Self::with_space`].
    pub fn space(&self) -> Rc<RefCell<Space>> {
        self.space.clone()
    }

    /// Lets `call` use the space, and then emits the signals that are due. A script may answer those
    /// with any call, so the caller must hold no borrow of a node or of the level.
    pub fn with_space<T>(this: &Gd<Self>, call: impl FnOnce(&mut Space) -> T) -> T {
        let space = this.bind().space();
        let result = call(&mut space.borrow_mut());
        let notices = space.borrow_mut().take_notices();
        signals::emit(this.clone().upcast(), notices);
        result
    }

    fn hit_all(this: &Gd<Self>, hit: impl FnOnce(&mut Space) -> Result<(), Refusal>) -> Error {
        if let Err(code) = require_main_thread("DestructibleLevel") {
            return code;
        }
        // Godot tells a node that it has been moved only later in the frame.
        let nodes = this.bind().space.borrow().nodes();
        for mut node in nodes {
            node.force_update_transform();
        }
        match Self::with_space(this, hit) {
            Ok(()) => Error::OK,
            Err(refusal) => refusal.report("DestructibleLevel"),
        }
    }
}

/// A script's shot. A negative `distance` stands for the weapon's own.
pub fn shot(point: Vector3, direction: Vector3, distance: f64) -> Shot {
    let distance = if distance < 0.0 { None } else { Some(distance) };
    Shot { point: point.to_runtime(), direction: direction.to_runtime(), distance }
}
