//! Hosts one of the runtime's levels in one of Godot's physics spaces.

mod area_hits;
mod boxes;
mod events;
mod game_bodies;
mod inertia;
mod notice;
mod object;
mod piece;
mod queries;
mod report;
mod skin;

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap},
    rc::Rc,
};

use blastlab_runtime::{Bounds, Level, LevelError, ObjectHandle, PieceHandle};
use godot::{classes::Engine, prelude::*};

use self::{game_bodies::GameBodies, object::Object, piece::Piece};
pub use self::{
    notice::{Effect, Launch, Notice, NoticeKind},
    object::ObjectSetup,
    piece::CollisionFilter,
};

/// The step that Godot makes at the end of a physics frame.
#[derive(Clone, Copy)]
struct UnreportedStep {
    frame: u64,
    seconds: f64,
}

pub struct Space {
    /// It is invalid for the private space of a node outside the tree, in which nothing moves.
    rid: Rid,
    level: Level,
    objects: BTreeMap<ObjectHandle, Object>,
    piece_of_body: HashMap<Rid, PieceHandle>,
    pub game_bodies: GameBodies,
    /// The loose pieces that were awake when last seen. No other piece is looked at in a step.
    awake: BTreeSet<PieceHandle>,
    /// The sleeping pieces that Godot has since reported to be moving.
    stirred: Rc<RefCell<Vec<PieceHandle>>>,
    /// The objects whose picture is out of date, and those with debris that is shrinking.
    undrawn: BTreeSet<ObjectHandle>,
    shrinking: BTreeSet<ObjectHandle>,
    step: Option<UnreportedStep>,
    /// For each object, the box in the world from which supports have gone since the last step.
    vacated: BTreeMap<ObjectHandle, Bounds>,
    notices: Vec<Notice>,
}

impl Space {
    pub fn new(rid: Rid) -> Self {
        Self {
            rid,
            level: Level::default(),
            objects: BTreeMap::new(),
            piece_of_body: HashMap::new(),
            game_bodies: GameBodies::default(),
            awake: BTreeSet::new(),
            stirred: Rc::default(),
            undrawn: BTreeSet::new(),
            shrinking: BTreeSet::new(),
            step: None,
            vacated: BTreeMap::new(),
            notices: Vec::new(),
        }
    }

    pub fn rid(&self) -> Rid {
        self.rid
    }

    /// Lets `call` use the level, between the report of any step that is due and the events.
    pub fn with_level<T>(&mut self, call: impl FnOnce(&mut Level) -> T) -> T {
        self.catch_up();
        let result = call(&mut self.level);
        self.apply_events();
        result
    }

    /// Like [`Self::with_level`], for a call that brings back pieces which came loose long ago.
    pub fn with_level_quietly<T>(&mut self, call: impl FnOnce(&mut Level) -> T) -> T {
        self.catch_up();
        let notice_count = self.notices.len();
        let result = self.with_level(call);
        self.notices.truncate(notice_count);
        result
    }

    /// Adds an object, with the damage of `save` if that fits its asset.
    pub fn add(
        &mut self,
        setup: ObjectSetup,
        save: Option<&[u8]>,
    ) -> Result<ObjectHandle, LevelError> {
        self.catch_up();
        let handle = self.level.add(&setup.asset.game, setup.placement)?;
        self.objects.insert(handle, Object::new(setup));
        self.with_level_quietly(|level| {
            if let Some(save) = save
                && level.save(handle)? != save
            {
                match level.restore(handle, save) {
                    // A new export with other chunks starts whole.
                    Ok(()) | Err(LevelError::Unreadable(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            Ok(handle)
        })
    }

    /// Takes an object out, and returns its save.
    pub fn remove(&mut self, handle: ObjectHandle) -> Result<Vec<u8>, LevelError> {
        let save = self.with_level(|level| {
            let save = level.save(handle)?;
            level.remove(handle).map(|()| save)
        });
        self.objects.remove(&handle);
        save
    }

    pub fn set_filter(&mut self, handle: ObjectHandle, filter: CollisionFilter) {
        if let Some(object) = self.objects.get_mut(&handle) {
            object.setup.filter = filter;
            for piece in object.pieces.values() {
                piece.set_filter(filter);
            }
        }
    }

    pub fn nodes(&self) -> Vec<Gd<Node3D>> {
        self.objects.values().map(|object| object.setup.node.clone().upcast()).collect()
    }

    pub fn node_of(&self, handle: ObjectHandle) -> Option<Gd<Node3D>> {
        self.objects.get(&handle).map(|object| object.setup.node.clone().upcast())
    }

    /// The box round an object's pieces, in its node's frame. `None` while no piece is loose.
    pub fn broken_bounds(&self, handle: ObjectHandle) -> Option<Bounds> {
        let object = self.objects.get(&handle)?;
        let to_node = object.setup.placement.inverse();
        let has_loose_piece = object.pieces.values().any(|piece| !piece.is_fixed);
        has_loose_piece.then(|| object.bounds_in(to_node))
    }

    /// The bodies of an object's loose pieces.
    pub fn loose_bodies(&self, handle: ObjectHandle) -> impl Iterator<Item = Rid> {
        let pieces =
            self.objects.get(&handle).into_iter().flat_map(|object| object.pieces.values());
        pieces.filter(|piece| !piece.is_fixed).map(|piece| piece.body)
    }

    pub fn awake_count(&self) -> usize {
        self.awake.len()
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.notices)
    }

    /// Call this in each physics frame at whose end Godot will make a step of `seconds`.
    pub fn expect_step(&mut self, seconds: f64) {
        self.catch_up();
        if seconds > 0.0 {
            self.wake_unsupported();
            let frame = Engine::singleton().get_physics_frames();
            self.step = Some(UnreportedStep { frame, seconds: seconds.min(1.0) });
        }
    }

    /// Reports the expected step to the level, if Godot has made it. Godot has no call for the end of
    /// a step, so this is done at the next physics frame, or sooner for a hit from `_process`.
    pub fn catch_up(&mut self) {
        let has_been_made = |step: &mut UnreportedStep| {
            let engine = Engine::singleton();
            !engine.is_in_physics_frame() || engine.get_physics_frames() != step.frame
        };
        let Some(UnreportedStep { seconds, .. }) = self.step.take_if(has_been_made) else { return };
        if self.objects.is_empty() {
            return;
        }

        for handle in std::mem::take(&mut self.shrinking) {
            if let Some(skin) =
                self.objects.get_mut(&handle).and_then(|object| object.skin.as_mut())
            {
                skin.shrink(seconds);
                self.undrawn.insert(handle);
            }
        }
        self.report_step(seconds);
    }

    fn piece(&self, handle: PieceHandle) -> Option<&Piece> {
        self.objects.get(&handle.object)?.pieces.get(&handle.chunk)
    }

    fn piece_mut(&mut self, handle: PieceHandle) -> Option<&mut Piece> {
        self.objects.get_mut(&handle.object)?.pieces.get_mut(&handle.chunk)
    }

    fn redraw_later(&mut self, piece: PieceHandle) {
        if let Some(object) = self.objects.get_mut(&piece.object) {
            object.undrawn.push(piece.chunk);
            self.undrawn.insert(piece.object);
        }
    }

    fn draw(&mut self) {
        for handle in std::mem::take(&mut self.undrawn) {
            if let Some(object) = self.objects.get_mut(&handle)
                && let Ok(is_whole) = self.level.is_whole(handle)
            {
                object.draw(is_whole);
                if object.skin.as_ref().is_some_and(skin::Skin::is_shrinking) {
                    self.shrinking.insert(handle);
                }
            }
        }
    }
}
