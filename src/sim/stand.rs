//! Whether an asset stands under gravity and wind alone.

use std::sync::Arc;

use super::{Setup, Simulation, Tick, rules, setup::Model};
use crate::{
    asset::{Asset, BondId, PartId},
    figures::rounded,
    material::Property,
    progress::Progress,
    project::Action,
};

/// A remedy leaves this much more strength than is needed.
pub(super) const SAFETY: f64 = 1.25;

/// Whatever is going to fall or tip over has begun to within this many seconds.
const SETTLING_TIME: f64 = 2.0;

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

impl Stand {
    pub fn of(asset: Arc<Asset>, setup: Setup, progress: &Progress) -> Self {
        let bare = |fate: Fate| Self { fate, weakest: None, remedies: Vec::new() };
        if let Some(part) = falling_part(&asset, &setup, progress) {
            return bare(Fate::Falls { part });
        } else if asset.anchor_count() == 0 {
            return bare(Fate::Unanchored);
        }
        let model = Model::new(asset, setup);
        rules::of(&model).stand(&model, progress)
    }
}

/// A piece that is bonded to nothing may well lie on something, so it takes a run to tell.
pub(crate) fn falling_part(
    asset: &Arc<Asset>,
    setup: &Setup,
    progress: &Progress,
) -> Option<PartId> {
    asset.floating_pieces().first()?;
    let last_tick = Tick::nearest(SETTLING_TIME);
    let undisturbed = Setup { forces: Vec::new(), self_weight: false, last_tick, ..setup.clone() };
    let mut simulation = Simulation::start(asset.clone(), undisturbed);
    while !simulation.is_finished()
        && simulation.totals().fallen.is_none()
        && !progress.is_cancelled()
    {
        simulation.step();
    }
    simulation.totals().fallen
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
