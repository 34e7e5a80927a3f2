//! The plain asset on which a material is assumed to be right, if the user names no reference.

use std::sync::Arc;

use blastlab_geometry::{BuiltIn, Fracture, Pattern, Shape};
use glam::dvec3;

use super::{
    Refit,
    laws::{MaterialCut, ReferenceMaterial},
};
use crate::{
    document::{AssetSource, Scenario},
    material::{Library, Material, RuleSet},
    sim::SetupError,
    study::{Case, Runner},
};

/// A window pane for a material that breaks as glass, a fence for one that splinters, and else a wall.
fn specimen_of(material: &Material) -> Scenario {
    let pattern = material.pattern.unwrap_or_default();
    let (size, chunks) = match pattern {
        Pattern::Radial => (dvec3(1.2, 0.004, 1.5), 100),
        Pattern::Splinters => (dvec3(3.0, 0.05, 2.0), 200),
        _ => (Shape::Wall.default_size(), 400),
    };
    let mut scenario = Scenario::plain_wall(&Library::default());
    let wall = BuiltIn { size, ..BuiltIn::new(Shape::Wall, Fracture::new(pattern, chunks)) };
    scenario.family_mut().asset = AssetSource::BuiltIn(wall);
    scenario.assign(material);
    scenario
}

/// Takes the material's specimen as its reference.
///
/// Nothing records which rules a material was made for, so they are assumed to be those under which
/// its specimen stands. The case's own rules are tried first.
pub(super) fn as_reference(
    refit: &Refit,
    case: &Case,
    runner: &Runner<'_>,
) -> Result<ReferenceMaterial, SetupError> {
    let material = refit.origin.clone();
    let library = Arc::new(Library::new(vec![material.clone()]));
    let mut specimen = Case { scenario: specimen_of(&material), library, ..case.clone() };
    let asset = runner.asset(&specimen.scenario)?;

    let mut rules = case.rules();
    for candidate in std::iter::once(case.rules()).chain(RuleSet::ALL) {
        specimen.configuration.rules = candidate;
        let stand = runner.stand_in_still_air(&specimen);
        if stand.is_ok_and(|stand| stand.holds()) {
            rules = candidate;
            break;
        }
    }
    let cut = MaterialCut::of(&asset, &specimen, 0);
    Ok(ReferenceMaterial { material, rules, cut: Some(cut), loads: None })
}
