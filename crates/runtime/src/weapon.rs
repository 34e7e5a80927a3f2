//! Weapons: hits that have a name, and no place yet.

use glam::DVec3;

use crate::{Bullet, Shell, ShockWave};

/// One of a project's weapons.
#[derive(Clone, Debug, PartialEq)]
pub struct Weapon {
    /// The name that the project gives it.
    pub name: String,
    /// In rounds a minute. The runtime only carries this for the game.
    pub rate_of_fire: f64,
    /// What one pull of the trigger does.
    pub round: Round,
}

/// What a weapon fires. Its place and direction count for nothing until it is [aimed](Self::aimed).
#[derive(Clone, Debug, PartialEq)]
pub enum Round {
    /// A shot of a gun.
    Bullet(Bullet),
    /// A shot that strikes and then explodes.
    Shell(Shell),
    /// An explosion.
    ShockWave(ShockWave),
    /// A ball that the host's physics flies. It does its damage by impact.
    Projectile {
        /// In m/s.
        speed: f64,
        /// In kilograms.
        mass: f64,
        /// In metres.
        radius: f64,
    },
}

impl Weapon {
    /// True if two names stand for one weapon. Letter case and surrounding spaces do not count.
    pub fn is_same_name(first: &str, second: &str) -> bool {
        first.trim().to_lowercase() == second.trim().to_lowercase()
    }
}

impl Round {
    /// The round as a shot at `point`. A projectile has no place of its own, and stays as it is.
    pub fn aimed(&self, point: DVec3, direction: DVec3) -> Self {
        match self {
            Self::Bullet(bullet) => Self::Bullet(Bullet { point, direction, ..*bullet }),
            Self::Shell(shell) => Self::Shell(Shell { point, direction, ..*shell }),
            Self::ShockWave(wave) => {
                Self::ShockWave(ShockWave { center: point, ..*wave }.backed_off(direction))
            }
            Self::Projectile { .. } => self.clone(),
        }
    }
}
