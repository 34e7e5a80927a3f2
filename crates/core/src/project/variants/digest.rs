//! Hashes of what a variant depends on. They are saved, so what goes into them must stay the same
//! from release to release.

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    document::{AssetSource, Force, Link, LinkedContent, Scenario},
    material::{Library, Material, Reference, RuleSet},
    study::Case,
};

fn digest(value: &Value) -> String {
    format!("{:016x}", xxh3_64(value.to_string().as_bytes()))
}

/// The digest of a material's six properties.
pub(super) fn of_values(material: &Material) -> String {
    digest(&material.values().map(f32::to_bits).into())
}

/// The digest of all in a reference scenario that decides its outcome. The content of its mesh is
/// left out, as that is too slow to read at each edit. `like` is the reference that names this
/// scenario.
pub(super) fn of_reference(scenario: &Scenario, library: &Library, like: &Reference) -> String {
    let mut family = scenario.objects[0].family.clone();
    if let Some(link) = family.asset.link_mut() {
        *link = Link::to(link.name().into());
    }
    if let AssetSource::Mesh(mesh) = &mut family.asset {
        mesh.import = mesh.import.as_recorded();
    }

    let mut parts = Vec::new();
    for part in std::mem::take(&mut family.parts) {
        // A variant that is fitted like this very scenario would put itself out of date with each fit.
        let is_fitted_like_it =
            |material: &&Material| material.variant.as_ref().is_some_and(|own| own.like == *like);
        let material = part.material.find(library).filter(|found| !is_fitted_like_it(found));
        parts.push(json!([part.name, part.density, material.map(of_values)]));
    }
    let recorded = |force: &Force| match force.rounds {
        1 => json!([force.time, force.action]),
        rounds => json!([force.time, force.action, rounds]),
    };
    let forces = Vec::from_iter(scenario.unmuted_forces().map(recorded));
    digest(&json!([family, parts, forces, scenario.self_weight, scenario.duration]))
}

/// The digest of all in the case's asset that decides its loads, or `None` while the asset's file
/// cannot be read. The seed is left out, as a fit holds for all seeds, and so are paths, as files
/// may move.
pub(super) fn of_asset(case: &Case) -> Option<String> {
    let family = &case.scenario.objects[0].family;
    let shape = match (&family.asset, family.asset.mesh_asset()) {
        (AssetSource::BuiltIn(shape), _) => json!(shape),
        (_, Some(asset)) => {
            json!([asset.mesh().ok()?.digest(), asset.import.as_recorded(), asset.fracture])
        }
        (source, None) => match source.link()?.target().ok()? {
            LinkedContent::Fractured(asset, _) => {
                asset.bonds().iter().map(|bond| json!([bond.centroid, bond.area])).collect()
            }
            _ => return None,
        },
    };
    let densities = Vec::from_iter(family.kept_parts().iter().map(|part| part.density));
    // Only the engine's loads depend on how far its solver gets.
    let iterations = match case.rules() {
        RuleSet::O3de => Some(case.configuration.stress_solver_iterations),
        RuleSet::Documented => None,
    };
    Some(digest(&json!([
        shape,
        family.anchor_override(),
        densities,
        case.scenario.self_weight,
        iterations
    ])))
}
