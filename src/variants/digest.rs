//! Short stand-ins for what a variant depends on. They are saved, so what goes into them must stay
//! the same from release to release.

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    material::{Material, Property},
    project::{AssetSource, RuleSet, Target},
    study::Case,
};

fn digest(value: &Value) -> String {
    format!("{:016x}", xxh3_64(value.to_string().as_bytes()))
}

pub(super) fn of_values(material: &Material) -> String {
    digest(&Property::ALL.iter().map(|&it| material.get(it).to_bits()).collect())
}

/// It leaves out the seed, as a fit is for all of them, and the paths of files, which may move.
/// `None` while the asset's file cannot be read.
pub(super) fn of_asset(case: &Case) -> Option<String> {
    let family = &case.scenario.family;
    let shape = match (&family.asset, family.asset.mesh_asset()) {
        (AssetSource::BuiltIn(shape), _) => json!(shape),
        (_, Some(asset)) => json!([asset.mesh().ok()?.digest(), asset.import, asset.fracture]),
        (source, None) => match source.link()?.target().ok()? {
            Target::Fractured(asset, _) => {
                asset.bonds().iter().map(|it| json!([it.centroid, it.area])).collect()
            }
            _ => return None,
        },
    };
    let densities = Vec::from_iter(family.kept_parts().iter().map(|it| it.density));
    // Only the engine's loads depend on how far its solver gets.
    let iterations =
        (case.rules() == RuleSet::O3de).then_some(case.configuration.stress_solver_iterations);
    Some(digest(&json!([
        shape,
        family.anchoring(),
        densities,
        case.scenario.self_weight,
        iterations
    ])))
}
