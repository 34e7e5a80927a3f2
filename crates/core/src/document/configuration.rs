//! The settings that all scenarios of a project share.

use super::{Flaw, Parameter, ParameterValue, PathStep, Targets, Weapon};
use crate::{
    material::{Origin, RuleSet},
    sections::SeverityBands,
};

/// The settings that all scenarios of a project share.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Configuration {
    /// The material library, relative to the project's folder and with forward slashes.
    /// It is empty where an O3DE project names none.
    pub library: String,
    /// The most iterations that the stress solver spends on a tick. 0 turns stress damage off.
    pub stress_solver_iterations: u32,
    /// Where each severity of a vehicle's overall damage begins.
    pub severity_bands: SeverityBands,
    pub rules: RuleSet,
    /// The project's weapons. `None` stands for the standard ones.
    pub weapons: Option<Vec<Weapon>>,
    /// The hits that the materials are meant to take.
    pub targets: Targets,
    /// What is remembered of the O3DE file that the configuration came from, if it did.
    pub origin: Option<Origin>,
}

impl Configuration {
    pub const ITERATIONS: Parameter = Parameter {
        key: "stress_solver_iterations",
        label: "Stress solver iterations",
        unit: "",
        range: 0.0..=50_000.0,
        step: 1.0,
        help: "The most iterations that the stress solver spends on the impacts of one tick. It \
               stops sooner when it has the answer.\n\
               More: stress reaches all of a large asset.\n\
               Less: stress stays near the impact. 0 turns stress damage off.",
    };

    pub fn weapons(&self) -> &[Weapon] {
        self.weapons.as_deref().unwrap_or(Weapon::standard())
    }

    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = Vec::new();
        if self.library.trim().is_empty() && self.origin.is_none() {
            flaws.push(Flaw::at("library", "The library path is empty"));
        }
        flaws.extend(Self::ITERATIONS.check_number(self.stress_solver_iterations.into()));
        for flaw in self.severity_flaws() {
            flaws.push(flaw.inside(&[PathStep::Key("severity_bands")]));
        }
        flaws.extend(Weapon::flaws_of(self.weapons()));
        flaws.extend(self.targets.flaws(self.weapons()));
        flaws
    }

    pub fn severity_parameters(bands: &mut SeverityBands) -> Vec<(Parameter, ParameterValue<'_>)> {
        let help = "The overall damage, which is how much of a vehicle's structure is used up, at \
                    which this severity begins.";
        let band = |key, label, value| {
            (
                Parameter { key, label, unit: "", range: 0.0..=1e15, step: 50.0, help },
                ParameterValue::Number(value),
            )
        };
        vec![
            band("minor", "Minor", &mut bands.minor),
            band("moderate", "Moderate", &mut bands.moderate),
            band("severe", "Severe", &mut bands.severe),
        ]
    }

    pub fn severity_flaws(&self) -> Vec<Flaw> {
        let mut bands = self.severity_bands;
        let mut flaws = Parameter::check_all(&Self::severity_parameters(&mut bands));
        if bands.moderate < bands.minor {
            flaws.push(Flaw::at("moderate", "Moderate must not begin below Minor"));
        }
        if bands.severe < bands.moderate {
            flaws.push(Flaw::at("severe", "Severe must not begin below Moderate"));
        }
        flaws
    }
}

impl Default for Configuration {
    fn default() -> Self {
        Self {
            library: "libraries/starter.ron".to_owned(),
            stress_solver_iterations: 180,
            severity_bands: SeverityBands::default(),
            rules: RuleSet::default(),
            weapons: None,
            targets: Targets::default(),
            origin: None,
        }
    }
}
