//! Records everything that a run was made from as text, so that a change in its figures can be given a cause.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    document::{AssetSource, LinkedContent},
    figures::as_typed,
    material::Property,
    study::{Case, number_duplicates},
};

/// The value of each setting of one subject, as text.
type RecordedSettings = BTreeMap<String, String>;

/// Everything that the run was made from, as text: by subject, such as "Material Concrete", and then by setting.
// The names are stored in baselines, so a setting that is renamed would show as a change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RecordedInputs(BTreeMap<String, RecordedSettings>);

impl RecordedInputs {
    pub(super) fn of(case: &Case) -> Self {
        let mut subjects = subjects_of(case);
        number_duplicates(subjects.iter_mut().map(|(subject, _)| subject));

        let mut inputs = BTreeMap::new();
        for (subject, tree) in subjects {
            let mut settings = RecordedSettings::new();
            flatten_into(&mut settings, "", &tree);
            inputs.insert(subject, settings);
        }
        Self(inputs)
    }

    /// A line for each setting that differs, and for each subject that is new or gone.
    pub(super) fn changes_since(&self, old: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        for subject in BTreeSet::from_iter(self.0.keys().chain(old.0.keys())) {
            match (old.0.get(subject), self.0.get(subject)) {
                (Some(old), Some(new)) => changes.extend(changed_settings(subject, old, new)),
                (None, _) => changes.push(format!("{subject} is new")),
                (_, None) => changes.push(format!("{subject} is gone")),
            }
        }
        changes
    }
}

fn changed_settings(subject: &str, old: &RecordedSettings, new: &RecordedSettings) -> Vec<String> {
    let mut changes = Vec::new();
    for key in BTreeSet::from_iter(old.keys().chain(new.keys())) {
        if old.get(key) != new.get(key) {
            let from = old.get(key).map_or("none", String::as_str);
            let to = new.get(key).map_or("none", String::as_str);
            changes.push(format!("{subject}, {key}: {from} → {to}"));
        }
    }
    changes
}

/// The name of each subject, with its settings as a tree.
fn subjects_of(case: &Case) -> Vec<(String, Value)> {
    let Case { scenario, library, configuration, .. } = case;
    let family = scenario.family();

    let mut project_settings = json!({
        "rules": configuration.rules.key(),
        "stress_solver_iterations": configuration.stress_solver_iterations,
    });
    let mut scenario_settings = json!({
        "duration": scenario.duration,
        "seed": scenario.seed,
        "self_weight": scenario.self_weight,
        "debris": scenario.debris,
        "front": family.front,
        "anchors": family.anchor_override(),
    });
    // These two matter only to a vehicle.
    if family.front.is_some() {
        project_settings["severity_bands"] = json!(configuration.severity_bands);
        scenario_settings["body"] = json!(family.body);
    }
    let mut subjects = vec![
        ("Blastlab".to_owned(), json!({ "version": env!("CARGO_PKG_VERSION") })),
        ("Asset".to_owned(), asset_settings(&family.asset)),
        ("Project".to_owned(), project_settings),
        ("Scenario".to_owned(), scenario_settings),
    ];

    for part in family.parts_by_id() {
        let material = part.material.find(library).map(|material| &material.name);
        let settings =
            json!({ "material": material, "density": part.density, "acts_as": part.acts_as });
        subjects.push((format!("Part {}", part.name), settings));
    }
    for position in scenario.materials_in(library) {
        let material = &library.materials[position];
        let values = Property::ALL
            .iter()
            .map(|&property| (stored_name(property), as_typed(material.get(property))));
        subjects.push((format!("Material {}", material.name), values.collect()));
    }
    for (force, action) in scenario.unmuted_forces().zip(case.actions()) {
        let mut settings = json!(action);
        settings["time"] = force.time.into();
        if let Some(weapon) = force.weapon_in(configuration.weapons()).filter(|_| force.rounds > 1)
        {
            settings["rounds"] = force.rounds.into();
            settings["rate_of_fire"] = weapon.rate_of_fire.into();
        }
        subjects.push((format!("Force {}", force.title()), settings));
    }
    subjects
}

/// The name that baselines store a property under. It must not follow the property's label.
fn stored_name(property: Property) -> &'static str {
    match property {
        Property::Health => "Health",
        Property::ForceDivider => "Force divider",
        Property::MinDamageThreshold => "Minimum damage threshold",
        Property::MaxDamageThreshold => "Maximum damage threshold",
        Property::StressLinearFactor => "Stress linear factor",
        Property::StressAngularFactor => "Stress angular factor",
    }
}

/// A file is recorded by its name and a digest of its geometry, because its path differs from machine to machine.
fn asset_settings(source: &AssetSource) -> Value {
    if let AssetSource::BuiltIn(shape) = source {
        return json!(shape);
    }
    let mut settings = json!({
        "file": source.link().map(|link| link.name()),
        "geometry": geometry_digest(source).map(|digest| format!("{digest:016x}")),
    });
    if let Some(asset) = source.mesh_asset() {
        settings["import"] = json!(asset.import.as_recorded());
        settings["fracture"] = json!(asset.fracture);
    }
    settings
}

/// `None` if the file could not be read.
fn geometry_digest(source: &AssetSource) -> Option<u64> {
    if let Some(asset) = source.mesh_asset() {
        return Some(asset.mesh().ok()?.digest());
    }
    if let Some(vehicle) = source.jbeam_vehicle() {
        return Some(vehicle.digest());
    }
    let Ok(LinkedContent::Fractured(asset, _)) = source.link()?.target() else { return None };
    let bonds = asset.bonds().iter().map(|bond| json!([bond.centroid, bond.area]));
    Some(xxh3_64(Value::from_iter(bonds).to_string().as_bytes()))
}

/// Adds each value in `tree` that is not null. Its name is `path` and the keys that lead to it, with spaces between.
fn flatten_into(settings: &mut RecordedSettings, path: &str, tree: &Value) {
    let text = match tree {
        Value::Null => return,
        Value::Object(entries) => {
            for (key, value) in entries {
                flatten_into(settings, format!("{path} {key}").trim_start(), value);
            }
            return;
        }
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        Value::Bool(_) | Value::Array(_) => tree.to_string(),
    };
    settings.insert(path.to_owned(), text);
}
