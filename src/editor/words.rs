//! The window's words for what files, the command line and the engines call by Blast's and BeamNG's names.

use blastlab_core::{
    document::{Expectation, Force},
    material::Property,
    sections::Channel,
};

/// For the label of a kind of force or damage.
pub(super) fn of_kind(label: &str) -> &str {
    match label {
        "Shock wave" => "Explosion",
        "Capsule" => "Line blast",
        "Triangle" => "Slice",
        other => other,
    }
}

pub(super) fn of_force(force: &Force) -> &str {
    if force.name.trim().is_empty() { of_kind(force.title()) } else { force.title() }
}

pub(super) fn of_expectation(expectation: &Expectation) -> String {
    match expectation {
        Expectation::NoDamage { hit } => {
            Expectation::NoDamage { hit: of_kind(hit).to_owned() }.to_string()
        }
        other => other.to_string(),
    }
}

pub(super) fn of_channel(channel: Channel) -> &'static str {
    match channel {
        Channel::Collision => "Impact force",
        Channel::Beam => "Structural",
    }
}

/// It stands beside O3DE's name, by which people match the property with the engine's.
pub(super) fn of_property(property: Property) -> &'static str {
    match property {
        Property::Health => "toughness",
        Property::ForceDivider => "impact resistance",
        Property::MinDamageThreshold => "ignore hits below",
        Property::MaxDamageThreshold => "cap for one hit",
        Property::StressLinearFactor => "punch-through",
        Property::StressAngularFactor => "crack spread",
        _ => property.label(),
    }
}
