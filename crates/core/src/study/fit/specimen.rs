//! The asset on which a material is taken to be right, if nobody names another.

use std::sync::Arc;

use blastlab_geometry::{BuiltIn, Fracture, Pattern, Shape};
use glam::dvec3;

use super::{Refit, laws::Model};
use crate::{
    document::{AssetSource, RuleSet, Scenario},
    material::{Library, Material},
    sim::{Setup, SetupError},
    study::{Case, Runner},
};

/// A window pane for what breaks as glass, a fence for what splinters, and else a wall.
fn specimen_of(material: &Material) -> Scenario {
    let pattern = material.pattern.unwrap_or_default();
    let (size, chunks) = match pattern {
        Pattern::Radial => (dvec3(1.2, 0.004, 1.5), 100),
        Pattern::Splinters => (dvec3(3.0, 0.05, 2.0), 200),
        _ => (Shape::Wall.usual_size(), 400),
    };
    let mut scenario = Scenario::plain_wall(&Library::default());
    let wall = BuiltIn { size, ..BuiltIn::new(Shape::Wall, Fracture::new(pattern, chunks)) };
    scenario.family.asset = AssetSource::BuiltIn(wall);
    scenario.assign(material);
    scenario
}

/// Nothing says which rules a material was made for, so they are taken to be those under which its
/// specimen stands. The case's own come first.
pub(super) fn model_of(
    refit: &Refit,
    case: &Case,
    runner: &Runner<'_>,
) -> Result<Model, SetupError> {
    let material = refit.origin.clone();
    let library = Arc::new(Library::new(vec![material.clone()]));
    let mut specimen = Case { scenario: specimen_of(&material), library, ..case.clone() };
    let asset = runner.asset(&specimen.scenario)?;
    let mut stands_under = |rules: RuleSet| {
        specimen.configuration.rules = rules;
        let stand = runner.stand(&specimen, |it| it.in_still_air(Setup::STANDING_TIME));
        stand.is_ok_and(|it| it.holds())
    };
    let mut candidates = std::iter::once(case.rules()).chain(RuleSet::ALL);
    let rules = candidates.find(|&it| stands_under(it)).unwrap_or(case.rules());
    Ok(Model { material, rules, asset: Some(asset), loads: None })
}
