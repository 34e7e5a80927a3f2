//! Makes a world's level on first use, and connects it to the scene tree. So a game needs no autoload.

use std::cell::RefCell;

use godot::{
    classes::{Engine, RigidBody3D, World3D},
    prelude::*,
};

use super::DestructibleLevel;
use crate::settings;

thread_local! {
    /// Each level, after the id of its `World3D`.
    static LEVELS: RefCell<Vec<(InstanceId, Gd<DestructibleLevel>)>> = const { RefCell::new(Vec::new()) };
}

/// `None` for a node that is outside the tree.
pub fn level_of(node: &Gd<Node>) -> Option<Gd<DestructibleLevel>> {
    let tree = node.is_inside_tree().then(|| node.get_tree())?;
    let world = node.get_viewport()?.find_world_3d()?;
    let known = LEVELS.with_borrow(|levels| {
        levels.iter().find(|(id, _)| *id == world.instance_id()).map(|(_, level)| level.clone())
    });
    Some(known.unwrap_or_else(|| {
        let level = start_level(tree, &world);
        LEVELS.with_borrow_mut(|levels| {
            levels.retain(|(world, _)| world.lookup_validity());
            levels.push((world.instance_id(), level.clone()));
        });
        level
    }))
}

/// Call this before the engine shuts down.
pub fn forget_all() {
    LEVELS.take();
}

fn start_level(mut tree: Gd<SceneTree>, world: &Gd<World3D>) -> Gd<DestructibleLevel> {
    for warning in settings::physics_warnings() {
        godot_warn!("{warning}");
    }

    let level = DestructibleLevel::new(world.get_space());
    // The tree must not keep the level alive. Godot drops these connections when the level is freed.
    let id = level.instance_id();
    let world = world.instance_id();
    let mut connect = |signal: &'static str, handler: fn(&Gd<DestructibleLevel>, &[&Variant])| {
        let callable = Callable::from_linked_fn(signal, &level, move |arguments| {
            if world.lookup_validity() {
                handler(&Gd::from_instance_id(id), arguments);
            }
        });
        tree.connect(signal, &callable);
    };
    connect("physics_frame", |level, _| begin_physics_frame(level));
    connect("node_added", |level, arguments| {
        if let Some(body) = rigid_body_in(arguments) {
            track(level, body);
        }
    });
    connect("node_removed", |level, arguments| {
        if let Some(body) = rigid_body_in(arguments) {
            let space = level.bind().space();
            space.borrow_mut().game_bodies.remove(body.get_rid());
        }
    });

    let mut nodes: Vec<Gd<Node>> = tree.get_root().into_iter().map(Gd::upcast).collect();
    while let Some(node) = nodes.pop() {
        nodes.extend(node.get_children_ex().include_internal(true).done().iter_shared());
        if let Ok(body) = node.try_cast() {
            track(&level, body);
        }
    }
    if Engine::singleton().is_in_physics_frame() {
        begin_physics_frame(&level);
    }
    level
}

fn begin_physics_frame(level: &Gd<DestructibleLevel>) {
    let main_loop = Engine::singleton().get_main_loop();
    let Some(tree) = main_loop.and_then(|main_loop| main_loop.try_cast::<SceneTree>().ok()) else {
        return;
    };
    // The frames go on while the tree is paused, but the physics does not.
    let root = tree.get_root().filter(|_| !tree.is_paused());
    let seconds = root.map_or(0.0, |root| root.get_physics_process_delta_time());
    DestructibleLevel::with_space(level, |space| space.expect_step(seconds));
}

fn rigid_body_in(arguments: &[&Variant]) -> Option<Gd<RigidBody3D>> {
    arguments.first()?.try_to::<Gd<Node>>().ok()?.try_cast().ok()
}

/// A body that has yet to enter the tree is tracked when it does.
fn track(level: &Gd<DestructibleLevel>, body: Gd<RigidBody3D>) {
    let space = level.bind().space();
    let mut space = space.borrow_mut();
    let world = body.get_viewport().and_then(|viewport| viewport.find_world_3d());
    if body.is_inside_tree() && world.is_some_and(|world| world.get_space() == space.rid()) {
        space.game_bodies.add(body);
    }
}
