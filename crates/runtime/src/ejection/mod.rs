//! Throws what a hit has freed out of its place, so that it leaves a hole.
//!
//! The rules only break bonds, and push along the line from a blast. In a wall that line runs
//! almost in the wall's own plane, so by itself it would leave loose chunks stacked where they were.

mod way_out;

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::way_out::{LEVEL_DIRECTIONS, Socket};
use crate::{
    BondGraph, BondId, ChunkId, Crater, Event, ForceId, GRAVITY, Gunfire, Hit, Instance,
    PieceBodies, PieceId, Pose, ShockWave, Triangle,
    tuning::{EJECTION_DROP, EJECTION_SCATTER, EJECTION_SPREAD, FASTEST_PARTING},
};

/// A piece can rest on a face whose outward normal points down by at least this much.
const RESTING_SLOPE: f64 = 0.05;
/// A chunk is in its place if it has moved by less than this share of its width.
const IN_PLACE: f64 = 0.35;
/// A piece that is still inside the wall after this many times the time that it should take to get
/// out has been stopped by other debris, and collides again.
const LONGEST_CLEARING: f64 = 3.0;

/// A motion that takes a piece out of its place in an asset.
///
/// A rigid chunk fits its place exactly, and a Voronoi cell is often wider inside a wall than at
/// either face. So the piece must pass through the chunks that stay, until it is clear of them.
#[derive(Clone, Debug)]
pub struct Throw {
    /// A loose piece.
    pub piece: PieceId,
    /// The piece's chunks.
    pub chunks: Vec<ChunkId>,
    /// In m/s, in the world.
    pub velocity_change: DVec3,
    /// In rad/s, in the world.
    pub spin_change: DVec3,
    /// How far the piece must go to be clear, in metres.
    pub travel: f64,
    /// The piece passes through the others for at least this many seconds, and from then on until
    /// it is clear.
    pub shortest_clearing: f64,
    /// After this many seconds it collides again wherever it is.
    pub longest_clearing: f64,
}

/// What sends freed pieces on their way.
enum Thrower {
    /// Any hit but a bullet or a shell.
    Hit(Hit),
    Gunfire(Gunfire),
    Projectile {
        chunk: ChunkId,
        direction: DVec3,
    },
}

impl Thrower {
    /// True if it reaches a chunk whose centre is at `center`.
    fn reaches(&self, chunk: ChunkId, center: DVec3) -> bool {
        match self {
            Self::Hit(hit) => hit.falloff_at(center) > 0.0,
            Self::Gunfire(Gunfire { strikes, blast, .. }) => {
                let is_near =
                    |blast: &ShockWave| blast.center.distance(center) < blast.outer_radius;
                strikes.iter().any(|strike| strike.chunk == chunk)
                    || blast.as_ref().is_some_and(is_near)
            }
            Self::Projectile { chunk: struck, .. } => *struck == chunk,
        }
    }

    /// The way that it travels as it passes `point`. The vector has any length.
    fn heading_at(&self, point: DVec3) -> DVec3 {
        match self {
            Self::Hit(Hit::Shear(shear)) => shear.direction,
            Self::Hit(hit) => point - hit.center(),
            Self::Gunfire(gunfire) => gunfire.bullet.direction,
            Self::Projectile { direction, .. } => *direction,
        }
    }

    fn blast(&self) -> Option<&ShockWave> {
        match self {
            Self::Hit(Hit::ShockWave(wave)) => Some(wave),
            Self::Gunfire(gunfire) => gunfire.blast.as_ref(),
            _ => None,
        }
    }
}

/// One force that throws what it frees, and what the rules have done about it so far.
pub struct Ejection {
    force: ForceId,
    thrower: Thrower,
    broken: Vec<BondId>,
    /// The sum of the impulses on each piece, in N·s.
    pushes: BTreeMap<PieceId, DVec3>,
}

impl Ejection {
    /// For a hit that has yet to be applied.
    pub fn of_hit(
        hit: &Hit,
        force: ForceId,
        instance: &Instance,
        bodies: &dyn PieceBodies,
    ) -> Self {
        let gunfire = instance.trace(hit, bodies);
        Self::new(force, gunfire.map_or_else(|| Thrower::Hit(hit.clone()), Thrower::Gunfire))
    }

    pub(crate) fn of_crater(&Crater { force, chunk, direction, .. }: &Crater) -> Self {
        Self::new(force, Thrower::Projectile { chunk, direction })
    }

    /// What the hit meets, if it is a bullet or a shell.
    pub(crate) fn gunfire(&self) -> Option<&Gunfire> {
        if let Thrower::Gunfire(gunfire) = &self.thrower { Some(gunfire) } else { None }
    }

    fn new(force: ForceId, thrower: Thrower) -> Self {
        Self { force, thrower, broken: Vec::new(), pushes: BTreeMap::new() }
    }

    /// Takes note of the bonds that the hit broke, and of its pushes.
    pub fn record(&mut self, events: &[Event]) {
        for event in events {
            match *event {
                Event::Broke { bond, force } if force == Some(self.force) => self.broken.push(bond),
                Event::Pushed { piece, impulse, .. } => {
                    *self.pushes.entry(piece).or_default() += impulse;
                }
                _ => {}
            }
        }
    }

    /// Gives a blast's push, for rules that have none of their own. Returns the events to apply.
    pub fn push_loose_pieces(
        &mut self,
        instance: &mut Instance,
        bodies: &dyn PieceBodies,
    ) -> Vec<Event> {
        if let Some(wave) = self.thrower.blast() {
            instance.throw_loose_pieces(wave, self.force, bodies);
        }
        let events = instance.take_events();
        self.record(&events);
        events
    }

    /// The pieces to throw. The host must have applied the hit's events to `bodies`. `is_clearing`
    /// says whether a chunk is still on its way out from an earlier throw.
    pub fn throws(
        &self,
        instance: &mut Instance,
        bodies: &dyn PieceBodies,
        is_clearing: &dyn Fn(ChunkId) -> bool,
    ) -> Vec<Throw> {
        let throws =
            Ejector { graph: instance.graph(), instance, bodies, is_clearing }.throws(self);
        for throw in &throws {
            instance.movers.set(throw.piece, Some(self.force));
        }
        throws
    }
}

/// Works out the throws, from an object as it is just after a hit.
struct Ejector<'a> {
    graph: &'a BondGraph,
    instance: &'a Instance,
    bodies: &'a dyn PieceBodies,
    is_clearing: &'a dyn Fn(ChunkId) -> bool,
}

impl Ejector<'_> {
    fn throws(&self, Ejection { thrower, broken, pushes, .. }: &Ejection) -> Vec<Throw> {
        if let Thrower::Hit(Hit::Triangle(blade)) = thrower {
            return self.partings(blade, broken);
        }

        let struck = self.struck_pieces(thrower, broken);
        let mut throws = Vec::new();
        for &id in &struck {
            let push = pushes.get(&id).copied().unwrap_or_default();
            throws.extend(self.ejection(id, thrower, push, &struck));
        }
        throws
    }

    /// The loose pieces of which the hit has struck at least half of the chunks, and which would
    /// stay where they are. A larger piece that has only lost its footing is left to fall.
    fn struck_pieces(&self, thrower: &Thrower, broken: &[BondId]) -> BTreeSet<PieceId> {
        let mut has_lost_a_bond = vec![false; self.graph.support_ids().len()];
        for chunk in broken.iter().flat_map(|&bond| self.graph.bond(bond).chunks()) {
            has_lost_a_bond[chunk.index()] = true;
        }

        let mut struck = BTreeSet::new();
        for (id, piece) in
            self.instance.pieces().iter().filter(|&(id, _)| self.instance.can_move(id))
        {
            let pose = self.pose_of(id);
            // Chunks that something earlier has loosened count if they have stayed in the wall.
            let is_struck = |&&chunk: &&ChunkId| {
                let center = pose.to_world(self.graph.node(chunk).centroid());
                has_lost_a_bond[self.support_of(chunk).index()]
                    || (self.lies_at(chunk, self.instance.home) && thrower.reaches(chunk, center))
            };
            if 2 * piece.chunks.iter().filter(is_struck).count() >= piece.chunks.len()
                && !(self.is_clearing)(piece.chunks[0])
                && self.has_something_to_rest_on(id)
            {
                struck.insert(id);
            }
        }
        struck
    }

    /// True if the piece was bonded to something below it. Any other piece falls out by itself.
    fn has_something_to_rest_on(&self, id: PieceId) -> bool {
        let pose = self.pose_of(id);
        let pieces = self.instance.pieces();
        pieces.get(id).chunks.iter().map(|&chunk| self.support_of(chunk)).any(|chunk| {
            self.graph.bonds_of(chunk).iter().any(|&bond| {
                let other = self.graph.bond(bond).across_from(chunk);
                other.is_none_or(|other| pieces.of(other) != id)
                    && pose.turn_to_world(self.outward_normal(bond, chunk)).z < -RESTING_SLOPE
            })
        })
    }

    /// Sends a piece along its shortest way out, in place of the `push` that the rules gave it.
    /// `leaving` are all pieces that the hit throws.
    fn ejection(
        &self,
        id: PieceId,
        thrower: &Thrower,
        push: DVec3,
        leaving: &BTreeSet<PieceId>,
    ) -> Option<Throw> {
        let piece = self.instance.pieces().get(id);
        let pose = self.pose_of(id);
        let distance_from_center =
            |chunk: &ChunkId| self.graph.node(*chunk).centroid().distance(piece.mass.center);
        let middle = *piece
            .chunks
            .iter()
            .min_by(|a, b| distance_from_center(a).total_cmp(&distance_from_center(b)))?;

        let stays = |chunk: ChunkId| {
            !leaving.contains(&self.instance.pieces().of(chunk)) && self.lies_at(chunk, pose)
        };
        let support = self.support_of(middle);
        let socket = Socket::new(self.instance.asset(), support, pose, &stays);
        let way = socket.way_out(thrower.heading_at(pose.to_world(piece.mass.center)))?;

        // The piece is out once its rearmost corner is.
        let backwards = pose.turn_to_asset(-way.direction);
        let start = self.graph.node(support).centroid();
        let shapes = self.instance.asset().shapes();
        let corners = piece.chunks.iter().flat_map(|&chunk| &shapes.of(chunk).surface.positions);
        let tail = corners.map(|&corner| (corner - start).dot(backwards)).fold(0.0, f64::max);
        let width = self.graph.width_of(middle);
        let travel = (way.length + tail).max(width);

        let pushed = push / piece.mass.mass;
        let least_speed = (GRAVITY.length() * travel / (2.0 * EJECTION_DROP)).sqrt();
        let scatter = 1.0 + (EJECTION_SCATTER - 1.0) * chance(middle, 0);
        let speed = pushed.length().max(least_speed) * scatter;
        let sideways = pushed.reject_from_normalized(way.direction) * EJECTION_SPREAD;

        // The piece turns by up to a quarter of a radian about each axis while it leaves.
        let seconds = travel / speed;
        let turn = DVec3::from_array([1, 2, 3].map(|draw| chance(middle, draw) / 2.0 - 0.25));
        Some(Throw {
            piece: id,
            chunks: piece.chunks.clone(),
            velocity_change: way.direction * speed + sideways - pushed,
            spin_change: turn / (seconds * piece.chunks.len() as f64),
            travel,
            shortest_clearing: seconds,
            longest_clearing: LONGEST_CLEARING * seconds,
        })
    }

    /// Lifts each piece that a blade has cut loose off the cut, and carries it over the nearest edge.
    fn partings(&self, blade: &Triangle, cut: &[BondId]) -> Vec<Throw> {
        let pieces = self.instance.pieces();
        let mut faces_by_piece: BTreeMap<PieceId, Vec<(BondId, ChunkId)>> = BTreeMap::new();
        for &id in cut {
            let bond = self.graph.bond(id);
            for chunk in bond.chunks() {
                let piece = pieces.of(chunk);
                let is_parted =
                    bond.across_from(chunk).is_none_or(|other| pieces.of(other) != piece);
                if piece != PieceId::NONE && is_parted && self.instance.can_move(piece) {
                    faces_by_piece.entry(piece).or_default().push((id, chunk));
                }
            }
        }

        let stroke = (blade.c - blade.a.midpoint(blade.b)).normalize_or_zero();
        faces_by_piece.iter().filter_map(|(&id, faces)| self.parting(id, faces, stroke)).collect()
    }

    /// `faces` are the cut bonds, each with its chunk in the piece. `None` for a piece under the cut.
    fn parting(&self, id: PieceId, faces: &[(BondId, ChunkId)], stroke: DVec3) -> Option<Throw> {
        let piece = self.instance.pieces().get(id);
        let pose = self.pose_of(id);
        // The bonds of some files have no area.
        let area_vector = |&(bond, chunk): &(BondId, ChunkId)| {
            self.outward_normal(bond, chunk) * self.graph.bond(bond).area.max(1e-12)
        };
        let off_the_cut =
            -pose.turn_to_world(faces.iter().map(area_vector).sum()).try_normalize()?;
        if off_the_cut.z < -0.5 {
            return None;
        }

        // A cut follows the chunks, so it has teeth about as high as those are wide.
        let widths = faces.iter().map(|&(_, chunk)| self.graph.width_of(chunk));
        let tooth = widths.sum::<f64>() / faces.len() as f64;
        let lift = (2.0 * GRAVITY.length() * tooth).sqrt();
        let rising_time = lift / GRAVITY.length();

        let distance_to_edge = |direction: DVec3| {
            let along = pose.turn_to_asset(direction);
            let ahead = |&(bond, _): &(BondId, ChunkId)| {
                (self.graph.bond(bond).centroid - piece.mass.center).dot(along)
            };
            faces.iter().map(ahead).fold(0.0, f64::max) + tooth
        };
        // Of two edges that are about as near, the piece goes over the one that the blade moves to.
        let cost = |direction: &DVec3| distance_to_edge(*direction) * (2.0 - direction.dot(stroke));
        let direction = *LEVEL_DIRECTIONS.iter().min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        let slide = (distance_to_edge(direction) / rising_time).min(FASTEST_PARTING);

        Some(Throw {
            piece: id,
            chunks: piece.chunks.clone(),
            velocity_change: off_the_cut * lift + direction * (slide * off_the_cut.z.max(0.0)),
            spin_change: DVec3::ZERO,
            travel: tooth,
            shortest_clearing: rising_time / 2.0,
            longest_clearing: rising_time,
        })
    }

    fn pose_of(&self, piece: PieceId) -> Pose {
        self.bodies.motion(piece).pose
    }

    /// True if a chunk is in the world, and about where `pose` would put it.
    fn lies_at(&self, id: ChunkId, pose: Pose) -> bool {
        let piece = self.instance.pieces().of(id);
        if piece == PieceId::NONE || self.instance.pieces().get(piece).is_retired {
            return false;
        }
        let own_pose = self.pose_of(piece);
        let center = self.graph.node(id).centroid();
        let shift = if own_pose == pose {
            0.0
        } else {
            own_pose.to_world(center).distance(pose.to_world(center))
        };
        shift < IN_PLACE * self.graph.width_of(id)
    }

    /// The chunk itself, or the support chunk that it has crumbled from.
    fn support_of(&self, chunk: ChunkId) -> ChunkId {
        self.graph.lineage(chunk).find(|&id| self.graph.node(id).is_support).unwrap_or(chunk)
    }

    /// The normal of a bond's face as it points out of `chunk`, in the asset's frame.
    fn outward_normal(&self, bond: BondId, chunk: ChunkId) -> DVec3 {
        let bond = self.graph.bond(bond);
        if bond.chunk == chunk { bond.normal } else { -bond.normal }
    }
}

/// A number from 0 to 1 that looks random, and is always the same for one chunk and one `draw`.
fn chance(chunk: ChunkId, draw: u8) -> f64 {
    let bits = xxh3_64_with_seed(&[draw], chunk.index() as u64);
    f64::from(bits as u32) / f64::from(u32::MAX)
}
