//! What the rules say about carrying a material from one asset, or one rule set, to another.
//!
//! A material's *bearing* is the value that carries a lasting load; see [`Material::load_capacity`].

use blastlab_geometry::Asset;
use blastlab_runtime::{Bond, ChunkId, Tick};

use super::{Refit, rounding::round_or_keep, same_hits::keep_hits, survey::LoadSurvey};
use crate::{
    material::{Material, RuleSet},
    sim::SetupError,
    study::{Case, Runner},
};

/// A fitted material bears this many times the load on the worst seed that was tried.
const SAFETY_FACTOR: f64 = 1.25;
/// The reference's margin is kept up to this factor. More would only shut out weak hits.
const LARGEST_KEPT_MARGIN: f64 = 3.0;

/// A material in the setting where it behaves as it should.
pub(super) struct ReferenceMaterial {
    pub material: Material,
    pub rules: RuleSet,
    /// `None` if the reference falls or is made of something else, as it then shows nothing.
    pub cut: Option<MaterialCut>,
    /// `None` unless the reference is made of the material, and stands.
    pub loads: Option<ReferenceLoads>,
}

/// The bearing that the reference demands of a material, as medians over the seeds.
#[derive(Clone, Copy)]
pub(super) struct ReferenceLoads {
    weight: f64,
    /// The demand of weight and wind together, if the wind is meant to harm the asset.
    felling_wind: Option<f64>,
}

/// How the parts of an asset that have one material are cut. The other parts do not count, or a
/// window would be fitted to the bonds of its wall.
#[derive(Clone, Copy)]
pub(super) struct MaterialCut {
    /// The mean area of a bond, over the number of bonds for each chunk, in m².
    area_per_bond: f64,
    /// In m³.
    volume: f64,
}

impl MaterialCut {
    /// For the material at `position` in the library of `case`, whose asset is `asset`.
    pub fn of(asset: &Asset, case: &Case, position: usize) -> Self {
        let parts = case.scenario.family().parts_by_id();
        let is_of_it = Vec::from_iter(
            parts.iter().map(|part| part.material.position_in(&case.library) == Some(position)),
        );
        let has_it =
            |chunk: &ChunkId| is_of_it.get(asset.chunk(*chunk).part.index()) == Some(&true);
        let touches_it = |bond: &&Bond| bond.chunks().any(|chunk| has_it(&chunk));

        let chunks = Vec::from_iter(asset.support_ids().filter(has_it));
        let areas = Vec::from_iter(asset.bonds().iter().filter(touches_it).map(|bond| bond.area));
        let bond_count = areas.len() as f64;
        let bonds_per_chunk = bond_count / chunks.len() as f64;
        Self {
            area_per_bond: areas.iter().sum::<f64>() / bond_count / bonds_per_chunk,
            volume: chunks.iter().map(|&chunk| asset.chunk(chunk).volume()).sum(),
        }
    }
}

/// The values that the laws give for one material.
pub(super) struct Proposal {
    /// The material as it is on the reference.
    pub reference: Material,
    pub values: Material,
    /// The least bearing with which the asset is safe to stand.
    pub least_bearing: f64,
}

impl ReferenceMaterial {
    /// Looks in the surveyed reference for the material, for a variant of it, or for its namesake
    /// from another library. If the reference has none of them, the material keeps its own values.
    pub fn find(
        refit: &Refit,
        survey: &LoadSurvey,
        runner: &Runner<'_>,
    ) -> Result<Self, SetupError> {
        let case = &survey.case;
        let rules = case.rules();
        let Some(position) = counterpart_in(case, &refit.origin) else {
            return Ok(Self { material: refit.origin.clone(), rules, cut: None, loads: None });
        };
        let material = case.library.materials[position].clone();
        if !survey.mostly_stands() {
            return Ok(Self { material, rules, cut: None, loads: None });
        }

        let weight = survey.demand(survey.in_still_air(), position).median;
        let felling_wind = if survey.yields_to_wind() {
            Some(survey.demand(survey.in_wind(), position).median)
        } else {
            None
        };
        let asset = runner.asset(&case.scenario)?;
        let loads = ReferenceLoads { weight, felling_wind };
        Ok(Self {
            material,
            rules,
            cut: Some(MaterialCut::of(&asset, case, position)),
            loads: Some(loads),
        })
    }

    /// Proposes values for the material at `position` in the library of `target`, whose asset is `asset`.
    pub fn carry_to(self, target: &LoadSurvey, position: usize, asset: &Asset) -> Proposal {
        let reference = &self.material;
        let target_rules = target.case.rules();
        let weight = target.demand(target.in_still_air(), position);
        let wind = target.demand(target.in_wind(), position);

        let bearing = reference.load_capacity(self.rules);
        let cut = MaterialCut::of(asset, &target.case, position);
        let divider_scale = self.cut.map_or(1.0, |from| divider_ratio(from, cut));
        let loads = self.loads.filter(|loads| loads.weight > 0.0);
        let with_same_margin = loads
            .map_or(0.0, |loads| weight.median * (bearing / loads.weight).min(LARGEST_KEPT_MARGIN));
        let target_has_wind = wind != weight;
        let felling_wind = match loads {
            Some(loads) if target_has_wind => loads.felling_wind,
            _ => None,
        };
        let load_to_withstand = if felling_wind.is_some() { weight.high } else { wind.high };
        let least_bearing = SAFETY_FACTOR * load_to_withstand;

        let mut values = reference.clone();
        let wanted_bearing = match (self.rules, target_rules) {
            (RuleSet::Documented, RuleSet::Documented) => {
                let divider = f64::from(reference.force_divider) * divider_scale;
                values.force_divider = round_or_keep(reference.force_divider, divider);
                match felling_wind {
                    Some(reference_wind) => bearing * wind.median / reference_wind,
                    None => bearing.max(with_same_margin),
                }
            }
            (RuleSet::O3de, RuleSet::Documented) => {
                reference.load_capacity(target_rules).max(with_same_margin)
            }
            (RuleSet::O3de, RuleSet::O3de) => match loads {
                Some(loads) if weight.median > 0.0 => bearing * (weight.median / loads.weight),
                _ => bearing * divider_scale,
            },
            (RuleSet::Documented, RuleSet::O3de) => {
                raise_cap_for_engine(&mut values, &target.case);
                // The engine takes a second's weight as stress, where the documented rules take a tick's.
                let per_second =
                    bearing * f64::from(reference.stress_linear_factor) / Tick::SECONDS;
                (per_second * divider_scale.min(1.0))
                    .max(with_same_margin)
                    .max(reference.load_capacity(target_rules))
            }
        };
        set_bearing(&mut values, target_rules, wanted_bearing.max(least_bearing));
        keep_hits(&mut values, reference, &target.case, least_bearing);
        Proposal { reference: self.material, values, least_bearing }
    }
}

/// The library position of the material in `case` that stands for `origin`.
fn counterpart_in(case: &Case, origin: &Material) -> Option<usize> {
    let used = case.scenario.materials_in(&case.library);
    let find = |matches: &dyn Fn(&Material) -> bool| {
        used.iter().copied().find(|&position| matches(&case.library.materials[position]))
    };
    let is_variant = |material: &Material| {
        material.variant.as_ref().is_some_and(|variant| variant.parent == origin.id)
    };
    find(&|material| material.id == origin.id)
        .or_else(|| find(&is_variant))
        .or_else(|| find(&|material| material.name == origin.name))
}

/// The factor on the force divider with which the cut `to` resists impacts as `from` does.
///
/// A bond holds an impact of Health × divider × its chunk's bonds, and takes a share of the blow
/// that follows its area. That law asks for far too little once finer chunks form a second layer,
/// so the divider falls only as far as the asset is smaller.
fn divider_ratio(from: MaterialCut, to: MaterialCut) -> f64 {
    /// Two fractures of one asset differ by this share, so a smaller difference is ignored.
    const FRACTURE_NOISE: f64 = 0.03;

    let shrinkage = libm::cbrt(to.volume / from.volume).powi(2).min(1.0);
    let ratio = (to.area_per_bond / from.area_per_bond).max(shrinkage);
    if ratio.is_normal() && (ratio - 1.0).abs() > FRACTURE_NOISE { ratio } else { 1.0 }
}

/// Raises the maximum threshold to the hardest hit, if it already lets one hit break a bond. The
/// engine caps a hit before its falloff, and such a cap was not meant to shrink the hole.
fn raise_cap_for_engine(material: &mut Material, case: &Case) {
    let weapons = case.configuration.weapons().iter().map(|weapon| weapon.force.anywhere());
    let damages = case.actions().chain(weapons).filter_map(|action| action.damage());
    let hardest = damages.fold(0.0, f64::max);
    if material.max_damage_threshold >= material.health {
        material.max_damage_threshold = material.max_damage_threshold.max(hardest as f32);
    }
}

/// Changes the property that makes up the material's bearing under `rules`.
pub(super) fn set_bearing(material: &mut Material, rules: RuleSet, bearing: f64) {
    match rules {
        RuleSet::Documented => {
            let minimum = round_or_keep(material.min_damage_threshold, bearing);
            material.min_damage_threshold = minimum;
            material.max_damage_threshold = material.max_damage_threshold.max(minimum);
        }
        RuleSet::O3de => {
            let divider = bearing / f64::from(material.health);
            if divider.is_normal() {
                material.force_divider = round_or_keep(material.force_divider, divider);
            }
        }
    }
}
