//! One destructible object of a level: its rules, its place, and the motion of its pieces.

use std::sync::Arc;

use glam::DVec3;

use super::{
    error::LevelError,
    event::{LevelEvent, Spot},
    handles::ObjectHandle,
    motions::{Clearing, Motions},
};
use crate::{
    Air, BondId, Bounds, ChunkId, Destructible, Ejection, Event, ForceId, GRAVITY, GameAsset, Hit,
    Instance, Motion, PieceId, Settings, Throw, Transform,
};

/// A level blames nothing, so all of its hits and winds have one tag.
pub(super) fn any_force() -> ForceId {
    ForceId::at(0)
}

/// An object that leans by less than this many radians bears the loads of an upright one.
const UPRIGHT: f64 = 1e-4;

pub(super) struct Object {
    pub handle: ObjectHandle,
    pub asset: Arc<GameAsset>,
    /// From the home frame to the world; see [`super::motions`].
    pub home: Transform,
    /// The undamaged state. `rules` is the same allocation until something touches the object.
    pub untouched: Arc<Destructible>,
    pub rules: Arc<Destructible>,
    pub motions: Motions,
    /// In the home frame.
    pub air: Air,
    /// The chunks that have fallen into their children, in the order in which they did.
    pub crumbled: Vec<ChunkId>,

    /// The health shares, and the length of `crumbled`, that the last record of changes went up to.
    pub sent_shares: Arc<Vec<f32>>,
    pub sent_crumbled: usize,
    /// The events so far. Those about the state of pieces are made only when the host asks.
    pub events: Vec<LevelEvent>,
    /// True if the host may have to change which pieces pass through which.
    pub needs_passing: bool,
}

impl Object {
    /// `placement` takes the model's frame to the world.
    pub fn new(handle: ObjectHandle, asset: Arc<GameAsset>, placement: Transform) -> Self {
        let home = placement * asset.asset_to_model();
        // Only the direction is the level's. With the game's own gravity, a wall that was tuned to
        // stand might not.
        let down = home.rotation.inverse() * DVec3::NEG_Y;
        let untouched = if down.distance(DVec3::NEG_Z) < UPRIGHT {
            asset.untouched().clone()
        } else {
            let settings =
                Settings { gravity: down * GRAVITY.length(), ..asset.contents().settings };
            Arc::new(Destructible::new(asset.contents().rules.clone(), settings))
        };
        Self::undamaged(handle, asset, home, untouched)
    }

    pub fn undamaged(
        handle: ObjectHandle,
        asset: Arc<GameAsset>,
        home: Transform,
        untouched: Arc<Destructible>,
    ) -> Self {
        Self {
            motions: Motions::new(untouched.instance().pieces()),
            sent_shares: untouched.instance().bonds().health_shares().clone(),
            sent_crumbled: 0,
            rules: untouched.clone(),
            air: Air::default(),
            crumbled: Vec::new(),
            events: Vec::new(),
            needs_passing: false,
            handle,
            asset,
            home,
            untouched,
        }
    }

    pub fn instance(&self) -> &Instance {
        self.rules.instance()
    }

    /// Gives the object a state of its own, if it still shares one.
    pub fn rules_mut(&mut self) -> &mut Destructible {
        Arc::make_mut(&mut self.rules)
    }

    /// The piece that has a body with this chunk in it.
    pub fn piece_with(&self, chunk: ChunkId) -> Result<PieceId, LevelError> {
        match self.instance().pieces().by_chunk().get(chunk.index()) {
            Some(&piece) if piece != PieceId::NONE && !self.motions.get(piece).is_retired => {
                Ok(piece)
            }
            _ => Err(LevelError::StaleChunk(self.handle, chunk)),
        }
    }

    /// The chunk by which the host knows a piece.
    pub fn name_of(&self, piece: PieceId) -> ChunkId {
        self.instance().pieces().get(piece).chunks[0]
    }

    /// The transform of a piece's body, from the model's frame to the world.
    pub fn body_transform(&self, motion: &Motion) -> Transform {
        self.home * Transform::from(motion.pose) * self.asset.asset_to_model().inverse()
    }

    /// True if the next tick has anything to do here.
    pub fn is_busy(&self, is_client: bool) -> bool {
        let has_lifetime = self.asset.contents().settings.debris.lifetime.is_some();
        let has_live_piece = self.motions.0.iter().any(|state| {
            state.is_awake || state.clearing.is_some() || (has_lifetime && state.is_debris())
        });
        has_live_piece || (!is_client && !self.rules.is_settled_in(&self.air))
    }

    /// Ends one tick of the rules, and begins the next.
    pub fn tick(&mut self, is_client: bool) {
        self.enforce_debris_budget();
        let rules = Arc::make_mut(&mut self.rules);
        rules.end_tick(&self.motions);
        if is_client {
            rules.begin_tick_without_wear(self.air.clone());
        } else {
            rules.begin_tick(self.air.clone());
        }
        self.follow_rules(&mut []);
        Arc::make_mut(&mut self.rules).drag_loose_pieces(&self.motions);
        self.enforce_debris_budget();
    }

    /// Applies the asset's own budget, which is the one that the editor shows.
    pub fn enforce_debris_budget(&mut self) {
        Arc::make_mut(&mut self.rules).enforce_debris_budget(&self.motions);
        self.follow_rules(&mut []);
    }

    /// Applies a hit that is in the home frame. If `throws`, what it frees is thrown out.
    pub fn hit(&mut self, hit: &Hit, throws: bool) {
        let bonds = self.instance().bonds();
        let shares_before = bonds.health_shares().clone();
        let lost_before = bonds.damage().total();
        let mut ejections = [Ejection::of_hit(hit, any_force(), self.instance(), &self.motions)];

        let mut spots = Vec::new();
        if let Some(gunfire) = ejections[0].gunfire() {
            for pellet in gunfire.strikes.chunk_by(|first, second| first.pellet == second.pellet) {
                spots.push(self.spot(pellet[0].chunk, self.home.apply(pellet[0].point)));
            }
        }

        Arc::make_mut(&mut self.rules).hit(hit, any_force(), &self.motions);
        self.follow_rules(if throws { &mut ejections } else { &mut [] });

        if spots.is_empty() {
            spots.extend(
                self.most_damaged_since(&shares_before).map(|bond| self.spot_of_bond(bond)),
            );
        }
        let lost = (self.instance().bonds().damage().total() - lost_before) / spots.len() as f64;
        self.events.extend(spots.into_iter().map(|spot| LevelEvent::Damaged { spot, lost }));
        self.enforce_debris_budget();
    }

    fn most_damaged_since(&self, shares_before: &Arc<Vec<f32>>) -> Option<BondId> {
        let shares = self.instance().bonds().health_shares();
        if Arc::ptr_eq(shares, shares_before) {
            return None;
        }
        let losses = shares_before.iter().zip(shares.iter()).map(|(before, now)| before - now);
        let (bond, _) = losses.enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b))?;
        Some(BondId::at(bond))
    }

    /// Takes the rules' events, and then carries out the `ejections` that they belong to.
    pub fn follow_rules(&mut self, ejections: &mut [Ejection]) {
        let events = self.rules_mut().take_events();
        for event in &events {
            match event {
                Event::Crumbled { chunk, .. } => {
                    self.crumbled.push(*chunk);
                    let joints = self.all_joints_of(&[*chunk]);
                    self.events.push(LevelEvent::Hidden { object: self.handle, joints });
                }
                Event::Retired { piece, chunks, .. } => self.announce_retirement(*piece, chunks),
                _ => {}
            }
            self.needs_passing |= matches!(event, Event::Split(_) | Event::Crumbled { .. });
            self.motions.follow(event);
        }

        // Only now does every chunk's piece have a state.
        for event in &events {
            if let &Event::Broke { bond, .. } = event {
                self.announce_break(bond);
            }
        }
        for ejection in ejections {
            ejection.record(&events);
            let pieces = self.instance().pieces().by_chunk().clone();
            let is_clearing =
                |chunk: ChunkId| self.motions.get(pieces[chunk.index()]).clearing.is_some();
            let instance = Arc::make_mut(&mut self.rules).instance_mut();
            for throw in ejection.throws(instance, &self.motions, &is_clearing) {
                self.throw(&throw);
            }
        }
    }

    pub fn throw(&mut self, throw: &Throw) {
        let state = self.motions.get_mut(throw.piece);
        state.accelerate(throw.velocity_change, throw.spin_change, true);
        state.was_flung = true;

        let shapes = self.asset.contents().rules.shapes();
        let way = state.motion.pose.turn_to_asset(state.motion.velocity.normalize_or_zero());
        let boxes = throw.chunks.iter().map(|&chunk| shapes.of(chunk).bounds);
        let corners = boxes.flat_map(|bounds| [bounds.min, bounds.max]);
        let swept =
            Bounds::around(corners.flat_map(|corner| [corner, corner + way * throw.travel]));
        state.clearing = Some(Clearing {
            // The piece also drops and turns on its way.
            around: shapes.chunks_touching(swept.grown(throw.travel / 4.0)).into(),
            probe: state.mass.center,
            start: state.motion.center,
            travel: throw.travel,
            shortest: throw.shortest_clearing,
            longest: throw.longest_clearing,
        });
        self.needs_passing = true;
    }

    fn announce_break(&mut self, bond: BondId) {
        let graph = self.asset.contents().rules.graph();
        let piece = self.piece_in_place_of(graph.bond(bond).chunk);
        // A seam can open in a piece that still holds together.
        let has_seams =
            graph.bond(bond).chunks().any(|chunk| !self.asset.seams_of(chunk).is_empty());
        self.motions.get_mut(piece).needs_joints |= has_seams;

        let area = graph.bond(bond).area;
        self.events.push(LevelEvent::Broke { spot: self.spot_of_bond(bond), area });
    }

    fn announce_retirement(&mut self, piece: PieceId, chunks: &[ChunkId]) {
        let state = self.motions.get(piece);
        if !state.is_retired {
            self.events.push(LevelEvent::Retired {
                object: self.handle,
                joints: self.all_joints_of(chunks),
                transform: self.body_transform(&state.motion),
                center: self.home.apply(state.motion.center),
                velocity: self.home.rotation * state.motion.velocity,
            });
        }
    }

    /// The joints of some chunks, and those of all their seams.
    fn all_joints_of(&self, chunks: &[ChunkId]) -> Vec<u32> {
        let mut joints = Vec::new();
        for &chunk in chunks {
            joints.push(chunk.index() as u32);
            joints.extend(self.asset.seams_of(chunk).iter().map(|&(joint, _)| joint));
        }
        joints
    }

    /// The piece of a support chunk, or if that has crumbled, of one of its crumbs.
    fn piece_in_place_of(&self, mut chunk: ChunkId) -> PieceId {
        while self.instance().pieces().of(chunk) == PieceId::NONE {
            chunk = self.instance().graph().children_of(chunk)[0];
        }
        self.instance().pieces().of(chunk)
    }

    /// `point` is in the world.
    pub fn spot(&self, chunk: ChunkId, point: DVec3) -> Spot {
        Spot { object: self.handle, point, part: self.instance().graph().node(chunk).part }
    }

    fn spot_of_bond(&self, id: BondId) -> Spot {
        let bond = self.instance().graph().bond(id);
        let pose = self.motions.get(self.piece_in_place_of(bond.chunk)).motion.pose;
        let point = self.home.apply(pose.to_world(bond.centroid));
        Spot { object: self.handle, point, part: self.instance().asset().bond_part(id) }
    }
}
