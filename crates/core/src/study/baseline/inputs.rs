//! Records everything that a run was made from as text, so that a change in its figures can be given a cause.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    document::{AssetSource, LinkedContent, Placement, SceneObject},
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

    /// Each setting that differs, and each subject that is new or gone.
    pub(super) fn changes_since(&self, old: &Self) -> Vec<InputChange> {
        let mut changes = Vec::new();
        for subject in BTreeSet::from_iter(self.0.keys().chain(old.0.keys())) {
            let edits = match (old.0.get(subject), self.0.get(subject)) {
                (Some(old), Some(new)) => changed_settings(old, new),
                (None, _) => vec![Edit::Added],
                (_, None) => vec![Edit::Removed],
            };
            changes.extend(
                edits.into_iter().map(|edit| InputChange { subject: subject.clone(), edit }),
            );
        }
        changes
    }
}

fn changed_settings(old: &RecordedSettings, new: &RecordedSettings) -> Vec<Edit> {
    let mut edits = Vec::new();
    for key in BTreeSet::from_iter(old.keys().chain(new.keys())) {
        if old.get(key) != new.get(key) {
            let [from, to] =
                [old, new].map(|side| side.get(key).map_or("none", String::as_str).to_owned());
            edits.push(Edit::Set { setting: key.clone(), from, to });
        }
    }
    edits
}

/// An input that differs from the baseline's. It is shown as in "Material Wood, Health: 90 → 70".
#[derive(Clone, Debug, PartialEq)]
pub(super) struct InputChange {
    subject: String,
    edit: Edit,
}

#[derive(Clone, Debug, PartialEq)]
enum Edit {
    Added,
    Removed,
    Set { setting: String, from: String, to: String },
}

impl InputChange {
    pub fn is_of_a_material(&self) -> bool {
        self.subject.starts_with("Material ")
    }

    /// As a clause: "Wood's Health fell from 90 to 70".
    pub fn in_words(&self) -> String {
        let (kind, name) = self.subject.split_once(' ').unwrap_or((&self.subject, ""));
        let described = format!("the {} {name}", kind.to_lowercase());
        let Edit::Set { setting, from, to } = &self.edit else {
            return format!(
                "{described} is {}",
                if self.edit == Edit::Added { "new" } else { "gone" }
            );
        };
        let owner = match kind {
            "Material" => name,
            "Blastlab" => kind,
            _ => described.trim_end(),
        };
        let change = match (from.parse::<f64>(), to.parse::<f64>()) {
            // A digest means nothing to the reader.
            _ if setting == "geometry" => "changed".to_owned(),
            (Ok(old), Ok(new)) if new < old => format!("fell from {from} to {to}"),
            (Ok(_), Ok(_)) => format!("rose from {from} to {to}"),
            _ => format!("went from {from} to {to}"),
        };
        format!("{owner}'s {} {change}", setting.replace('_', " "))
    }
}

impl fmt::Display for InputChange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = &self.subject;
        match &self.edit {
            Edit::Added => write!(formatter, "{subject} is new"),
            Edit::Removed => write!(formatter, "{subject} is gone"),
            Edit::Set { setting, from, to } => {
                write!(formatter, "{subject}, {setting}: {from} → {to}")
            }
        }
    }
}

/// Adds all of an object but its asset and its parts. What is as usual is left out, as it was before
/// objects had places.
fn add_object_settings(settings: &mut Value, object: &SceneObject) {
    let family = &object.family;
    settings["front"] = json!(family.front);
    settings["anchors"] = json!(family.anchor_override());
    if family.front.is_some() {
        settings["body"] = json!(family.body);
    }
    if object.placement != Placement::default() {
        let Placement { position, turn, velocity } = object.placement;
        settings["position"] = json!(position);
        settings["turn"] = json!(turn);
        settings["velocity"] = json!(velocity);
    }
    if object.is_fixed {
        settings["fixed"] = json!(true);
    }
    if let Some(seed) = object.seed {
        settings["seed"] = json!(seed);
    }
}

/// The name of each subject, with its settings as a tree.
fn subjects_of(case: &Case) -> Vec<(String, Value)> {
    let Case { scenario, library, configuration, .. } = case;

    let mut project_settings = json!({
        "rules": configuration.rules.key(),
        "stress_solver_iterations": configuration.stress_solver_iterations,
    });
    if scenario.objects.iter().any(SceneObject::is_vehicle) {
        project_settings["severity_bands"] = json!(configuration.severity_bands);
    }
    let mut scenario_settings = json!({
        "duration": scenario.duration,
        "seed": scenario.seed,
        "self_weight": scenario.self_weight,
        "debris": scenario.debris,
    });
    let mut subjects = vec![
        ("Blastlab".to_owned(), json!({ "version": env!("CARGO_PKG_VERSION") })),
        ("Project".to_owned(), project_settings),
    ];

    for object in &scenario.objects {
        let family = &object.family;
        let mut own_settings = json!({});
        // The settings of a scenario's only object are stored as the scenario's, with no name.
        let (settings, of_it) = if scenario.is_scene() {
            (&mut own_settings, format!(" of {}", object.title()))
        } else {
            (&mut scenario_settings, String::new())
        };
        add_object_settings(settings, object);
        if scenario.is_scene() {
            subjects.push((format!("Object {}", object.title()), own_settings));
        }

        subjects.push((format!("Asset{of_it}"), asset_settings(&family.asset)));
        for part in family.parts_by_id() {
            let material = part.material.find(library).map(|material| &material.name);
            let settings =
                json!({ "material": material, "density": part.density, "acts_as": part.acts_as });
            subjects.push((format!("Part {}{of_it}", part.name), settings));
        }
    }
    subjects.push(("Scenario".to_owned(), scenario_settings));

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
