//! Carries out the level's events on Godot's bodies and meshes.

use blastlab_runtime::{
    BodyHandle, Bounds, LevelEvent, ObjectHandle, PieceBody, PieceHandle, Spot, Transform,
};
use godot::prelude::*;

use super::{
    Space,
    boxes::{is_empty, union},
    notice::{Effect, Launch, Notice, NoticeKind},
    piece::Piece,
    queries::wake_bodies_near,
    skin::Shrinking,
};

impl Space {
    pub(super) fn apply_events(&mut self) {
        for event in self.level.take_events() {
            self.apply(event);
        }
        self.draw();
    }

    fn apply(&mut self, event: LevelEvent) {
        match event {
            LevelEvent::Piece(wanted) => self.make_piece(&wanted),
            LevelEvent::Removed(piece) => self.remove_piece(piece),
            LevelEvent::Accelerated { body, velocity_change, spin_change, wakes } => match body {
                BodyHandle::Piece(handle) => {
                    if let Some(piece) = self.piece_mut(handle) {
                        piece.accelerate(velocity_change, spin_change, wakes);
                        self.awake.insert(handle);
                    }
                }
                BodyHandle::Host(id) => {
                    self.game_bodies.accelerate(Rid::new(id), velocity_change, spin_change);
                }
            },
            LevelEvent::Passing { piece: handle, through } => {
                let others = through.into_iter().map(|chunk| PieceHandle { chunk, ..handle });
                let bodies = others.filter_map(|other| Some(self.piece(other)?.body)).collect();
                if let Some(piece) = self.piece_mut(handle) {
                    piece.pass_through(bodies);
                }
            }
            LevelEvent::Launched { object, position, velocity, mass, radius } => {
                if let Some(object) = self.objects.get(&object) {
                    let filter = object.setup.filter;
                    let launch = Launch { position, velocity, mass, radius, filter };
                    let node = object.setup.node.instance_id();
                    self.notices.push(Notice { node, kind: NoticeKind::Launched(launch) });
                }
            }

            LevelEvent::Shown { piece: handle, joints } => {
                if let Some(piece) = self.piece_mut(handle) {
                    piece.joints = joints;
                    self.redraw_later(handle);
                }
            }
            LevelEvent::Hidden { object: handle, joints } => {
                let object = self.objects.get_mut(&handle);
                if let Some(skin) = object.and_then(|object| object.skin.as_mut()) {
                    skin.hide(&joints);
                }
                self.undrawn.insert(handle);
            }
            LevelEvent::Retired { object: handle, joints, transform, center, velocity } => {
                let Some(object) = self.objects.get_mut(&handle) else { return };
                let to_node = object.setup.placement.inverse();
                if let Some(skin) = object.skin_mut() {
                    skin.start_shrinking(Shrinking {
                        joints,
                        transform: to_node * transform,
                        center: to_node.apply(center),
                        velocity: to_node.rotation * velocity,
                        age: 0.0,
                    });
                }
                self.undrawn.insert(handle);
            }

            LevelEvent::Damaged { spot, lost } => self.announce(spot, Effect::Damaged { lost }),
            LevelEvent::Broke { spot, area } => self.announce(spot, Effect::Broke { area }),
            LevelEvent::Impact { spot, impulse, speed } => {
                self.announce(spot, Effect::Impact { impulse, speed });
            }
        }
    }

    fn make_piece(&mut self, wanted: &PieceBody) {
        let handle = wanted.piece;
        let Some(object) = self.objects.get_mut(&handle.object) else { return };
        let setup = &object.setup;
        let piece = object
            .pieces
            .entry(handle.chunk)
            .or_insert_with(|| Piece::new(setup.node.instance_id(), setup.filter));
        let has_come_loose = piece.is_fixed && !wanted.is_fixed;
        let lost = piece.rebuild(wanted, &setup.asset, self.rid);
        self.piece_of_body.insert(piece.body, handle);

        let part = setup.asset.game.contents().rules.graph().node(handle.chunk).part;
        self.vacate(handle.object, lost);
        if has_come_loose {
            let point = wanted.transform.apply(wanted.mass.center);
            let spot = Spot { object: handle.object, point, part };
            self.announce(spot, Effect::Loosened { mass: wanted.mass.mass });
        }
        // The next report notices a piece that starts asleep.
        if !wanted.is_fixed {
            self.awake.insert(handle);
        }
        self.redraw_later(handle);
    }

    fn remove_piece(&mut self, handle: PieceHandle) {
        let object = self.objects.get_mut(&handle.object);
        let Some(piece) = object.and_then(|object| object.pieces.remove(&handle.chunk)) else {
            return;
        };
        self.vacate(handle.object, piece.bounds_in(Transform::default()));
        self.piece_of_body.remove(&piece.body);
        self.awake.remove(&handle);
    }

    fn vacate(&mut self, object: ObjectHandle, bounds: Bounds) {
        if !is_empty(&bounds) {
            let vacated = self.vacated.entry(object).or_insert(bounds);
            *vacated = union([*vacated, bounds]);
        }
    }

    /// Wakes what may have lain on chunks that are gone. Call this only once for each step: a query
    /// makes Jolt take new bodies into its broad phase, which only a step cleans up.
    pub(super) fn wake_unsupported(&mut self) {
        for (handle, bounds) in std::mem::take(&mut self.vacated) {
            // The hundreds of shapes of the object's own pieces would crowd out all else.
            let pieces = self.objects.get(&handle).into_iter().flat_map(|object| &object.pieces);
            let is_awake = |chunk| self.awake.contains(&PieceHandle { object: handle, chunk });
            let except = pieces.filter(|&(&chunk, piece)| piece.is_fixed || is_awake(chunk));
            wake_bodies_near(self.rid, bounds, &except.map(|(_, piece)| piece.body).collect());
        }
    }

    fn announce(&mut self, Spot { object, point, part }: Spot, effect: Effect) {
        if let Some(object) = self.objects.get(&object) {
            let asset = object.setup.asset.clone();
            let kind = NoticeKind::Effect { effect, point, asset, part };
            self.notices.push(Notice { node: object.setup.node.instance_id(), kind });
        }
    }
}
