//! `--set KEY=VALUE`: values that replace those in the files, for one command.

use std::str::FromStr;

use blastlab_core::{
    diagnostic::correction,
    document::{Action, BodyKind, Configuration, Crash, Flaw, Scenario, SceneObject},
    material::{Library, Material, Property, RuleSet},
};
use strum::{EnumString, VariantNames};

#[derive(Clone, Copy, Debug)]
pub(super) enum Override {
    /// A property of every material.
    Property(Property, f32),
    Iterations(u32),
    Rules(RuleSet),
    /// In seconds.
    Duration(f64),
    Seed(u64),
    /// The speed of every crash, and of every vehicle that starts out moving, in km/h.
    Speed(f64),
    Body(BodyKind),
}

/// The keys of `--set` that are no material property.
#[derive(Clone, Copy, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
enum SettingKey {
    StressSolverIterations,
    Rules,
    Duration,
    Seed,
    Speed,
    Body,
}

/// Why an override cannot be read, or cannot be applied to a scenario.
#[derive(Debug, thiserror::Error)]
pub(super) enum OverrideError {
    #[error("Write it as KEY=VALUE, as in health=500")]
    NoValue,
    #[error("There is no key `{key}`; {hint}")]
    UnknownKey { key: String, hint: String },
    #[error("{value:?} is not {expected}")]
    BadValue { value: String, expected: &'static str },
    #[error(transparent)]
    UnknownRules(#[from] UnknownRuleSet),
    #[error(transparent)]
    OutOfRange(Flaw),
    #[error("{cause}")]
    BadProperty { cause: String },
    #[error("--set body=crumpling needs a scenario with a vehicle")]
    NoVehicle,
    #[error("--set speed needs a scenario with a vehicle that crashes or moves")]
    NoSpeed,
}

impl Override {
    pub fn apply(
        self,
        scenario: &mut Scenario,
        library: &mut Library,
        configuration: &mut Configuration,
    ) -> Result<(), OverrideError> {
        match self {
            Self::Property(property, value) => {
                for material in &mut library.materials {
                    material.set(property, value);
                }
            }
            Self::Iterations(iterations) => configuration.stress_solver_iterations = iterations,
            Self::Rules(rules) => configuration.rules = rules,
            Self::Duration(duration) => scenario.duration = duration,
            Self::Seed(seed) => {
                *scenario = scenario.with_own_fracture();
                scenario.seed = seed;
                for object in &mut scenario.objects {
                    object.seed = None;
                }
            }
            Self::Body(BodyKind::Crumpling)
                if !scenario.objects.iter().any(SceneObject::is_vehicle) =>
            {
                return Err(OverrideError::NoVehicle);
            }
            Self::Body(body) => scenario.families_mut().for_each(|family| family.body = body),
            Self::Speed(speed) => {
                let mut has_a_speed = false;
                for force in &mut scenario.forces {
                    if let Action::Crash(crash) = &mut force.action {
                        crash.speed = speed;
                        has_a_speed = true;
                    }
                }
                for object in &mut scenario.objects {
                    if object.is_vehicle() && object.speed() > 0.0 {
                        object.set_speed(speed);
                        has_a_speed = true;
                    }
                }
                if !has_a_speed {
                    return Err(OverrideError::NoSpeed);
                }
            }
        }
        Ok(())
    }
}

impl FromStr for Override {
    type Err = OverrideError;

    fn from_str(text: &str) -> Result<Self, OverrideError> {
        let (key, value) = text.split_once('=').ok_or(OverrideError::NoValue)?;
        let key = key.trim();
        let value = value.trim();

        if let Some(property) = property_by_key(key) {
            return parse_property(property, value);
        }
        match key.parse() {
            Ok(setting) => parse_setting(setting, value),
            Err(_) => {
                let known = [&property_keys(), SettingKey::VARIANTS].concat();
                Err(OverrideError::UnknownKey {
                    key: key.to_owned(),
                    hint: correction(key, &known),
                })
            }
        }
    }
}

/// Refuses only a value that no rule set accepts, as the rules are not known yet.
fn parse_property(property: Property, value: &str) -> Result<Override, OverrideError> {
    let mut trial = Material::unnamed();
    trial.set(property, parse_as(value, "a number")?);
    for fault in trial.faults() {
        if RuleSet::ALL.iter().all(|&rules| fault.is_refused_by(rules)) {
            return Err(OverrideError::BadProperty { cause: fault.to_string() });
        }
    }
    Ok(Override::Property(property, trial.get(property)))
}

fn parse_setting(key: SettingKey, value: &str) -> Result<Override, OverrideError> {
    let refuse =
        |flaw: Option<Flaw>| flaw.map_or(Ok(()), |flaw| Err(OverrideError::OutOfRange(flaw)));
    Ok(match key {
        SettingKey::StressSolverIterations => {
            let count: u32 = parse_as(value, "a whole number from 0 to 50000")?;
            refuse(Configuration::ITERATIONS.check_number(count.into()))?;
            Override::Iterations(count)
        }
        SettingKey::Rules => Override::Rules(parse_rule_set(value)?),
        SettingKey::Duration => {
            let seconds = parse_as(value, "a number of seconds")?;
            refuse(Scenario::DURATION.check_number(seconds))?;
            Override::Duration(seconds)
        }
        SettingKey::Seed => Override::Seed(parse_as(value, "a whole number")?),
        SettingKey::Speed => {
            let speed = parse_as(value, "a speed in km/h")?;
            refuse(Crash::SPEED.check_number(speed))?;
            Override::Speed(speed)
        }
        SettingKey::Body => match BodyKind::ALL.into_iter().find(|body| body.key() == value) {
            Some(body) => Override::Body(body),
            None => return Err(bad_value(value, "a kind of body; use crumpling or fracturing")),
        },
    })
}

fn parse_as<T: FromStr>(value: &str, expected: &'static str) -> Result<T, OverrideError> {
    value.parse().map_err(|_| bad_value(value, expected))
}

fn bad_value(value: &str, expected: &'static str) -> OverrideError {
    OverrideError::BadValue { value: value.to_owned(), expected }
}

pub(super) fn property_by_key(key: &str) -> Option<Property> {
    Property::ALL.iter().copied().find(|property| property.key() == key)
}

pub(super) fn property_keys() -> Vec<&'static str> {
    Property::ALL.iter().map(|property| property.key()).collect()
}

#[derive(Debug, thiserror::Error)]
#[error("`{typed}` is not a rule set; use {}", RuleSet::ALL.map(RuleSet::key).join(", "))]
pub(super) struct UnknownRuleSet {
    typed: String,
}

pub(super) fn parse_rule_set(text: &str) -> Result<RuleSet, UnknownRuleSet> {
    let found = RuleSet::ALL.into_iter().find(|rules| rules.key() == text);
    found.ok_or_else(|| UnknownRuleSet { typed: text.to_owned() })
}
