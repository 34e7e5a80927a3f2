//! Keeps a variant in step with edits to its parent, with no new fit.

use std::sync::Arc;

use super::{digest, hand_set::hand_set_properties, parent_of};
use crate::{
    figures::rounded,
    material::{FitBasis, Library, Material, Property, RuleSet},
};

/// Gives each variant the values that its parent has changed since the fit, except for those that were
/// set by hand. A variant that does not record its parent's former values stays as it is.
pub fn follow_parents(library: &mut Library) {
    for position in 0..library.materials.len() {
        let material = &library.materials[position];
        let Some(variant) = material.variant.as_deref() else { continue };
        let (Some(basis), Some(parent)) = (&variant.basis, parent_of(material, library)) else {
            continue;
        };
        let parent_digest = digest::of_values(parent);
        // A value that is being typed may be anything, and is followed once it is valid.
        if parent_digest == variant.parent_digest || !parent.faults().is_empty() {
            continue;
        }

        let followed = followed_values(basis, parent, variant.rules);
        let mut renewed = material.with_values_of(&followed);
        for property in hand_set_properties(material, library) {
            renewed.set(property, material.get(property));
        }
        // A threshold that was set by hand may be on the wrong side of the parent's other one.
        if renewed.min_damage_threshold > renewed.max_damage_threshold {
            continue;
        }
        let mut record = variant.clone();
        record.parent_digest = parent_digest;
        record.fitted = Some(followed.values());
        renewed.variant = Some(Arc::new(record));
        library.materials[position] = renewed;
    }
}

/// The result depends only on the fit and on the parent as it is now, so an edit that is taken back
/// leaves no trace.
fn followed_values(basis: &FitBasis, parent: &Material, rules: RuleSet) -> Material {
    let mut former_parent = parent.clone();
    let mut fitted = parent.clone();
    let mut followed = parent.clone();
    for (index, &property) in Property::ALL.iter().enumerate() {
        former_parent.set(property, basis.parent[index]);
        fitted.set(property, basis.values[index]);
        if parent.get(property) == basis.parent[index] {
            followed.set(property, basis.values[index]);
        }
    }
    if parent.behaves_like(&former_parent) {
        return fitted;
    }

    // Health × divider resists impacts, and keeps the ratio to the parent's that the fit gave it.
    let toughness = |material: &Material| material.load_capacity(RuleSet::O3de);
    let mut wanted = toughness(parent) * toughness(&fitted) / toughness(&former_parent);
    match rules {
        RuleSet::Documented => {
            followed.min_damage_threshold = followed.min_damage_threshold.max(basis.least_bearing);
            followed.max_damage_threshold =
                followed.max_damage_threshold.max(followed.min_damage_threshold);
        }
        RuleSet::O3de => {
            // The engine's stress grows with the two factors.
            let growth =
                |property: Property| f64::from(followed.get(property) / fitted.get(property));
            let growth =
                growth(Property::StressLinearFactor).max(growth(Property::StressAngularFactor));
            wanted = wanted.max(f64::from(basis.least_bearing) * growth.max(1.0));
        }
    }
    let divider = wanted / f64::from(followed.health);
    if divider.is_normal() {
        followed.force_divider = rounded(divider, 4) as f32;
    }
    followed
}
