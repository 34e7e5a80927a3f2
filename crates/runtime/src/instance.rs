//! One copy of an asset in the world: its bonds, its pieces, and the events that they give rise to.

use std::{collections::BTreeSet, sync::Arc};

use glam::{DVec3, Vec3};

use crate::{
    BondGraph, Bonds, ChunkId, Cohesion, DebrisBudget, DestructibleAsset, Event, ForceId, Motion,
    Movers, PieceBodies, PieceId, Pieces, Pose, ShockWave, Split, Tick,
    debris::{Debris, SizedPiece},
};

/// Where the rules take a retired piece to be. It keeps its bonds, but no hit reaches this far.
const OUT_OF_REACH: Vec3 = Vec3::new(0.0, 0.0, 1e6);

/// How a rule set starts an asset off.
pub struct InitialState {
    /// Each bond's health before any damage, indexed by [`crate::BondId`].
    pub full_health: Vec<f64>,
    /// What holds chunks besides their bonds.
    pub cohesion: Cohesion,
    /// The limits on loose pieces.
    pub debris: DebrisBudget,
}

/// The state that every rule set works on. An instance has no opinion on what harms a bond: a rule
/// set damages [`Self::bonds_mut`], and then calls [`Self::split_pieces`].
#[derive(Clone)]
pub struct Instance {
    pub(crate) asset: Arc<DestructibleAsset>,
    pub(crate) bonds: Bonds,
    pub(crate) pieces: Pieces,
    pub(crate) movers: Movers,
    /// Where the object stands while nothing has moved it.
    pub(crate) home: Pose,
    debris: Debris,
    tick: Tick,
    events: Vec<Event>,
    /// The host has a body for each piece with an index below this.
    pieces_known_to_host: usize,
    /// For each newer piece, the known piece that it came off, and whose motion it still has.
    known_ancestors: Vec<PieceId>,
}

impl Instance {
    /// The host must make a body for each of [`Self::pieces`]. There is more than one if some chunks
    /// are not bonded to the rest.
    pub fn new(asset: Arc<DestructibleAsset>, initial: InitialState) -> Self {
        let bonds = Bonds::new(asset.graph().clone(), initial.full_health);
        let pieces = Pieces::new(asset.clone(), &bonds, initial.cohesion);

        // What floats falls by its own weight, and a later force must not get the blame for that.
        let mut movers = Movers::default();
        for chunks in asset.graph().floating_pieces() {
            movers.set(pieces.of(chunks[0]), None);
        }

        Self {
            debris: Debris::new(initial.debris, &pieces),
            pieces_known_to_host: pieces.count(),
            known_ancestors: Vec::new(),
            home: Pose::default(),
            tick: Tick(0),
            events: Vec::new(),
            asset,
            bonds,
            pieces,
            movers,
        }
    }

    /// Says where the host has put the object, if that is not at the origin. The turn must be about
    /// the direction of gravity. Call it before the first tick.
    pub fn place_at(&mut self, home: Pose) {
        self.home = home;
    }

    /// The chunks, bonds and materials that this is a copy of.
    #[inline]
    pub fn asset(&self) -> &Arc<DestructibleAsset> {
        &self.asset
    }

    /// The asset's chunks and bonds.
    #[inline]
    pub fn graph(&self) -> &BondGraph {
        self.asset.graph()
    }

    /// The health of the bonds.
    #[inline]
    pub fn bonds(&self) -> &Bonds {
        &self.bonds
    }

    /// Lets a rule set damage the bonds, and a host choose what is recorded about them.
    #[inline]
    pub fn bonds_mut(&mut self) -> &mut Bonds {
        &mut self.bonds
    }

    /// The groups that the chunks are in.
    #[inline]
    pub fn pieces(&self) -> &Pieces {
        &self.pieces
    }

    /// The force behind each moving piece.
    pub fn movers(&self) -> &Movers {
        &self.movers
    }

    /// Lets a host record the pushes that its physics gives.
    pub fn movers_mut(&mut self) -> &mut Movers {
        &mut self.movers
    }

    /// The current tick.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Starts the next tick, with an empty ledger.
    pub fn begin_tick(&mut self) {
        self.tick.0 += 1;
        self.bonds.clear_ledger();
    }

    /// Ends a tick. No force is blamed any longer for a piece that has come to rest.
    pub fn end_tick(&mut self, bodies: &dyn PieceBodies) {
        let mut movers = std::mem::take(&mut self.movers);
        movers.keep_only(|piece| self.is_moving(piece, bodies));
        self.movers = movers;
    }

    /// The events since the last call, in the order in which they happened. The host must apply
    /// them before it passes its bodies in again.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.pieces_known_to_host = self.pieces.count();
        self.known_ancestors.clear();
        std::mem::take(&mut self.events)
    }

    pub(crate) fn emit(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Where a piece is and how it moves. This also answers for pieces that the host has no body
    /// for: retired ones, and those of events that it has not taken yet.
    pub fn motion(&self, piece: PieceId, bodies: &dyn PieceBodies) -> Motion {
        if self.pieces.get(piece).is_retired {
            let pose = Pose { translation: OUT_OF_REACH, ..Pose::default() };
            return Motion { pose, ..Motion::default() };
        }
        bodies.motion(self.known_ancestor(piece))
    }

    /// The pose in [`Self::motion`].
    pub fn pose(&self, piece: PieceId, bodies: &dyn PieceBodies) -> Pose {
        self.motion(piece, bodies).pose
    }

    /// True if a piece is loose and awake. A new piece starts awake.
    pub(crate) fn is_moving(&self, piece: PieceId, bodies: &dyn PieceBodies) -> bool {
        let is_new = piece.index() >= self.pieces_known_to_host;
        self.can_move(piece) && (is_new || bodies.is_awake(piece))
    }

    pub(crate) fn can_move(&self, piece: PieceId) -> bool {
        let piece = self.pieces.get(piece);
        !piece.is_fixed && !piece.is_retired
    }

    fn known_ancestor(&self, piece: PieceId) -> PieceId {
        match piece.index().checked_sub(self.pieces_known_to_host) {
            Some(index) => self.known_ancestors[index],
            None => piece,
        }
    }

    fn remember_ancestors(&mut self, split: &Split) {
        let ancestor = self.known_ancestor(split.parent);
        self.known_ancestors.extend(std::iter::repeat_n(ancestor, split.children.len()));
    }

    /// Regroups the chunks after bonds have broken. Returns the pieces that lost bonds, whether or
    /// not anything came off them.
    pub fn split_pieces(&mut self) -> BTreeSet<PieceId> {
        let broken = self.bonds.take_newly_broken();
        if broken.is_empty() {
            return BTreeSet::new();
        }
        self.events.extend(broken.iter().map(|&(bond, force)| Event::Broke { bond, force }));

        let weakened = self.pieces.containing(broken.iter().map(|&(bond, _)| bond));
        for &piece in &weakened {
            let was_fixed = self.pieces.get(piece).is_fixed;
            let split = self.pieces.regroup(&self.bonds, piece);
            if !split.children.is_empty() || split.parent_is_fixed != was_fixed {
                self.remember_ancestors(&split);
                self.emit(Event::Split(split));
            }
        }

        // The last bond to break is the one that set a piece free, so its force is the mover.
        let mut is_seen = vec![false; self.pieces.count()];
        for &(bond, force) in broken.iter().rev() {
            for chunk in self.asset.graph().bond(bond).chunks() {
                let piece = self.pieces.of(chunk);
                let was_seen = std::mem::replace(&mut is_seen[piece.index()], true);
                if !was_seen && !self.pieces.get(piece).is_fixed {
                    self.movers.set_if_at_rest(piece, force);
                }
            }
        }
        weakened
    }

    /// Lets a chunk fall into its children. Nothing happens if the chunk has unbroken bonds, or is
    /// not in the world.
    pub fn crumble(&mut self, chunk: ChunkId) {
        let has_children = !self.graph().children_of(chunk).is_empty();
        let is_in_the_world = self.pieces.of(chunk) != PieceId::NONE;
        if !has_children || !is_in_the_world || self.bonds.intact_count(chunk) > 0 {
            return;
        }

        let split = self.pieces.crumble(&self.bonds, chunk);
        let force = self.movers.force_behind(split.parent);
        for child in &split.children {
            self.movers.set(child.id, force);
        }
        // No health has changed, but the number of pieces in the host's totals has.
        self.bonds.mark_changed();
        self.remember_ancestors(&split);
        self.emit(Event::Crumbled { chunk, split });
    }

    /// Pushes each chunk of every loose piece away from a shock wave.
    pub fn throw_loose_pieces(
        &mut self,
        wave: &ShockWave,
        force: ForceId,
        bodies: &dyn PieceBodies,
    ) {
        for id in (0..self.pieces.count()).map(PieceId::at) {
            if !self.can_move(id) {
                continue;
            }
            let motion = self.motion(id, bodies);
            let piece = self.pieces.get(id);

            let mut total_impulse = DVec3::ZERO;
            for &chunk in &piece.chunks {
                let node = self.asset.graph().node(chunk);
                let point = motion.pose.to_world(node.centroid());
                let (away, impulse_per_area) = wave.push_at(point);
                if impulse_per_area > 0.0 {
                    let cross_section = node.volume().cbrt().powi(2);
                    let impulse = away * (impulse_per_area * cross_section);
                    total_impulse += impulse;
                    self.events.push(Event::Pushed { piece: id, point, impulse });
                }
            }

            if total_impulse != DVec3::ZERO {
                let speed = motion.velocity_at(motion.pose.to_world(piece.mass.center)).length();
                self.movers.record_push(id, force, total_impulse.length() / piece.mass.mass, speed);
            }
        }
    }

    /// Retires the pieces that are over the debris budget.
    pub fn enforce_debris_budget(&mut self, bodies: &dyn PieceBodies) {
        let mut debris = std::mem::take(&mut self.debris);
        let is_moving = |piece: PieceId| self.is_moving(piece, bodies);
        let excess = debris.take_excess(self.graph(), &self.pieces, self.tick, is_moving);
        self.debris = debris;

        for SizedPiece { piece, size } in excess {
            self.retire(piece, size);
        }
    }

    pub(crate) fn retire(&mut self, piece: PieceId, size: f64) {
        self.pieces.retire(piece);
        let chunks = self.pieces.get(piece).chunks.clone();
        self.emit(Event::Retired { piece, chunks, size });
    }
}
