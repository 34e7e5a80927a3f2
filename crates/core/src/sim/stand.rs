//! Whether an asset stands under gravity and wind alone.

use blastlab_geometry::{BondId, PartId};

use super::{Setup, Tick};
use crate::document::Action;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// It has no bonds to the world, so none of its bonds carries a load.
    Unanchored,
    /// For ever, unless `checked` says how far it was followed.
    Stands { checked: Option<Tick> },
    /// A wind wears it and stops, which leaves this share of the weakest bond's health.
    Worn { left: f64 },
    /// A bond breaks after this many seconds.
    Fails { time: f64 },
    /// Nothing holds some of this part up.
    Falls { part: PartId },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stand {
    pub fate: Fate,
    /// How many times as large the load could be before it harms a bond. Infinite with no load.
    pub margin: f64,
    /// The first to break, or the one that comes nearest to harm.
    pub weakest: Option<BondId>,
    /// By part, the least [`crate::material::Material::bearing`] that leaves its bonds unharmed.
    pub demands: Vec<f64>,
}

impl Stand {
    pub(super) fn unanchored(setup: &Setup) -> Self {
        let demands = setup.materials().map(|_| 0.0).collect();
        Self { fate: Fate::Unanchored, margin: f64::INFINITY, weakest: None, demands }
    }

    /// Whether it stays as it is.
    pub fn holds(&self) -> bool {
        matches!(self.fate, Fate::Stands { .. } | Fate::Unanchored)
    }
}

impl Setup {
    /// The engine's stress creeps up for as long as it runs. After so many seconds it is near enough
    /// to its end for a figure.
    pub const STANDING_TIME: f64 = 60.0;

    /// All that decides whether it stands for so many seconds. Equal ones give equal verdicts.
    pub fn at_rest(&self, seconds: f64) -> Self {
        let mut setup = Self { last_tick: Tick::nearest(seconds), ..self.clone() };
        setup.forces.retain(|force| matches!(force.action, Action::Wind(_)));
        setup
    }

    /// As [`Self::at_rest`], with no wind either.
    pub fn in_still_air(&self, seconds: f64) -> Self {
        Self { forces: Vec::new(), ..self.at_rest(seconds) }
    }
}
