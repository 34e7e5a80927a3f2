//! Bullets and shells: the hits that fly along a ray.

use glam::DVec3;

/// Vector damage along a ray. It reaches all the bonds of each chunk that the ray strikes.
///
/// This is one pull of the trigger. A bond takes its damage once, however many of the bond's chunks
/// are struck and by however many pellets. So the number of shots that free a chunk depends on the
/// material, and not on how the asset is cut.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Bullet {
    /// The point that is aimed at. The bullet strikes whatever is first in its way, before or
    /// behind this point.
    pub point: DVec3,
    /// The way that the bullet flies. Any length but 0 will do.
    pub direction: DVec3,
    /// The amount at the first chunk that a pellet strikes.
    pub damage: f64,
    /// The thickness that uses a pellet up, in metres of a material of [`Self::REFERENCE_DENSITY`].
    /// A pellet goes half as far in a material that is twice as dense. At 0 it strikes one chunk.
    #[cfg_attr(feature = "serde", serde(default))]
    pub penetration: f64,
    /// The number of rays. The first goes exactly through `point`.
    #[cfg_attr(feature = "serde", serde(default = "Bullet::default_pellets"))]
    pub pellets: u32,
    /// The angle between the aim and the outermost pellet, in degrees. It must be under 90.
    #[cfg_attr(feature = "serde", serde(default))]
    pub spread: f64,
    /// How far the muzzle is from `point`, in metres. A game can pass the muzzle as `point`, and 0 here.
    #[cfg_attr(feature = "serde", serde(default = "Bullet::default_distance"))]
    pub distance: f64,
    /// The impulse on each loose chunk that is struck, in N·s; see [`Self::MOST_PUSH_SPEED`].
    #[cfg_attr(feature = "serde", serde(default))]
    pub impulse: f64,
}

/// A bullet that explodes where it first strikes. A bond takes the larger of the two amounts.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Shell {
    /// The point that is aimed at. A shell that strikes nothing explodes here.
    pub point: DVec3,
    /// The way that the shell flies. Any length but 0 will do.
    pub direction: DVec3,
    /// The amount of the strike, as in [`Bullet::damage`].
    pub damage: f64,
    /// See [`Bullet::penetration`].
    #[cfg_attr(feature = "serde", serde(default))]
    pub penetration: f64,
    /// See [`Bullet::distance`].
    #[cfg_attr(feature = "serde", serde(default = "Bullet::default_distance"))]
    pub distance: f64,
    /// The explosion's amount inside the inner radius.
    pub blast_damage: f64,
    /// The distance up to which the explosion's amount is full.
    #[cfg_attr(feature = "serde", serde(default))]
    pub inner_radius: f64,
    /// The distance at which the explosion's amount has fallen to 0.
    pub outer_radius: f64,
    /// See [`crate::ShockWave::push`].
    #[cfg_attr(feature = "serde", serde(default))]
    pub push: f64,
}

impl Bullet {
    /// The density in which [`Self::penetration`] is measured, in kg/m³. It is that of water.
    pub const REFERENCE_DENSITY: f64 = 1000.0;
    /// A bullet's impulse adds no more than this to a chunk's speed, in m/s. An impulse that moves
    /// a block of masonry would otherwise shoot a shard of glass out of sight.
    pub const MOST_PUSH_SPEED: f64 = 6.0;

    /// A bullet that asks for more pellets gets this many.
    pub const MOST_PELLETS: u32 = 100;

    /// The pellets of a bullet whose file gives none.
    pub const fn default_pellets() -> u32 {
        1
    }

    /// The distance of a bullet or a shell whose file gives none, in metres.
    pub const fn default_distance() -> f64 {
        10.0
    }

    /// Where the pellets start.
    pub fn muzzle(&self) -> DVec3 {
        self.point - self.direction.normalize_or_zero() * self.distance
    }

    /// The unit direction of each pellet, or none if `direction` is zero. The pellets lie on a
    /// sunflower's spiral, which fills the cone evenly at any count and needs no random numbers.
    pub fn pellet_directions(&self) -> Vec<DVec3> {
        const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

        let Some(aim) = self.direction.try_normalize() else { return Vec::new() };
        // The pattern must not turn over with the last bit of a level aim, or of an upright one.
        let upright = if aim.z.abs() < 0.99 { DVec3::Z } else { DVec3::Y };
        let across = upright.cross(aim).normalize();
        let up = aim.cross(across);
        let widest = libm::tan(self.spread.to_radians());

        let count = self.pellets.min(Self::MOST_PELLETS);
        let mut directions = vec![aim];
        for pellet in 1..count {
            let offset = widest * (f64::from(pellet) / f64::from(count - 1)).sqrt();
            let (sine, cosine) = libm::sincos(GOLDEN_ANGLE * f64::from(pellet));
            directions.push((aim + (across * cosine + up * sine) * offset).normalize());
        }
        directions
    }
}

impl Shell {
    /// The shell before it explodes. It pushes what it strikes as hard as any bullet can.
    pub fn bullet(&self) -> Bullet {
        let Self { point, direction, damage, penetration, distance, .. } = *self;
        let impulse = f64::MAX;
        Bullet { point, direction, damage, penetration, pellets: 1, spread: 0.0, distance, impulse }
    }
}
