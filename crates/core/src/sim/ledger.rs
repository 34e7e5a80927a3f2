//! The record of what reached each bond, with the figures that the rules used.

use blastlab_geometry::BondId;

use crate::document::{Action, ForceId};

/// What took health from a bond.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    ShockWave,
    Capsule,
    Shear,
    Triangle,
    ImpactSpread,
    Gravity,
    /// It includes any weight that the bond could bear alone, as the thresholds see only their sum.
    Wind,
    Projectile,
    Impulse,
    Ground,
    Debris,
    Barrier,
    /// The stress in a turning piece, under the engine's rules.
    Spin,
}

impl Source {
    pub const ALL: [Self; 13] = [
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
    ];

    /// Its name in JSON and CSV.
    pub fn key(self) -> String {
        self.label().to_lowercase().replace(' ', "_")
    }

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
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    pub source: Source,
    /// The scenario's force that it goes back to, straight or by way of a piece that it set moving.
    pub force: Option<ForceId>,
}

impl Cause {
    pub fn of(force: ForceId, action: &Action) -> Self {
        let source = match action {
            // A setup has put what each weapon does in its place.
            Action::ShockWave(_) | Action::Weapon(_) => Source::ShockWave,
            Action::Capsule(_) => Source::Capsule,
            Action::Shear(_) => Source::Shear,
            Action::Triangle(_) => Source::Triangle,
            Action::ImpactSpread(_) => Source::ImpactSpread,
            Action::Projectile(_) => Source::Projectile,
            Action::Impulse(_) => Source::Impulse,
            Action::Wind(_) => Source::Wind,
            Action::Crash(_) => Source::Barrier,
        };
        Self { source, force: Some(force) }
    }

    /// Whether it is a force's own blow, and not that of a piece which it set moving.
    pub fn is_first_hand(self) -> bool {
        self.force.is_some()
            && !matches!(self.source, Source::Ground | Source::Debris | Source::Spin)
    }
}

impl From<Source> for Cause {
    fn from(source: Source) -> Self {
        Self { source, force: None }
    }
}

/// What one of the scenario's forces has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effect {
    /// The health that it is blamed for.
    pub damage: f64,
    pub reach: Reach,
}

/// How far a force has come towards putting a material to the test.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Nothing,
    /// Only chunks that have no bonds left.
    Rubble,
    Bonds,
}

/// The terms of a bond's stress.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stress {
    /// The sizes of the linear and the angular impulse.
    pub linear: f64,
    pub angular: f64,
    /// Whether they are of the blows on one of its chunks, and not those that the bond carries.
    pub is_direct: bool,
    /// The number of bonds that it is divided by.
    pub connected: u32,
    /// The share of the blows that reached the piece; below 1 when what was struck gave way.
    pub delivered: f64,
    pub stress: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    /// A hit whose `amount`, which is `damage` × `falloff`, met the thresholds.
    Hit {
        damage: f64,
        falloff: f64,
        amount: f64,
        taken: f64,
    },
    /// A hit whose `damage` met the thresholds first, and left `passed` for the falloff.
    GatedHit {
        damage: f64,
        passed: f64,
        falloff: f64,
        taken: f64,
    },
    /// The engine's impact spread, which deals its falloff and no more.
    Spread {
        falloff: f64,
    },
    /// Damage to one of its chunks, which cuts every bond of that chunk.
    ChunkCut {
        damage: f64,
    },
    /// Gravity and wind, in this tick and in each that follows until the load changes.
    Sustained {
        amount: f64,
        taken: f64,
    },
    Stress(Stress),
    /// A crumpling body has been crushed by the share `crush` round it.
    Crush {
        crush: f64,
        /// `None` for sheet metal, which does not break.
        breaks_at: Option<f64>,
        /// What its material multiplies yield forces by.
        strength: f64,
    },
    /// A beam of a JBeam vehicle has broken. Its `strength` is in newtons.
    Snap {
        strength: f64,
    },
}

/// One thing that reached one bond. It has broken if nothing is left `after`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LedgerEntry {
    pub bond: BondId,
    pub cause: Cause,
    /// Its share of the blame. Each of the other causes has an entry too.
    pub share: f64,
    pub arithmetic: Arithmetic,
    pub before: f64,
    pub after: f64,
}

/// The health lost to each source.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Damage([f64; Source::ALL.len()]);

impl Damage {
    pub fn by(&self, source: Source) -> f64 {
        self.0[source as usize]
    }

    pub fn total(&self) -> f64 {
        self.0.iter().sum()
    }

    pub(super) fn add(&mut self, source: Source, health: f64) {
        self.0[source as usize] += health;
    }
}
