//! The two ways to harm an object: hits of vector damage, and blows that cause stress.

use glam::DVec3;

use crate::{Bullet, Cause, ChunkId, Shell, Source};

/// Vector damage, which takes health from bonds directly. Positions are in the world.
#[derive(Clone, Debug, PartialEq)]
pub enum Hit {
    /// An explosion.
    ShockWave(ShockWave),
    /// A blast along a line.
    Capsule(Capsule),
    /// A push that drives a row of chunks out.
    Shear(Shear),
    /// A slice.
    Triangle(Triangle),
    /// A knock that travels through the bonds.
    ImpactSpread(ImpactSpread),
    /// A shot of a gun.
    Bullet(Bullet),
    /// A shot that strikes and then explodes.
    Shell(Shell),
}

/// Vector damage that falls off with the distance from a point, and throws loose pieces.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct ShockWave {
    /// Where the wave starts.
    pub center: DVec3,
    /// The amount inside the inner radius.
    pub damage: f64,
    /// The distance up to which the amount is full.
    #[cfg_attr(feature = "serde", serde(default))]
    pub inner_radius: f64,
    /// The distance at which the amount has fallen to 0.
    pub outer_radius: f64,
    /// The impulse on loose chunks, in N·s for each m² of cross-section. It has the same falloff.
    #[cfg_attr(feature = "serde", serde(default))]
    pub push: f64,
}

/// Vector damage that falls off with the distance from a line segment.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Capsule {
    /// One end of the segment.
    pub start: DVec3,
    /// The other end.
    pub end: DVec3,
    /// The amount inside the inner radius.
    pub damage: f64,
    /// The distance up to which the amount is full.
    #[cfg_attr(feature = "serde", serde(default))]
    pub inner_radius: f64,
    /// The distance at which the amount has fallen to 0.
    pub outer_radius: f64,
}

/// Vector damage to the bonds that would slide if a row of chunks were driven along `direction`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Shear {
    /// Where the row starts.
    pub center: DVec3,
    /// The way that the row is driven. Any length but 0 will do.
    pub direction: DVec3,
    /// The amount inside the inner radius.
    pub damage: f64,
    /// The distance up to which the amount is full.
    #[cfg_attr(feature = "serde", serde(default))]
    pub inner_radius: f64,
    /// The distance at which the amount has fallen to 0.
    pub outer_radius: f64,
}

/// Vector damage to the bonds that a flat, triangular blade passes through.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Triangle {
    /// The blade's first corner.
    pub a: DVec3,
    /// The second corner.
    pub b: DVec3,
    /// The third corner.
    pub c: DVec3,
    /// The amount, which has no falloff.
    pub damage: f64,
}

/// Vector damage that falls off with the distance travelled through unbroken bonds.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct ImpactSpread {
    /// The damage spreads from the chunk that is nearest to this point.
    pub center: DVec3,
    /// The amount inside the inner radius.
    pub damage: f64,
    /// The distance up to which the amount is full.
    #[cfg_attr(feature = "serde", serde(default))]
    pub inner_radius: f64,
    /// The distance at which the amount has fallen to 0.
    pub outer_radius: f64,
}

/// An impulse on one chunk, such as a collision gives. Blows break bonds by stress.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    /// The chunk that is struck.
    pub chunk: ChunkId,
    /// Where the chunk is struck, in the asset's frame.
    pub point: DVec3,
    /// In N·s, in the asset's frame.
    pub impulse: DVec3,
    /// What the damage is blamed on. The source also decides how much of the blow arrives. A
    /// [`Source::Impulse`] has an exact size, and all of it reaches the piece. Any other blow comes
    /// from a collision, and less of it arrives if the struck chunk gives way.
    pub cause: Cause,
}

impl Hit {
    /// The amount before any falloff. For a shell it is the larger of the strike and the explosion.
    pub fn damage(&self) -> f64 {
        match *self {
            Self::ShockWave(ShockWave { damage, .. })
            | Self::Capsule(Capsule { damage, .. })
            | Self::Shear(Shear { damage, .. })
            | Self::Triangle(Triangle { damage, .. })
            | Self::ImpactSpread(ImpactSpread { damage, .. })
            | Self::Bullet(Bullet { damage, .. }) => damage,
            Self::Shell(Shell { damage, blast_damage, .. }) => damage.max(blast_damage),
        }
    }

    /// The inner and the outer radius. A triangle and a bullet have none.
    #[inline]
    pub fn radii(&self) -> Option<[f64; 2]> {
        match *self {
            Self::ShockWave(ShockWave { inner_radius, outer_radius, .. })
            | Self::Capsule(Capsule { inner_radius, outer_radius, .. })
            | Self::Shear(Shear { inner_radius, outer_radius, .. })
            | Self::ImpactSpread(ImpactSpread { inner_radius, outer_radius, .. })
            | Self::Shell(Shell { inner_radius, outer_radius, .. }) => {
                Some([inner_radius, outer_radius])
            }
            Self::Triangle(_) | Self::Bullet(_) => None,
        }
    }

    /// The middle of the hit's shape, or the point that a bullet or a shell is aimed at.
    #[inline]
    pub fn center(&self) -> DVec3 {
        match self {
            Self::ShockWave(ShockWave { center, .. })
            | Self::Shear(Shear { center, .. })
            | Self::ImpactSpread(ImpactSpread { center, .. }) => *center,
            Self::Bullet(Bullet { point, .. }) | Self::Shell(Shell { point, .. }) => *point,
            Self::Capsule(capsule) => capsule.start.midpoint(capsule.end),
            Self::Triangle(blade) => (blade.a + blade.b + blade.c) / 3.0,
        }
    }

    /// False for a shock wave whose push is 0, which only damages. Any other hit throws what it
    /// frees; see [`crate::Ejection`].
    pub fn throws(&self) -> bool {
        !matches!(self, Self::ShockWave(wave) if wave.push == 0.0)
    }

    /// The source that the hit's damage is counted under.
    pub fn source(&self) -> Source {
        match self {
            Self::ShockWave(_) => Source::ShockWave,
            Self::Capsule(_) => Source::Capsule,
            Self::Shear(_) => Source::Shear,
            Self::Triangle(_) => Source::Triangle,
            Self::ImpactSpread(_) => Source::ImpactSpread,
            Self::Bullet(_) => Source::Bullet,
            Self::Shell(_) => Source::Shell,
        }
    }

    /// The share of the amount that reaches a point of the world in a straight line. A triangle has
    /// no thickness, so it gives 0 everywhere; see [`Triangle::cuts`]. So do a bullet and a shell,
    /// whose reach depends on what is in their way; see [`crate::Instance::trace`].
    #[inline]
    pub fn falloff_at(&self, point: DVec3) -> f64 {
        let Some([inner_radius, outer_radius]) = self.radii() else { return 0.0 };
        let distance = match self {
            Self::Capsule(capsule) => distance_to_segment([capsule.start, capsule.end], point),
            Self::Shell(_) => return 0.0,
            _ => self.center().distance(point),
        };
        falloff(distance, inner_radius, outer_radius)
    }
}

impl ShockWave {
    /// The same wave a little way back against `direction`. A weapon explodes just off the surface
    /// that it lands on, so that its push points into the object.
    pub fn backed_off(self, direction: DVec3) -> Self {
        let center = self.center - direction.normalize_or_zero() * (self.outer_radius / 20.0);
        Self { center, ..self }
    }

    /// The direction in which the wave pushes at `point`, and its impulse there for each m².
    #[inline]
    pub fn push_at(&self, point: DVec3) -> (DVec3, f64) {
        let (away, distance) = (point - self.center).normalize_and_length();
        (away, self.push * falloff(distance, self.inner_radius, self.outer_radius))
    }
}

impl Shell {
    /// The shell's explosion, if it strikes at `point`.
    pub fn blast_at(&self, point: DVec3) -> ShockWave {
        let Self { blast_damage, inner_radius, outer_radius, push, .. } = *self;
        ShockWave { center: point, damage: blast_damage, inner_radius, outer_radius, push }
            .backed_off(self.direction)
    }
}

impl Triangle {
    /// True if a line segment passes through the triangle's interior. As in Blast, an edge does not
    /// cut, so two triangles that make one blade should overlap.
    pub fn cuts(&self, [from, to]: [DVec3; 2]) -> bool {
        let Self { a, b, c, .. } = *self;
        let normal = (b - a).cross(c - a);
        let from_height = (from - a).dot(normal);
        let to_height = (to - a).dot(normal);
        if (from_height < 0.0) == (to_height < 0.0) {
            return false;
        }

        let crossing = from.lerp(to, from_height / (from_height - to_height));
        let is_inside_edge =
            |[start, end]: [DVec3; 2]| (end - start).cross(crossing - start).dot(normal) > 0.0;
        [[a, b], [b, c], [c, a]].into_iter().all(is_inside_edge)
    }
}

/// The share of a hit that arrives at `distance`: 1 inside the inner radius, and falling linearly to
/// 0 at the outer one.
#[inline]
pub fn falloff(distance: f64, inner_radius: f64, outer_radius: f64) -> f64 {
    if distance >= outer_radius {
        0.0
    } else if distance < inner_radius {
        1.0
    } else {
        1.0 - (distance - inner_radius) / (outer_radius - inner_radius)
    }
}

/// The distance from `point` to the nearest point of a line segment.
#[inline]
pub fn distance_to_segment([from, to]: [DVec3; 2], point: DVec3) -> f64 {
    let axis = to - from;
    let offset = point - from;
    let share = offset.dot(axis) / axis.length_squared().max(f64::MIN_POSITIVE);
    offset.distance(axis * share.clamp(0.0, 1.0))
}
