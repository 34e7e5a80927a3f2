//! The ledger: a record of what reached each bond, with the figures that the rules used.
//!
//! Keeping it is optional, and never changes a result. Blastlab's explanations only read it.

use crate::{BondId, ForceId};

/// The kind of thing that took health from a bond.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A [`crate::ShockWave`].
    ShockWave,
    /// A [`crate::Capsule`].
    Capsule,
    /// A [`crate::Shear`].
    Shear,
    /// A [`crate::Triangle`].
    Triangle,
    /// An [`crate::ImpactSpread`].
    ImpactSpread,
    /// The object's own weight.
    Gravity,
    /// Wind. The thresholds see only the sum of wind and weight, so this includes any weight that
    /// the bond could have borne in calm air.
    Wind,
    /// A collision with a projectile.
    Projectile,
    /// A blow of an exact size, which is not the result of any collision.
    Impulse,
    /// A collision with the ground.
    Ground,
    /// A collision with one of the object's own loose pieces.
    Debris,
    /// A collision with the barrier of a crash test.
    Barrier,
    /// The stress in a spinning piece. Only the O3DE engine's rules have it.
    Spin,
    /// A [`crate::Bullet`].
    Bullet,
    /// A [`crate::Shell`]: both its strike and its explosion.
    Shell,
    /// A collision with another object, or with a piece of one.
    Object,
}

impl Source {
    /// Every source, in the order of declaration.
    pub const ALL: [Self; 16] = [
        Self::ShockWave,
        Self::Capsule,
        Self::Shear,
        Self::Triangle,
        Self::ImpactSpread,
        Self::Gravity,
        Self::Wind,
        Self::Projectile,
        Self::Impulse,
        Self::Ground,
        Self::Debris,
        Self::Barrier,
        Self::Spin,
        Self::Bullet,
        Self::Shell,
        Self::Object,
    ];

    /// The source's name in JSON and CSV. Programs rely on it, so it must never change.
    pub fn key(self) -> &'static str {
        match self {
            Self::ShockWave => "shock_wave",
            Self::Capsule => "capsule",
            Self::Shear => "shear",
            Self::Triangle => "triangle",
            Self::ImpactSpread => "impact_spread",
            Self::Gravity => "gravity",
            Self::Wind => "wind",
            Self::Projectile => "projectile",
            Self::Impulse => "impulse",
            Self::Ground => "ground",
            Self::Debris => "debris",
            Self::Barrier => "barrier",
            Self::Spin => "spin",
            Self::Bullet => "bullet",
            Self::Shell => "shell",
            Self::Object => "object",
        }
    }

    /// The source's name for people.
    pub fn label(self) -> &'static str {
        match self {
            Self::ShockWave => "Shock wave",
            Self::Capsule => "Capsule",
            Self::Shear => "Shear",
            Self::Triangle => "Triangle",
            Self::ImpactSpread => "Impact spread",
            Self::Gravity => "Gravity",
            Self::Wind => "Wind",
            Self::Projectile => "Projectile",
            Self::Impulse => "Impulse",
            Self::Ground => "Ground",
            Self::Debris => "Debris",
            Self::Barrier => "Barrier",
            Self::Spin => "Spin",
            Self::Bullet => "Bullet",
            Self::Shell => "Shell",
            Self::Object => "Another object",
        }
    }
}

/// What some damage is blamed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    /// What touched the bond.
    pub source: Source,
    /// The force that the damage goes back to, either directly or by way of a piece that the force
    /// set moving. `None` where only weight, or the velocity that an object started with, is to blame.
    pub force: Option<ForceId>,
}

impl Cause {
    /// The cause of damage that a force does itself.
    pub fn new(source: Source, force: ForceId) -> Self {
        Self { source, force: Some(force) }
    }

    /// True for a force's own blow, and false for that of a piece which the force set moving.
    pub fn is_first_hand(self) -> bool {
        self.force.is_some()
            && !matches!(
                self.source,
                Source::Ground | Source::Debris | Source::Spin | Source::Object
            )
    }
}

impl From<Source> for Cause {
    fn from(source: Source) -> Self {
        Self { source, force: None }
    }
}

/// What one force has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effect {
    /// The lost health that is blamed on the force.
    pub damage: f64,
    /// What the force has touched, harmfully or not.
    pub reach: Reach,
}

/// What a force has touched. This tells a hit that the material withstood from one that missed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The force missed, or has not happened yet.
    #[default]
    Nothing,
    /// The force touched only chunks that had no bonds left.
    Rubble,
    /// The force put unbroken bonds to the test.
    Bonds,
}

/// How a bond's stress was worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stress {
    /// The size of the linear impulse, in N·s.
    pub linear: f64,
    /// The size of the angular impulse, in N·m·s.
    pub angular: f64,
    /// True if the impulses are the blows on one of the bond's own chunks, and false if they are
    /// what the bond carries for the rest of the piece.
    pub is_direct: bool,
    /// The number of bonds that share the impulses.
    pub bond_count: u32,
    /// The share of the blows that reached the piece. It is below 1 if the struck chunks gave way.
    pub delivered: f64,
    /// The result, in units of health.
    pub stress: f64,
}

/// The calculation behind one ledger entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    /// A hit under the documented rules: first the falloff, then the thresholds.
    Hit {
        /// The hit's full amount.
        damage: f64,
        /// The share of it that reached the bond.
        falloff: f64,
        /// The product of the two.
        amount: f64,
        /// What the thresholds left of that.
        taken: f64,
    },
    /// A hit under the engine's rules: first the thresholds, then the falloff.
    GatedHit {
        /// The hit's full amount.
        damage: f64,
        /// What the thresholds left of it.
        passed: f64,
        /// The share of that which reached the bond.
        falloff: f64,
        /// The product of the two.
        taken: f64,
    },
    /// The engine's impact spread, which ignores its amount.
    Spread {
        /// The falloff, which is also the health taken.
        falloff: f64,
    },
    /// Under the engine's rules, any damage to a chunk cuts all of that chunk's bonds.
    ChunkCut {
        /// The damage to the chunk.
        damage: f64,
    },
    /// Weight and wind. The same happens in every later tick until the load changes.
    Sustained {
        /// The impulse that the bond carries in one tick, in N·s.
        amount: f64,
        /// What the thresholds left of that.
        taken: f64,
    },
    /// Stress from blows.
    Stress(Stress),
    /// A crumpling body was crushed around the bond.
    Crush {
        /// The share by which the body is crushed there.
        crush: f64,
        /// The crush at which the bond breaks. `None` for sheet metal, which does not break.
        breaks_at: Option<f64>,
        /// What the bond's material multiplies the body's yield forces by.
        strength: f64,
    },
    /// A projectile went through one of the bond's chunks, on a crumpling body.
    Pierce {
        /// The projectile's kinetic energy, in joules.
        energy: f64,
        /// The energy that the chunk could have stopped.
        needed: f64,
    },
    /// A beam of a JBeam vehicle broke.
    Snap {
        /// The force at which the beam breaks, in newtons.
        strength: f64,
    },
}

/// One cause reaching one bond.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LedgerEntry {
    /// The bond.
    pub bond: BondId,
    /// What reached the bond.
    pub cause: Cause,
    /// This cause's share of the blame. Each of the other causes has an entry of its own.
    pub share: f64,
    /// How the damage was worked out.
    pub arithmetic: Arithmetic,
    /// The bond's health before.
    pub before: f64,
    /// The bond's health afterwards, which is 0 if it broke.
    pub after: f64,
}

/// The health that all bonds together have lost to each [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Damage([f64; Source::ALL.len()]);

impl Damage {
    /// The health lost to one source.
    pub fn by(&self, source: Source) -> f64 {
        self.0[source as usize]
    }

    /// The health lost to all sources.
    pub fn total(&self) -> f64 {
        self.0.iter().sum()
    }

    pub(crate) fn add(&mut self, source: Source, health: f64) {
        self.0[source as usize] += health;
    }
}
