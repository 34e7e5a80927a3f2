//! What the rules say about carrying a material from one asset, or one rule set, to another.

use std::sync::Arc;

use blastlab_geometry::Asset;

use super::{Refit, survey::Survey};
use crate::{
    figures::rounded,
    material::{Material, RuleSet},
    sim::{SetupError, Tick},
    study::{Case, Runner},
};

/// A material bears this much more than the worst fracture that was tried asks of it.
const SAFETY: f64 = 1.25;
/// The reference's margin is kept up to this. More would only shut out weak hits.
const AMPLE_MARGIN: f64 = 3.0;

/// A material where it behaves as it should.
pub(super) struct Model {
    pub material: Material,
    pub rules: RuleSet,
    /// `None` for a reference that falls, or is made of something else, as it shows nothing.
    pub asset: Option<Arc<Asset>>,
    /// `None` unless the reference is made of it, and stands.
    pub loads: Option<Loads>,
}

/// Medians of what the reference asks of a material's bearing.
#[derive(Clone, Copy)]
pub(super) struct Loads {
    weight: f64,
    /// With the wind, if that is meant to harm it.
    felling_wind: Option<f64>,
}

/// The values that the laws give.
pub(super) struct Proposal {
    /// As it is on the reference.
    pub model: Material,
    pub values: Material,
    /// The least bearing with which the asset is safe to stand.
    pub floor: f64,
}

impl Model {
    /// The reference may be made of the material, of a variant of it, or of its namesake in another
    /// library. If it is of none of them, the material keeps its own values.
    pub fn in_reference(
        refit: &Refit,
        survey: &Survey,
        runner: &Runner<'_>,
    ) -> Result<Self, SetupError> {
        let (case, origin) = (&survey.case, &refit.origin);
        let used = case.scenario.materials_in(&case.library);
        let first = |is_it: &dyn Fn(&Material) -> bool| {
            used.iter().copied().find(|&it| is_it(&case.library.materials[it]))
        };
        let position = first(&|it| it.id == origin.id)
            .or_else(|| first(&|it| it.variant.as_ref().is_some_and(|it| it.parent == origin.id)))
            .or_else(|| first(&|it| it.name == origin.name));
        let loads = position.filter(|_| survey.mostly_stands()).map(|position| Loads {
            weight: survey.demand(survey.in_still_air(), position).median,
            felling_wind: (survey.yields_to_wind())
                .then(|| survey.demand(survey.in_wind(), position).median),
        });
        let material = position.map_or(origin, |it| &case.library.materials[it]).clone();
        let asset = loads.map(|_| runner.asset(&case.scenario)).transpose()?;
        Ok(Self { material, rules: case.rules(), asset, loads })
    }

    /// For the material at `position` of the library of `own`.
    pub fn carried_to(self, own: &Survey, position: usize, asset: &Asset) -> Proposal {
        let (rules, model) = (own.case.rules(), &self.material);
        let (weight, wind) =
            (own.demand(own.in_still_air(), position), own.demand(own.in_wind(), position));
        let bearing = model.bearing(self.rules);
        let finer = self.asset.as_ref().map_or(1.0, |it| divider_ratio(it, asset));
        let loads = self.loads.filter(|it| it.weight > 0.0);
        let with_its_margin =
            loads.map_or(0.0, |it| weight.median * (bearing / it.weight).min(AMPLE_MARGIN));
        let felling_wind = loads.and_then(|it| it.felling_wind).filter(|_| wind != weight);
        let floor = SAFETY * if felling_wind.is_some() { weight.high } else { wind.high };

        let mut values = model.clone();
        let divider = f64::from(model.force_divider);
        let wanted = match (self.rules, rules) {
            (RuleSet::Documented, RuleSet::Documented) => {
                values.force_divider = tidied(model.force_divider, divider * finer);
                felling_wind.map_or(bearing.max(with_its_margin), |it| bearing * wind.median / it)
            }
            (RuleSet::O3de, RuleSet::Documented) => model.bearing(rules).max(with_its_margin),
            (RuleSet::O3de, RuleSet::O3de) => {
                bearing
                    * loads
                        .filter(|_| weight.median > 0.0)
                        .map_or(finer, |it| weight.median / it.weight)
            }
            (RuleSet::Documented, RuleSet::O3de) => {
                uncap(&mut values, &own.case);
                // The engine takes a second's weight as stress, where the documented rules take a tick's.
                let of_a_second = bearing * f64::from(model.stress_linear_factor) / Tick::SECONDS;
                (of_a_second * finer.min(1.0)).max(with_its_margin).max(model.bearing(rules))
            }
        };
        set_bearing(&mut values, rules, wanted.max(floor));
        Proposal { model: self.material, values, floor }
    }
}

/// A bond holds an impact of Health × divider × its chunk's bonds, and takes a share of the blow
/// that follows its area. That law asks for far too little once finer chunks form a second layer,
/// so the divider falls only as far as the asset is smaller.
fn divider_ratio(from: &Asset, to: &Asset) -> f64 {
    let area_per_bond = |asset: &Asset| {
        let (bonds, chunks) = (asset.bonds().len() as f64, asset.support_chunks().len() as f64);
        asset.bonds().iter().map(|it| it.area).sum::<f64>() / bonds / (bonds / chunks)
    };
    let smaller = libm::cbrt(to.volume() / from.volume()).powi(2).min(1.0);
    let ratio = (area_per_bond(to) / area_per_bond(from)).max(smaller);
    // Two fractures of one asset differ by this much.
    if ratio.is_normal() && (ratio - 1.0).abs() > 0.03 { ratio } else { 1.0 }
}

/// The engine caps a hit before its falloff. A cap that lets one hit break a bond was not meant to
/// shrink the hole.
fn uncap(material: &mut Material, case: &Case) {
    let weapons = case.configuration.weapons().iter().map(|it| it.force.anywhere());
    let hardest = case.actions().chain(weapons).filter_map(|it| it.damage()).fold(0.0, f64::max);
    if material.max_damage_threshold >= material.health {
        material.max_damage_threshold = material.max_damage_threshold.max(hardest as f32);
    }
}

/// See [`Material::bearing`].
pub(super) fn set_bearing(material: &mut Material, rules: RuleSet, bearing: f64) {
    match rules {
        RuleSet::Documented => {
            let minimum = tidied(material.min_damage_threshold, bearing);
            material.min_damage_threshold = minimum;
            material.max_damage_threshold = material.max_damage_threshold.max(minimum);
        }
        RuleSet::O3de => {
            let divider = bearing / f64::from(material.health);
            if divider.is_normal() {
                material.force_divider = tidied(material.force_divider, divider);
            }
        }
    }
}

/// `value` to three figures, or `former` if that is as good as the same.
pub(super) fn tidied(former: f32, value: f64) -> f32 {
    let is_the_same = (value - f64::from(former)).abs() <= 1e-3 * value;
    if is_the_same { former } else { (rounded(value, 3) as f32).min(f32::MAX) }
}
