//! Whether an asset stands under gravity and wind alone.

use super::{Setup, Tick};
use crate::{
    asset::{BondId, PartId},
    figures::rounded,
    material::Property,
    project::Action,
};

/// A remedy leaves this much more strength than is needed.
pub(super) const SAFETY: f64 = 1.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fate {
    /// It has no bonds to the world, so none of its bonds carries a load.
    Unanchored,
    /// For ever, unless `checked` says how far it was followed. The load could be `margin` times as large.
    Stands { margin: f64, checked: Option<Tick> },
    /// A wind wears it and stops, which leaves this share of the weakest bond's health.
    Worn { left: f64 },
    /// A bond breaks after this many seconds.
    Fails { time: f64 },
    /// Nothing holds some of this part up.
    Falls { part: PartId },
}

/// A change to a part's material.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Remedy {
    pub part: PartId,
    pub property: Property,
    pub value: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stand {
    pub fate: Fate,
    /// The first to break, or the one that comes nearest to harm.
    pub weakest: Option<BondId>,
    /// Together they make it stand unharmed.
    pub remedies: Vec<Remedy>,
}

impl Remedy {
    /// With `least` rounded up to two figures.
    pub(super) fn raising(part: PartId, property: Property, least: f64) -> Self {
        let step = 10_f64.powf(least.log10().floor() - 1.0);
        let value = rounded((least / step).ceil() * step, 2) as f32;
        Self { part, property, value: value.min(f32::MAX) }
    }
}

impl Setup {
    /// All that decides whether it stands. Equal ones give equal verdicts.
    pub fn at_rest(&self) -> Self {
        let mut setup = Self { last_tick: Tick(0), ..self.clone() };
        setup.forces.retain(|force| matches!(force.action, Action::Wind(_)));
        setup
    }
}
