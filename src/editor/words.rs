//! The window's words for what files, the command line and the engines call by Blast's and BeamNG's names.

use blastlab_core::{
    document::{Action, Expectation, Force},
    material::Property,
    sections::Channel,
};
use blastlab_runtime::Source;

pub(super) fn of_source(source: Source) -> &'static str {
    match source {
        Source::ShockWave => "Explosion",
        Source::Capsule => "Line blast",
        Source::Triangle => "Slice",
        _ => source.label(),
    }
}

pub(super) fn of_action(action: &Action) -> &'static str {
    match action {
        Action::ShockWave(_) => of_source(Source::ShockWave),
        Action::Capsule(_) => of_source(Source::Capsule),
        Action::Triangle(_) => of_source(Source::Triangle),
        _ => action.label(),
    }
}

/// The force's name, or its kind if it has none.
pub(super) fn of_force(force: &Force) -> &str {
    if force.name.trim().is_empty() { of_action(&force.action) } else { force.title() }
}

/// The hit that an expectation names. Scenario files refer to unnamed forces by the label of their
/// kind, so that label is read back into a [`Source`] first.
pub(super) fn of_hit(title: &str) -> &str {
    match Source::ALL.into_iter().find(|source| source.label() == title) {
        Some(source) => of_source(source),
        None => title,
    }
}

pub(super) fn of_expectation(expectation: &Expectation) -> String {
    match expectation {
        Expectation::Of { object, expect } => format!("{object}: {}", of_expectation(expect)),
        Expectation::NoDamage { hit } => {
            Expectation::NoDamage { hit: of_hit(hit).to_owned() }.to_string()
        }
        _ => expectation.to_string(),
    }
}

pub(super) fn of_channel(channel: Channel) -> &'static str {
    match channel {
        Channel::Collision => "Impact force",
        Channel::Beam => "Structural",
    }
}

/// What a property means. The window shows O3DE's name too, so that people can find it in the engine.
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
