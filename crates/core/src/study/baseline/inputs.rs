//! All that a run was made from, in words, so that a change in its figures can be given a cause.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    document::{AssetSource, Target},
    figures::as_typed,
    material::Property,
    study::{Case, tell_apart},
};

/// By subject, such as one material, and then by setting. They are saved, so a setting that is
/// renamed would show as a change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inputs(BTreeMap<String, BTreeMap<String, String>>);

impl Inputs {
    pub(super) fn of(case: &Case) -> Self {
        let Case { scenario, library, configuration, .. } = case;
        let family = &scenario.family;
        let mut subjects = vec![
            ("Blastlab".to_owned(), json!({ "version": env!("CARGO_PKG_VERSION") })),
            ("Asset".to_owned(), asset_settings(&family.asset)),
            (
                "Project".to_owned(),
                json!({
                    "rules": configuration.rules.key(),
                    "stress_solver_iterations": configuration.stress_solver_iterations,
                    "severity_bands": family.front.map(|_| configuration.severity_bands),
                }),
            ),
            (
                "Scenario".to_owned(),
                json!({
                    "duration": scenario.duration,
                    "seed": scenario.seed,
                    "self_weight": scenario.self_weight,
                    "debris": scenario.debris,
                    "front": family.front,
                    "body": family.front.map(|_| family.body),
                    "anchors": family.anchoring(),
                }),
            ),
        ];
        for part in family.parts_by_id() {
            let material = part.material.find(library).map(|it| &it.name);
            let settings =
                json!({ "material": material, "density": part.density, "acts_as": part.acts_as });
            subjects.push((format!("Part {}", part.name), settings));
        }
        for material in scenario.materials_in(library).into_iter().map(|it| &library.materials[it])
        {
            let values = Property::ALL.iter().map(|&it| (it.label(), as_typed(material.get(it))));
            subjects.push((format!("Material {}", material.name), values.collect()));
        }
        for (force, action) in scenario.live_forces().zip(case.actions()) {
            let mut settings = json!(action);
            settings["time"] = force.time.into();
            subjects.push((format!("Force {}", force.title()), settings));
        }
        tell_apart(subjects.iter_mut().map(|(subject, _)| subject));
        let in_words = |(subject, settings)| (subject, flattened("", &settings).collect());
        Self(subjects.into_iter().map(in_words).collect())
    }

    pub(super) fn changes_since(&self, old: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        for subject in BTreeSet::from_iter(self.0.keys().chain(old.0.keys())) {
            match (old.0.get(subject), self.0.get(subject)) {
                (Some(old), Some(new)) => {
                    let keys = BTreeSet::from_iter(old.keys().chain(new.keys()));
                    for key in keys.into_iter().filter(|&key| old.get(key) != new.get(key)) {
                        let [old, new] = [old, new].map(|it| it.get(key).map_or("none", |it| it));
                        changes.push(format!("{subject}, {key}: {old} → {new}"));
                    }
                }
                (None, _) => changes.push(format!("{subject} is new")),
                (_, None) => changes.push(format!("{subject} is gone")),
            }
        }
        changes
    }
}

/// A file goes by its name and its content, as its path differs from machine to machine.
fn asset_settings(source: &AssetSource) -> Value {
    let (mut settings, content) = match (source, source.mesh_asset()) {
        (AssetSource::BuiltIn(shape), _) => return json!(shape),
        (_, Some(asset)) => (
            json!({ "import": asset.import, "fracture": asset.fracture }),
            asset.mesh().ok().map(|it| it.digest()),
        ),
        (_, None) => match source.link().map(|it| it.target()) {
            _ if let Some(authored) = source.authored() => (json!({}), Some(authored.digest())),
            Some(Ok(Target::Fractured(asset, _))) => {
                let bonds = asset.bonds().iter().map(|it| json!([it.centroid, it.area]));
                (json!({}), Some(xxh3_64(Value::from_iter(bonds).to_string().as_bytes())))
            }
            _ => (json!({}), None),
        },
    };
    settings["file"] = source.link().map(|it| it.name()).into();
    settings["geometry"] = content.map(|it| format!("{it:016x}")).into();
    settings
}

/// Each value that is set, with the keys that lead to it after `path`.
fn flattened<'a>(path: &str, value: &'a Value) -> Box<dyn Iterator<Item = (String, String)> + 'a> {
    let path = path.to_owned();
    let text = match value {
        Value::Null => None,
        Value::Object(entries) => {
            return Box::new(entries.iter().flat_map(move |(key, value)| {
                flattened(format!("{path} {key}").trim_start(), value)
            }));
        }
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string().trim_end_matches(".0").to_owned()),
        other => Some(other.to_string()),
    };
    Box::new(text.map(|text| (path, text)).into_iter())
}
