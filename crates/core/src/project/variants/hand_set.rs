//! Tells the values of a variant that the user has set from those that a fit has found.

use std::sync::Arc;

use super::{digest, parent_of};
use crate::material::{Library, Material, Property, Reference, Variant};

/// The properties of a variant that a refit must keep. A plain material has none.
///
/// If the variant does not record what was fitted, each value that is not its parent's may be the user's.
pub(super) fn hand_set_properties(material: &Material, library: &Library) -> Vec<Property> {
    let Some(variant) = &material.variant else { return Vec::new() };
    let Some(not_by_hand) = variant.fitted.or_else(|| inherited_values(material, variant, library))
    else {
        return Property::ALL.to_vec();
    };
    let mut properties = Vec::new();
    for (&property, value) in Property::ALL.iter().zip(not_by_hand) {
        if material.get(property).to_bits() != value.to_bits() {
            properties.push(property);
        }
    }
    properties
}

/// Whether it is unknown if the user or a fit has set this property of the variant.
///
/// That is so only if the variant does not record what was fitted. Even then, a fit copies some properties
/// from the parent unchanged, so only the user can have made one of those differ from the former parent's.
pub(super) fn is_in_doubt(material: &Material, property: Property, library: &Library) -> bool {
    let Some(variant) = &material.variant else { return false };
    if variant.fitted.is_some() {
        return false;
    }
    let is_copied = match property {
        Property::StressLinearFactor | Property::StressAngularFactor => true,
        Property::Health => variant.like == Reference::Specimen,
        _ => false,
    };
    let former =
        parent_of(material, library).and_then(|parent| former_parent(parent, material, variant));
    !is_copied || former.is_none()
}

/// Notes, in each variant whose values an edit has changed, that the user has set them.
///
/// If the same edit has changed its parent too, as solving for targets does, the user has chosen both,
/// and the variant stays up to date.
pub(super) fn note_hand_edits(before: &Library, after: &mut Library) {
    for position in 0..before.materials.len().min(after.materials.len()) {
        let old = &before.materials[position];
        let new = &after.materials[position];
        let Some(variant) = old.variant.as_deref() else { continue };
        // A fit brings a record of its own.
        if old.id != new.id || old.variant != new.variant || old.behaves_like(new) {
            continue;
        }
        let mut noted = variant.clone();
        if noted.fitted.is_none() {
            noted.fitted = record_after_edit(old, new, variant, before);
        }
        if noted.basis.is_none()
            && let (Some(old_parent), Some(new_parent)) =
                (parent_of(old, before), parent_of(new, after))
            && digest::of_values(old_parent) == variant.parent_digest
        {
            noted.parent_digest = digest::of_values(new_parent);
        }
        after.materials[position].variant = Some(Arc::new(noted));
    }
}

/// A record for a variant that had none before it was edited from `old` to `new`. By this record, both the
/// edited values and those of unknown origin count as set by hand.
fn record_after_edit(
    old: &Material,
    new: &Material,
    variant: &Variant,
    library: &Library,
) -> Option<[f32; 6]> {
    let mut record = inherited_values(old, variant, library)?;
    for (value, &property) in record.iter_mut().zip(Property::ALL) {
        // An edit back to the parent's value is the user's choice too.
        if new.get(property) == *value {
            *value = old.get(property);
        }
    }
    Some(record)
}

/// The values of the variant's parent at the time of the fit, or its present ones if those cannot be told.
/// `None` if the parent has been deleted.
fn inherited_values(material: &Material, variant: &Variant, library: &Library) -> Option<[f32; 6]> {
    let parent = parent_of(material, library)?;
    Some(former_parent(parent, material, variant).as_ref().unwrap_or(parent).values())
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
