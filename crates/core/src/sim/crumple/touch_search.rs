//! Finds the tiles that may touch another skin or a rigid piece within one round.

use std::collections::BTreeMap;

use blastlab_runtime::{IMPACT_SPEED, tuning::FRICTION};
use glam::Vec3A;

use super::{
    pieces::{PlacedHull, RigidPiece},
    soft_body::{ROUND_SECONDS, SoftBody},
    tiles::{Tile, Tiles},
    touches::{Counterpart, Spring, Touch, TouchKey},
    tuning::{BARRIER_FRICTION, GROUND_FRICTION},
};
use crate::sim::model::ObjectId;

/// The friction between two vehicles, whose folds catch on each other.
const SKIN_FRICTION: f32 = 0.4;
/// Two tiles touch only if the cosine between their normals is below minus this, and a piece pushes
/// a tile only from as far in front of it. Nothing then catches on a tile's edge, or holds it from behind.
const LEAST_FACING: f32 = 0.25;
/// A tile stands this share of the patches' spacing off a hull. That closes the joints between chunks.
const THICKNESS: f32 = 0.04;
/// A tile slides over a step that is lower than this share of the spacing. The chunks of a road or a
/// wall are never quite flush.
const LOWEST_STEP: f32 = 0.15;
/// The speed, in m/s, at which an overlap is undone.
const RECOVERY_SPEED: f32 = 0.05;
/// What lies on a loose piece presses it into the skin in each of rapier's steps. So a piece's overlap
/// is undone with up to this acceleration, in m/s², which bears three times its own weight.
const LOOSE_RECOVERY: f32 = 30.0;
/// A loose piece with less than this share of a vehicle's mass does not lift it. The nodes have no
/// suspension to swallow a brick with, and would be launched by it.
const RUBBLE_SHARE: f32 = 0.1;
/// A push lifts if its normal has more than this upward part.
const LIFTING: f32 = 0.5;

/// A soft body whose tiles are up to date.
#[derive(Clone, Copy)]
pub(super) struct Skin<'a> {
    /// The body's index among the soft bodies.
    pub index: usize,
    pub object: ObjectId,
    pub body: &'a SoftBody,
    pub tiles: &'a Tiles,
}

/// How far two things that close at this speed may get in a round. Either may be struck meanwhile.
fn travel_at(closing_speed: f32) -> f32 {
    (1.5 * closing_speed.max(0.0) + 2.0) * ROUND_SECONDS as f32
}

/// The touch of the round before, among those `former` ones that are sorted by their keys.
fn former_touch(former: &[Touch], key: TouchKey) -> Option<&Touch> {
    former.binary_search_by_key(&key, |touch| touch.key).ok().map(|index| &former[index])
}

impl Skin<'_> {
    fn velocity_of(&self, tile: usize) -> Vec3A {
        self.tiles.bindings[tile].center.blend(&self.body.structure.nodes.velocities)
    }

    /// The speed of the fastest node, relative to `velocity`.
    fn top_speed_against(&self, velocity: Vec3A) -> f32 {
        let velocities = self.body.structure.nodes.velocities.iter();
        velocities.map(|own| own.distance_squared(velocity)).fold(0.0, f32::max).sqrt()
    }

    /// Adds a touch for each tile that is about to meet the `other` skin.
    pub fn meet_skin(&self, other: &Self, former: &[Touch], touches: &mut Vec<Touch>) {
        let shift = (self.body.origin() - other.body.origin()).as_vec3a();
        let cabin_velocity = |skin: &Self| Vec3A::from(skin.body.gauges.readings.cabin[0]);
        let between = cabin_velocity(self).midpoint(cabin_velocity(other));
        let top_speed = self.top_speed_against(between) + other.top_speed_against(between);
        let reach = other.tiles.spacing + top_speed * ROUND_SECONDS as f32;

        let (min, max) = other.tiles.extent();
        self.tiles.visit_within(min - shift - reach, max - shift + reach, |index, tile| {
            let tile = Tile { center: tile.center + shift, ..*tile };
            let Some((nearest, normal, gap)) = other.tile_facing(&tile, reach) else { return };
            let speeds =
                [-self.velocity_of(index).dot(normal), other.velocity_of(nearest).dot(normal)];
            if gap > travel_at(speeds[0] + speeds[1]) {
                return;
            }

            let (own, met) = (&self.tiles.bindings[index], &other.tiles.bindings[nearest]);
            let key = TouchKey {
                body: self.index,
                patch: own.patch,
                other: other.object,
                loose_piece: None,
            };
            touches.push(Touch {
                key,
                binding: own.center,
                counterpart: Counterpart::Skin {
                    body: other.index,
                    patch: met.patch,
                    binding: met.center,
                },
                normal,
                gap,
                speeds,
                friction: SKIN_FRICTION,
                heading: None,
                recovery_speed: RECOVERY_SPEED,
                spring: former_touch(former, key).map_or(Spring::default(), |touch| touch.spring),
                impulse: 0.0,
            });
        });
    }

    /// The nearest tile within `reach` that faces a `foreign` one, with the normal and the gap between the two.
    fn tile_facing(&self, foreign: &Tile, reach: f32) -> Option<(usize, Vec3A, f32)> {
        let mut nearest = None;
        let mut least_distance = reach * reach;
        self.tiles.visit_within(foreign.center - reach, foreign.center + reach, |index, tile| {
            let offset = foreign.center - tile.center;
            let distance = offset.length_squared();
            if distance >= least_distance {
                return;
            }
            // A bare node meets any surface, but has none for others to meet.
            let is_facing = if foreign.normal == Vec3A::ZERO {
                tile.normal != Vec3A::ZERO
            } else {
                tile.normal.dot(foreign.normal) < -LEAST_FACING
            };
            if !is_facing {
                return;
            }

            let normal = (tile.normal - foreign.normal).normalize();
            let gap = offset.dot(normal);
            let radius_squared = (tile.edges[0].length_squared() + tile.edges[1].length_squared())
                .max(0.5 * self.tiles.spacing * self.tiles.spacing);
            if distance - gap * gap < radius_squared {
                least_distance = distance;
                nearest = Some((index, normal, gap));
            }
        });
        nearest
    }

    /// Adds a touch for each tile that is about to meet one of the `pieces`. Rapier's step is `seconds` long.
    pub fn meet_pieces(
        &self,
        pieces: &[RigidPiece],
        seconds: f32,
        former: &[Touch],
        touches: &mut Vec<Touch>,
    ) {
        let cabin_velocity = Vec3A::from(self.body.gauges.readings.cabin[0]);
        let top_speed = self.top_speed_against(cabin_velocity);
        let rubble_mass = RUBBLE_SHARE / self.body.inverse_mass;
        let spacing = self.tiles.spacing;

        let mut found: BTreeMap<TouchKey, (f32, Touch)> = BTreeMap::new();
        let mut placed = PlacedHull::default();
        let mut near = Vec::new();
        for (piece_index, piece) in pieces.iter().enumerate() {
            if self.body.is_asleep() && !piece.is_awake {
                continue;
            }
            let center = (piece.center - self.body.origin()).as_vec3a();
            let is_rubble = piece.inverse_mass * rubble_mass > 1.0;
            for hull in &piece.hulls {
                let (middle, half_size) = piece.box_of(hull);
                let speed = top_speed + cabin_velocity.distance(piece.velocity_at(middle));
                let reach = half_size + spacing + speed * ROUND_SECONDS as f32;
                near.clear();
                self.tiles.visit_within(
                    center + middle - reach,
                    center + middle + reach,
                    |index, _| {
                        near.push(index);
                    },
                );
                if near.is_empty() {
                    continue;
                }

                piece.place(hull, center, &mut placed);
                for &index in &near {
                    let (tile, binding) = (&self.tiles.all[index], &self.tiles.bindings[index]);
                    let arm = (tile.center - center).clamp(middle - half_size, middle + half_size);
                    let velocities = [self.velocity_of(index), piece.velocity_at(arm)];
                    let key = TouchKey {
                        body: self.index,
                        patch: binding.patch,
                        other: piece.object,
                        loose_piece: if piece.is_loose() { Some(piece.id) } else { None },
                    };
                    let velocity = velocities[0] - velocities[1];
                    let former = || former_touch(former, key);
                    let Some(parting) = parting_of(tile, velocity, &placed, spacing, former) else {
                        continue;
                    };
                    // Of a piece's hulls, the one that is least parted from the tile counts.
                    if found.get(&key).is_some_and(|&(rank, _)| rank <= parting.rank) {
                        continue;
                    }

                    let Parting { normal, gap, rank } = parting;
                    let is_facing =
                        tile.normal == Vec3A::ZERO || normal.dot(tile.normal) < -LEAST_FACING;
                    let lifts = normal.z > LIFTING;
                    let touch = Touch {
                        key,
                        binding: binding.center,
                        counterpart: Counterpart::Piece {
                            index: piece_index,
                            chunk: hull.chunk,
                            arm,
                        },
                        normal,
                        gap,
                        speeds: [-velocities[0].dot(normal), velocities[1].dot(normal)],
                        friction: friction_on(piece, lifts),
                        heading: self.body.wheels.heading_of(binding.patch, normal),
                        recovery_speed: if piece.is_awake {
                            LOOSE_RECOVERY * seconds
                        } else {
                            RECOVERY_SPEED
                        },
                        spring: former().map_or(Spring::default(), |touch| touch.spring),
                        impulse: 0.0,
                    };
                    if is_facing && !(is_rubble && lifts) {
                        found.insert(key, (rank, touch));
                    }
                }
            }
        }
        touches.extend(found.into_values().map(|(_, touch)| touch));
    }
}

/// What is fixed is a road if it bears the vehicle, and otherwise a barrier.
fn friction_on(piece: &RigidPiece, lifts: bool) -> f32 {
    if piece.is_loose() {
        FRICTION
    } else if lifts {
        GROUND_FRICTION
    } else {
        BARRIER_FRICTION
    }
}

/// The axis along which a tile and a hull are kept apart.
#[derive(Clone, Copy)]
struct Parting {
    /// From the hull to the tile.
    normal: Vec3A,
    gap: f32,
    /// How well the axis parts the two. It is negative in an overlap, and positive otherwise.
    rank: f32,
}

/// Tries the hull's normals and the tile's own as separating axes. `velocity` is the tile's, relative
/// to the hull. Returns `None` if the two stay apart in this round.
fn parting_of<'a>(
    tile: &Tile,
    velocity: Vec3A,
    hull: &PlacedHull,
    spacing: f32,
    former: impl Fn() -> Option<&'a Touch>,
) -> Option<Parting> {
    let across_face = |&(normal, offset): &(Vec3A, f32)| {
        (normal, normal.dot(tile.center) - offset - tile.reach_along(normal))
    };
    let heights = hull.corners.iter().map(|&corner| (corner - tile.center).dot(tile.normal));
    let across_tile = (-tile.normal, heights.reduce(f32::min)?);
    let own_axis = Some(across_tile).filter(|_| tile.normal != Vec3A::ZERO);
    let axes = || {
        let all = own_axis.into_iter().chain(hull.faces.iter().map(across_face));
        all.map(|(normal, gap)| (normal, gap - THICKNESS * spacing))
    };

    // While the two are apart, the best axis is the one whose gap closes last.
    let mut best: Option<Parting> = None;
    for (normal, gap) in axes().filter(|&(_, gap)| gap > 0.0) {
        let rank = gap / travel_at(-velocity.dot(normal));
        if rank > 1.0 {
            return None;
        }
        if best.is_none_or(|best| rank > best.rank) {
            best = Some(Parting { normal, gap, rank });
        }
    }
    // In an overlap the former normal is favoured. The shortest way out may be into the next chunk.
    let best = best.or_else(|| {
        let favoured = former().map_or(Vec3A::ZERO, |touch| touch.normal * (spacing / 2.0));
        let merit = |&(normal, gap): &(Vec3A, f32)| gap + normal.dot(favoured);
        let (normal, gap) =
            axes().max_by(|first, second| merit(first).total_cmp(&merit(second)))?;
        Some(Parting { normal, gap, rank: gap })
    })?;

    let is_strike = |normal: Vec3A| f64::from(-velocity.dot(normal)) > IMPACT_SPEED;
    if is_strike(best.normal) {
        let is_graze =
            |&(normal, gap): &(Vec3A, f32)| gap > -LOWEST_STEP * spacing && !is_strike(normal);
        if let Some((normal, gap)) = axes().find(is_graze) {
            return Some(Parting { normal, gap, rank: 1.0 });
        }
    }
    Some(best)
}
