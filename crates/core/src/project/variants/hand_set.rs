//! Tells the values of a variant that the user has set from those that a fit has found.

use std::sync::Arc;

use super::{digest, parent_of};
use crate::material::{Library, Material, Property, Reference, Variant};

/// The properties of a variant that a refit must keep. A plain material has none.
pub(super) fn hand_set_properties(material: &Material, library: &Library) -> Vec<Property> {
    let Some(variant) = &material.variant else { return Vec::new() };
    let fitted = fitted_values(material, variant, library);
    let mut properties = Vec::new();
    for (&property, fitted) in Property::ALL.iter().zip(fitted) {
        if material.get(property).to_bits() != fitted.to_bits() {
            properties.push(property);
        }
    }
    properties
}

/// Notes, in each variant whose values an edit has changed, that the user has set them.
///
/// If the same edit has changed its parent too, as solving for targets does, the user has chosen both,
/// and the variant stays up to date.
pub fn note_hand_edits(before: &Library, after: &mut Library) {
    for position in 0..before.materials.len().min(after.materials.len()) {
        let old = &before.materials[position];
        let new = &after.materials[position];
        let Some(variant) = old.variant.as_deref() else { continue };
        // A fit brings a record of its own.
        if old.id != new.id || old.variant != new.variant || old.behaves_like(new) {
            continue;
        }
        let mut noted =
            Variant { fitted: Some(fitted_values(old, variant, before)), ..variant.clone() };
        if let (Some(old_parent), Some(new_parent)) =
            (parent_of(old, before), parent_of(new, after))
            && digest::of_values(old_parent) == variant.parent_digest
        {
            noted.parent_digest = digest::of_values(new_parent);
        }
        after.materials[position].variant = Some(Arc::new(noted));
    }
}

/// The values that the fit gave the variant.
///
/// Format version 2 does not record them. But a fit copies some properties from the parent unchanged, so
/// a variant that differs from its former parent in one of those was edited. The others count as fitted.
fn fitted_values(material: &Material, variant: &Variant, library: &Library) -> [f32; 6] {
    if let Some(fitted) = variant.fitted {
        return fitted;
    }
    let Some(parent) = parent_of(material, library) else { return material.values() };
    // If the former parent cannot be told, a value in doubt is kept.
    let parent = former_parent(parent, material, variant).unwrap_or_else(|| parent.clone());
    let mut fitted = material.clone();
    fitted.stress_linear_factor = parent.stress_linear_factor;
    fitted.stress_angular_factor = parent.stress_angular_factor;
    if variant.like == Reference::Specimen {
        fitted.health = parent.health;
    }
    fitted.values()
}

/// The parent as it was at the fit, if some mix of its values and the variant's has the recorded digest.
pub(super) fn former_parent(
    parent: &Material,
    material: &Material,
    variant: &Variant,
) -> Option<Material> {
    for mix in 0..1 << Property::ALL.len() {
        let mut candidate = parent.clone();
        for (bit, &property) in Property::ALL.iter().enumerate() {
            if mix >> bit & 1 == 1 {
                candidate.set(property, material.get(property));
            }
        }
        if digest::of_values(&candidate) == variant.parent_digest {
            return Some(candidate);
        }
    }
    None
}
