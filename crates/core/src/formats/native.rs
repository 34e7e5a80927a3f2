//! Blastlab's own files: RON that names its kind and format version.

use std::path::Path;

use blastlab_geometry::Shape;
use ron::{Options, error::SpannedError, extensions::Extensions, ser::PrettyConfig};
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{DeserializeOwned, IgnoredAny, SeqAccess, Visitor},
};

use super::{
    Content, FileKind,
    content::{MOST_MATERIALS, too_many_materials},
    link_paths::{resolve_from, store_for},
    locate::line_of,
};
use crate::{
    diagnostic::{FileError, correction},
    document::{
        Action, AssetFile, AssetSource, Configuration, Crash, CrashKind, DebrisBudget, Expectation,
        Family, Force, Link, MeshAsset, RuleSet, Scenario, Step, Weapon,
    },
    material::{Library, Material, Origin, Variant},
    sections::SeverityBands,
};

/// The newest format version. Each file is written in the oldest that can say what it holds, so that
/// older releases open all that they can.
const VERSION: u32 = 3;
/// Metres.
const SHORTEST_SIDE_OF_VERSION_1: f64 = 0.02;

fn version_if(is_past_version_1: bool) -> u32 {
    if is_past_version_1 { 2 } else { 1 }
}

/// Located textures need version 3.
fn version_with_link(link: Option<&Link>, is_past_version_1: bool) -> u32 {
    let has_textures = link.is_some_and(|link| !link.textures.is_empty());
    if has_textures { 3 } else { version_if(is_past_version_1) }
}

/// Whether a scenario has anything that version 1 has no words for.
fn is_past_version_1(scenario: &Scenario) -> bool {
    let has_a_new_asset = match &scenario.family.asset {
        AssetSource::Mesh(mesh) => mesh.is_past_version_1(),
        AssetSource::BuiltIn(shape) => {
            shape.size.min_element() < SHORTEST_SIDE_OF_VERSION_1
                || shape.levels != 1
                || shape.shape == Shape::House
        }
        AssetSource::File { .. } => false,
    };
    has_a_new_asset
        || !scenario.debris.is_off()
        || scenario.forces.iter().any(|it| it.muted)
        || !scenario.family.body.is_fracturing()
        || scenario.family.parts.iter().any(|it| it.acts_as.is_some())
        || scenario.forces.iter().any(|it| {
            matches!(
                it.action,
                Action::Weapon(_) | Action::Crash(Crash { kind: CrashKind::Rollover, .. })
            )
        })
        || scenario
            .expectations
            .iter()
            .any(|it| matches!(it, Expectation::MassLoose { .. } | Expectation::Impact { .. }))
}

/// A document that has a RON form.
pub trait Native: FileKind {
    /// The text of a file at `path`, which the paths in it are relative to.
    fn to_ron(&self, path: &Path) -> Result<String, ron::Error>;
}

#[derive(Deserialize)]
struct Header {
    kind: Option<String>,
    version: Option<u32>,
    /// Passed over like the rest, but only up to the limit.
    #[serde(default, rename = "materials", deserialize_with = "count_materials")]
    _materials: (),
}

fn count_materials<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    struct Counter;

    impl<'de> Visitor<'de> for Counter {
        type Value = ();

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("a list of materials")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut materials: A) -> Result<(), A::Error> {
            for _ in 0..=MOST_MATERIALS {
                if materials.next_element::<IgnoredAny>()?.is_none() {
                    return Ok(());
                }
            }
            Err(serde::de::Error::custom(too_many_materials()))
        }
    }
    deserializer.deserialize_any(Counter)
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LibraryFile {
    kind: String,
    version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    o3de: Option<Origin>,
    materials: Vec<Material>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigurationFile {
    kind: String,
    version: u32,
    library: String,
    #[serde(default = "default_iterations")]
    stress_solver_iterations: u32,
    #[serde(default)]
    rules: RuleSet,
    #[serde(default)]
    severity_bands: SeverityBands,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weapons: Option<Vec<Weapon>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    o3de: Option<Origin>,
}

fn default_iterations() -> u32 {
    Configuration::default().stress_solver_iterations
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ScenarioFile {
    kind: String,
    version: u32,
    #[serde(default)]
    description: String,
    duration: f64,
    #[serde(default)]
    seed: u64,
    #[serde(default = "default_self_weight")]
    self_weight: bool,
    #[serde(default, skip_serializing_if = "DebrisBudget::is_off")]
    debris: DebrisBudget,
    /// Whether its mesh is read as in version 1, which that version need not say.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    plain_mesh: bool,
    family: Family,
    #[serde(default)]
    forces: Vec<Force>,
    #[serde(default)]
    expectations: Vec<Expectation>,
}

fn default_self_weight() -> bool {
    true
}

impl Native for Library {
    fn to_ron(&self, path: &Path) -> Result<String, ron::Error> {
        let Self { mut materials, origin: o3de } = self.clone();
        materials.iter_mut().filter_map(Material::image_mut).for_each(|it| store_for(it, path));
        let mut variants = materials.iter().filter_map(|material| material.variant.as_deref());
        let version = if variants.any(Variant::is_past_version_2) {
            3
        } else {
            version_if(materials.iter().any(Material::has_notes))
        };
        write(&LibraryFile { kind: Self::KIND.to_owned(), version, o3de, materials })
    }
}

impl Native for Configuration {
    fn to_ron(&self, _: &Path) -> Result<String, ron::Error> {
        let Self {
            library,
            stress_solver_iterations,
            rules,
            severity_bands,
            weapons,
            origin: o3de,
        } = self.clone();
        let (kind, version) = (Self::KIND.to_owned(), version_if(weapons.is_some()));
        write(&ConfigurationFile {
            o3de,
            kind,
            version,
            library,
            stress_solver_iterations,
            rules,
            severity_bands,
            weapons,
        })
    }
}

impl Native for Scenario {
    fn to_ron(&self, path: &Path) -> Result<String, ron::Error> {
        let Self {
            description,
            duration,
            seed,
            self_weight,
            debris,
            mut family,
            forces,
            expectations,
        } = self.clone();
        for linked in family.asset.link_mut().into_iter().flat_map(|link| link.paths_mut()) {
            store_for(linked, path);
        }
        let version = version_with_link(family.asset.link(), is_past_version_1(self));
        let is_plain = matches!(&family.asset, AssetSource::Mesh(mesh) if mesh.import.is_plain);
        write(&ScenarioFile {
            plain_mesh: is_plain && version > 1,
            kind: Self::KIND.to_owned(),
            version,
            description,
            duration,
            seed,
            self_weight,
            debris,
            family,
            forces,
            expectations,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MeshAssetFile {
    kind: String,
    version: u32,
    #[serde(default)]
    seed: u64,
    mesh: MeshAsset,
}

impl Native for AssetFile {
    fn to_ron(&self, path: &Path) -> Result<String, ron::Error> {
        let Self { mut mesh, seed } = self.clone();
        for linked in mesh.file.paths_mut() {
            store_for(linked, path);
        }
        write(&MeshAssetFile {
            kind: Self::KIND.to_owned(),
            version: version_with_link(Some(&mesh.file), !mesh.import.is_plain),
            seed,
            mesh,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SettingsFile {
    kind: String,
    version: u32,
    rules: RuleSet,
    #[serde(default)]
    severity_bands: SeverityBands,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    weapons: Option<Vec<Weapon>>,
}

pub(crate) fn settings_text(configuration: &Configuration) -> Result<String, ron::Error> {
    let Configuration { rules, severity_bands, weapons, .. } = configuration.clone();
    let (kind, version) = ("settings".to_owned(), version_if(weapons.is_some()));
    write(&SettingsFile { kind, version, rules, severity_bands, weapons })
}

pub(crate) fn read_settings(
    path: &Path,
    text: &str,
    configuration: &mut Configuration,
) -> Result<(), FileError> {
    kind_of(path, text)?;
    SettingsFile {
        rules: configuration.rules,
        severity_bands: configuration.severity_bands,
        weapons: configuration.weapons,
        ..
    } = read(path, text)?;
    Ok(())
}

pub(crate) fn newer_version(text: &str) -> Option<u32> {
    options().from_str::<Header>(text).ok()?.version.filter(|&version| version > VERSION)
}

/// The kind that `text` says it is, even if it cannot be parsed.
pub(crate) fn claimed_kind(text: &str) -> Option<&'static str> {
    let claim = text
        .split("kind")
        .skip(1)
        .find_map(|it| it.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"'))?;
    let kinds = [Library::KIND, Configuration::KIND, Scenario::KIND, AssetFile::KIND];
    kinds.into_iter().find(|&kind| claim.split('"').next() == Some(kind))
}

const KINDS: &str = "\"library\", \"configuration\", \"scenario\" or \"asset\"";

/// The kind that `text` says it is, if its version is one that is read.
fn kind_of(path: &Path, text: &str) -> Result<String, FileError> {
    let at = |key, cause: String| {
        FileError::new(path, cause).on_line(line_of(text, &[Step::Key(key)]).unwrap_or(1))
    };
    let Header { kind, version, .. } = read(path, text)?;
    let kind =
        kind.ok_or_else(|| at("kind", format!("The file has no `kind`; it must be {KINDS}")))?;
    match version {
        Some(known) if (1..=VERSION).contains(&known) => {}
        Some(0) | None => {
            return Err(at("version", format!("The file needs `version: {VERSION}`")));
        }
        Some(newer) => {
            let cause = format!(
                "The file has format version {newer}, and this Blastlab reads up to {VERSION}; \
                 use a newer Blastlab"
            );
            return Err(at("version", cause));
        }
    }

    Ok(kind)
}

/// Reads whichever kind of file `text` says that it is.
pub(crate) fn parse(path: &Path, text: &str) -> Result<Content, FileError> {
    Ok(match kind_of(path, text)?.as_str() {
        Library::KIND => {
            let LibraryFile { mut materials, o3de: origin, .. } = read(path, text)?;
            materials
                .iter_mut()
                .filter_map(Material::image_mut)
                .for_each(|it| resolve_from(it, path));
            Content::from(Library { materials, origin })
        }
        Configuration::KIND => {
            let ConfigurationFile {
                library,
                stress_solver_iterations,
                rules,
                severity_bands,
                weapons,
                o3de: origin,
                ..
            } = read(path, text)?;
            Content::from(Configuration {
                origin,
                library,
                stress_solver_iterations,
                rules,
                severity_bands,
                weapons,
            })
        }
        Scenario::KIND => {
            let ScenarioFile {
                description,
                duration,
                seed,
                self_weight,
                debris,
                mut family,
                forces,
                expectations,
                version,
                plain_mesh,
                ..
            } = read(path, text)?;
            if let AssetSource::Mesh(mesh) = &mut family.asset {
                mesh.import.is_plain = plain_mesh || version == 1;
            }
            for linked in family.asset.link_mut().into_iter().flat_map(|link| link.paths_mut()) {
                resolve_from(linked, path);
            }
            Content::from(Scenario {
                description,
                duration,
                seed,
                self_weight,
                debris,
                family,
                forces,
                expectations,
            })
        }
        AssetFile::KIND => {
            let MeshAssetFile { seed, mut mesh, version, .. } = read(path, text)?;
            mesh.import.is_plain = version == 1;
            for linked in mesh.file.paths_mut() {
                resolve_from(linked, path);
            }
            Content::from(AssetFile { mesh, seed })
        }
        other => {
            let cause = format!("The kind is {other:?}; it must be {KINDS}");
            return Err(FileError::new(path, cause).on_line(line_of(text, &[Step::Key("kind")])));
        }
    })
}

fn options() -> Options {
    Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME | Extensions::UNWRAP_VARIANT_NEWTYPES)
}

fn write(file: &impl Serialize) -> Result<String, ron::Error> {
    Ok(options().to_string_pretty(file, PrettyConfig::new().new_line("\n"))? + "\n")
}

fn read<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, FileError> {
    options().from_str(text).map_err(|error| {
        let line = error.span.end.line;
        FileError::new(path, explain(&error, text.lines().nth(line.saturating_sub(1))))
            .on_line(line)
    })
}

fn explain(error: &SpannedError, line: Option<&str>) -> String {
    use ron::Error::{NoSuchEnumVariant, NoSuchStructField};
    match &error.code {
        NoSuchStructField { expected, found, .. } | NoSuchEnumVariant { expected, found, .. } => {
            format!("`{found}` is not known here; {}", correction(found, expected))
        }
        ron::Error::ExceededRecursionLimit => "Its brackets are nested too deep".to_owned(),
        ron::Error::MissingStructField { field, .. } => format!("`{field}` is missing"),
        ron::Error::SuggestRawIdentifier(found)
            if found.starts_with(|it: char| it.is_ascii_digit()) =>
        {
            format!(
                "`{found}` stands where a name should; numbers take a decimal point and no commas"
            )
        }
        other => match line
            .map(str::trim)
            .filter(|line| (1..80).contains(&line.len()) && !line.contains(char::is_control))
        {
            Some(line) => format!("{other} in `{line}`"),
            None => other.to_string(),
        },
    }
}
