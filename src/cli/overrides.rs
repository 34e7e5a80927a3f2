//! `--set KEY=VALUE`.

use std::str::FromStr;

use blastlab_core::{
    diagnostic::correction,
    document::{Action, BodyKind, Configuration, Crash, RuleSet, Scenario},
    material::{Library, Material, Property},
};

const OTHER_KEYS: [&str; 6] =
    ["stress_solver_iterations", "rules", "duration", "seed", "speed", "body"];

/// A value that replaces the one in the files, for one run.
#[derive(Clone, Copy, Debug)]
pub(super) enum Override {
    Property(Property, f32),
    Iterations(u32),
    Rules(RuleSet),
    Duration(f64),
    Seed(u64),
    /// The speed of every crash, in km/h.
    Speed(f64),
    Body(BodyKind),
}

impl Override {
    pub fn apply(
        self,
        scenario: &mut Scenario,
        library: &mut Library,
        configuration: &mut Configuration,
    ) -> Result<(), &'static str> {
        match self {
            Self::Property(property, value) => {
                library.materials.iter_mut().for_each(|material| material.set(property, value));
            }
            Self::Iterations(iterations) => configuration.stress_solver_iterations = iterations,
            Self::Rules(rules) => configuration.rules = rules,
            Self::Duration(duration) => scenario.duration = duration,
            Self::Seed(seed) => {
                *scenario = scenario.with_own_fracture();
                scenario.seed = seed;
            }
            Self::Body(BodyKind::Crumpling) if scenario.family.front.is_none() => {
                return Err("--set body=crumpling needs a scenario with a vehicle");
            }
            Self::Body(body) => scenario.family.body = body,
            Self::Speed(speed) => {
                let crashes =
                    scenario.forces.iter_mut().filter_map(|force| match &mut force.action {
                        Action::Crash(crash) => Some(crash),
                        _ => None,
                    });
                let mut crashes = crashes.peekable();
                crashes.peek().ok_or("--set speed needs a scenario with a vehicle and a crash")?;
                crashes.for_each(|crash| crash.speed = speed);
            }
        }
        Ok(())
    }
}

impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text.split_once('=').ok_or("Write it as KEY=VALUE, as in health=500")?;
        let (key, value) = (key.trim(), value.trim());
        let not_a = |what: &str| format!("{value:?} is not {what}");

        if let Some(&property) = Property::ALL.iter().find(|property| property.key() == key) {
            let mut trial = Material::unnamed();
            trial.set(property, value.parse().map_err(|_| not_a("a number"))?);
            return match trial
                .faults()
                .into_iter()
                .find(|&fault| RuleSet::ALL.iter().all(|&it| fault.is_refused_by(it)))
            {
                Some(fault) => Err(fault.to_string()),
                None => Ok(Self::Property(property, trial.get(property))),
            };
        }
        let (parsed, flaw) = match key {
            "stress_solver_iterations" => {
                let count: u32 =
                    value.parse().map_err(|_| not_a("a whole number from 0 to 50000"))?;
                (Self::Iterations(count), Configuration::ITERATIONS.check_number(count.into()))
            }
            "duration" => {
                let seconds = value.parse().map_err(|_| not_a("a number of seconds"))?;
                (Self::Duration(seconds), Scenario::DURATION.check_number(seconds))
            }
            "seed" => (Self::Seed(value.parse().map_err(|_| not_a("a whole number"))?), None),
            "speed" => {
                let speed = value.parse().map_err(|_| not_a("a speed in km/h"))?;
                (Self::Speed(speed), Crash::SPEED.check_number(speed))
            }
            "body" => {
                let body = BodyKind::ALL.into_iter().find(|it| it.key() == value);
                (
                    Self::Body(
                        body.ok_or_else(|| not_a("a kind of body; use crumpling or fracturing"))?,
                    ),
                    None,
                )
            }
            "rules" => (Self::Rules(rule_set(value)?), None),
            _ => return Err(unknown_key(key)),
        };
        flaw.map_or(Ok(parsed), |flaw| Err(flaw.message))
    }
}

fn unknown_key(key: &str) -> String {
    let keys: Vec<&str> = Property::ALL.iter().map(|it| it.key()).chain(OTHER_KEYS).collect();
    format!("There is no key `{key}`; {}", correction(key, &keys))
}

pub(super) fn rule_set(text: &str) -> Result<RuleSet, String> {
    let known = RuleSet::ALL.map(RuleSet::key).join(", ");
    let found = RuleSet::ALL.into_iter().find(|rules| rules.key() == text);
    found.ok_or_else(|| format!("`{text}` is not a rule set; use {known}"))
}
