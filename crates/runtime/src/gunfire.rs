//! Follows bullets and shells through an object: what they strike, and what is left of them.

use std::{collections::BTreeMap, ops::Range};

use glam::DVec3;

use crate::{
    BondFalloff, BondId, Bullet, ChunkId, Event, ForceId, Hit, Instance, PieceBodies, PieceId, Ray,
    ShockWave,
};

/// A stretch of a ray that lies inside a chunk.
#[derive(Clone, Debug)]
pub struct Crossing {
    /// The chunk.
    pub chunk: ChunkId,
    /// The distances at which the ray enters and leaves the chunk, in metres.
    pub span: Range<f64>,
}

/// A pellet meeting a chunk.
#[derive(Clone, Copy, Debug)]
pub struct Strike {
    /// The pellet's index. Pellet 0 is the one on the aim.
    pub pellet: usize,
    /// The chunk.
    pub chunk: ChunkId,
    /// True if the chunk had unbroken bonds. Any other chunk is only pushed aside.
    pub is_bonded: bool,
    /// Where the pellet enters the chunk, in the world.
    pub point: DVec3,
    /// The pellet's unit direction, in the world.
    pub direction: DVec3,
    /// The share of the bullet's damage and impulse that the pellet has left.
    pub falloff: f64,
}

/// What a bullet or a shell meets in an object, before any damage is done.
#[derive(Clone, Debug)]
pub struct Gunfire {
    /// The bullet, or the shell before it explodes.
    pub bullet: Bullet,
    /// In the order of the pellets, and for each from the muzzle on.
    pub strikes: Vec<Strike>,
    /// The share of the bullet that each pellet has left behind the object, or 0 if it was stopped.
    pub shares_left: Vec<f64>,
    /// A shell's explosion.
    pub blast: Option<ShockWave>,
}

impl Gunfire {
    /// The strike with the most damage left on each chunk, in the order of the chunks' ids.
    pub fn hardest_strikes(&self) -> Vec<Strike> {
        let mut strikes = self.strikes.clone();
        strikes.sort_by(|first, second| {
            first.chunk.cmp(&second.chunk).then(second.falloff.total_cmp(&first.falloff))
        });
        strikes.dedup_by_key(|strike| strike.chunk);
        strikes
    }
}

impl Instance {
    /// Follows a bullet or a shell through the pieces as they lie. `None` for any other hit.
    pub fn trace(&self, hit: &Hit, bodies: &dyn PieceBodies) -> Option<Gunfire> {
        self.trace_through(hit, |origin, direction| self.crossings(origin, direction, bodies))
    }

    /// As [`Self::trace`], for an object whose chunks are not where their pieces have them, such as
    /// a dented one. `crossings_of` is given a ray's origin and unit direction in the world, and may
    /// answer in any order.
    pub fn trace_through(
        &self,
        hit: &Hit,
        crossings_of: impl Fn(DVec3, DVec3) -> Vec<Crossing>,
    ) -> Option<Gunfire> {
        let bullet = match hit {
            Hit::Bullet(bullet) => bullet.clone(),
            Hit::Shell(shell) => shell.bullet(),
            _ => return None,
        };

        let mut strikes = Vec::new();
        let mut shares_left = Vec::new();
        for (pellet, direction) in bullet.pellet_directions().into_iter().enumerate() {
            let crossings = crossings_of(bullet.muzzle(), direction);
            shares_left.push(self.follow_pellet(
                &bullet,
                pellet,
                direction,
                crossings,
                &mut strikes,
            ));
        }

        let mut blast = None;
        if let Hit::Shell(shell) = hit {
            let first = strikes.iter().find(|strike| strike.is_bonded);
            blast = Some(shell.blast_at(first.map_or(shell.point, |strike| strike.point)));
        }
        Some(Gunfire { bullet, strikes, shares_left, blast })
    }

    /// Every stretch of a ray that lies inside a chunk. Chunks that have not moved are found through
    /// the asset's index, and only the others are tried one by one.
    pub(crate) fn crossings(
        &self,
        origin: DVec3,
        direction: DVec3,
        bodies: &dyn PieceBodies,
    ) -> Vec<Crossing> {
        let shapes = self.asset.shapes();
        let mut crossings = Vec::new();
        let mut try_chunk = |chunk: ChunkId, origin: DVec3, direction: DVec3| {
            let spans = shapes.of(chunk).spans_inside(Ray { origin, direction });
            crossings.extend(spans.into_iter().map(|span| Crossing { chunk, span }));
        };

        let at_home = Ray {
            origin: self.home.to_asset(origin),
            direction: self.home.turn_to_asset(direction),
        };
        for chunk in shapes.chunks_near_ray(at_home) {
            let piece = self.pieces.of(chunk);
            if piece != PieceId::NONE && self.pose(piece, bodies) == self.home {
                try_chunk(chunk, at_home.origin, at_home.direction);
            }
        }
        for (id, piece) in self.pieces.iter().filter(|(_, piece)| !piece.is_retired) {
            let pose = self.pose(id, bodies);
            if pose != self.home {
                let local_origin = pose.to_asset(origin);
                let local_direction = pose.turn_to_asset(direction);
                for &chunk in &piece.chunks {
                    try_chunk(chunk, local_origin, local_direction);
                }
            }
        }
        crossings
    }

    /// Adds the strikes of one pellet, until it is used up or meets a material that ignores it.
    /// Returns the share that it has left.
    fn follow_pellet(
        &self,
        bullet: &Bullet,
        pellet: usize,
        direction: DVec3,
        mut crossings: Vec<Crossing>,
        strikes: &mut Vec<Strike>,
    ) -> f64 {
        crossings.sort_by(|first, second| {
            first.span.start.total_cmp(&second.span.start).then(first.chunk.cmp(&second.chunk))
        });

        // Both are masses for each m² across the ray.
        let most_crossed = bullet.penetration * Bullet::REFERENCE_DENSITY;
        let mut crossed = 0.0;
        // The parts of a mesh may overlap, and no stretch may count twice.
        let mut counted_until: f64 = 0.0;
        let mut falloff = 1.0;
        for Crossing { chunk, span } in crossings {
            let is_bonded = self.bonds.intact_count(chunk) > 0;
            let point = bullet.muzzle() + direction * span.start;
            strikes.push(Strike { pellet, chunk, is_bonded, point, direction, falloff });
            if !is_bonded {
                continue;
            }

            let thickness = (span.end - span.start.max(counted_until)).max(0.0);
            counted_until = counted_until.max(span.end);
            crossed += thickness * self.asset.density_of(chunk);
            let amount = bullet.damage * falloff;
            let is_ignored = self.asset.chunk_material(chunk).vector_damage(amount as f32) == 0.0;
            if is_ignored || crossed >= most_crossed {
                return 0.0;
            }
            falloff = 1.0 - crossed / most_crossed;
        }
        falloff
    }

    /// The bonds that a bullet or a shell reaches, each once, with the largest amount that arrives
    /// there. The falloffs are shares of [`Hit::damage`].
    pub fn bonds_under_fire(
        &self,
        gunfire: &Gunfire,
        bodies: &dyn PieceBodies,
    ) -> Vec<BondFalloff> {
        let blast_damage = gunfire.blast.as_ref().map_or(0.0, |blast| blast.damage);
        let full_damage = gunfire.bullet.damage.max(blast_damage).max(f64::MIN_POSITIVE);

        let mut falloffs: BTreeMap<BondId, f64> = BTreeMap::new();
        let mut reach = |bond: BondId, amount: f64| {
            let falloff = falloffs.entry(bond).or_default();
            *falloff = falloff.max(amount / full_damage);
        };
        for strike in &gunfire.strikes {
            for bond in self.bonds.intact_bonds_of(strike.chunk) {
                reach(bond, gunfire.bullet.damage * strike.falloff);
            }
        }
        if let Some(blast) = &gunfire.blast {
            for reached in self.bonds_in_shape(&Hit::ShockWave(blast.clone()), bodies) {
                reach(reached.bond, blast_damage * reached.falloff);
            }
        }
        falloffs.into_iter().map(|(bond, falloff)| BondFalloff { bond, falloff }).collect()
    }

    /// Records which chunks a bullet or a shell has touched. Call it before the damage is done.
    pub fn record_strikes(&mut self, gunfire: &Gunfire, force: ForceId) {
        for strike in &gunfire.strikes {
            self.bonds.record_hit(force, strike.chunk);
        }
    }

    /// Pushes a struck chunk along the pellet's way, if its piece is loose. The push goes through
    /// the chunk's centre of mass, because a chunk that turns jams in its hole.
    pub fn push_struck_chunk(
        &mut self,
        bullet: &Bullet,
        strike: &Strike,
        force: ForceId,
        bodies: &dyn PieceBodies,
    ) {
        let piece = self.pieces.of(strike.chunk);
        let chunk = self.asset.mass_of(strike.chunk);
        let size = (bullet.impulse * strike.falloff).min(chunk.mass * Bullet::MOST_PUSH_SPEED);
        if size <= 0.0 || !self.can_move(piece) {
            return;
        }

        let motion = self.motion(piece, bodies);
        let point = motion.pose.to_world(chunk.center);
        self.emit(Event::Pushed { piece, point, impulse: strike.direction * size });
        let speed_change = size / self.pieces.get(piece).mass.mass;
        self.movers.record_push(piece, force, speed_change, motion.velocity_at(point).length());
    }
}
