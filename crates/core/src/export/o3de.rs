//! Puts an asset, its meshes and its material where an O3DE project looks for them.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use blastlab_geometry::Progress;
use serde_json::{Value, json};

use super::{FileState, Package, blast, receipt::Receipt, scene::CaseScene};
use crate::{
    diagnostic::FileError,
    disk::{MATERIAL_EXTENSION, O3DE_CONFIGURATION_FILE, OutputOwner, ProjectFolder},
    document::{AssetSource, Configuration, Link, MaterialRef, Part},
    formats::{guid_of, has_single_materials, new_single_bytes},
    material::{Library, Material, MaterialId, Property, Reference, RuleSet},
    project::{
        Opened, Project, Savable, fingerprint, open_as,
        variants::{FitPlan, HandSet},
    },
    sim::SetupError,
    study::Case,
};

/// Where exports go, relative to the project's root.
const EXPORT_FOLDER: &str = "Assets/Destruction";

/// The engine's project that is exported into.
pub(super) struct O3deProject {
    folder: ProjectFolder,
    configuration: Configuration,
    /// From 22.10 on, all of the project's single materials. `None` if an older one has no library.
    library: Option<Opened<Library>>,
}

/// The one material and the one density that an entity can have.
struct EntityMaterial {
    material: Material,
    /// In kg/m³.
    density: f64,
    /// Tells of the fit, if one was needed.
    notes: Vec<String>,
}

impl O3deProject {
    pub fn open(root: &Path) -> Result<Self, FileError> {
        let file = root.join(O3DE_CONFIGURATION_FILE);
        if !file.is_file() {
            let cause = format!(
                "There is no {O3DE_CONFIGURATION_FILE} here, which tells the engine's version; \
                 give the folder of a project that has been opened with the Blast gem"
            );
            return Err(FileError::new(root, cause));
        }
        let folder = ProjectFolder::at(root);
        let project = Project::configured_by(&folder, open_as(&file)?);
        let configuration = project.configuration.content.clone();
        let has_library = has_single_materials(&configuration) || !configuration.library.is_empty();
        let library = if has_library { Some(project.library()?.clone()) } else { None };
        Ok(Self { folder, configuration, library })
    }

    fn export_path(&self, stem: &str, extension: &str) -> PathBuf {
        self.folder.resolve(&format!("{EXPORT_FOLDER}/{stem}.{extension}"))
    }

    pub fn package(
        &self,
        built: &CaseScene<'_>,
        owner: OutputOwner,
        progress: &Progress,
    ) -> Result<Package, FileError> {
        // Windows allows no file named `con` or `aux`, and the artist's mesh may have the bare name.
        let stem = built.scene.root_name();
        let path = self.export_path(&stem, "blast");
        let EntityMaterial { material, density, notes } = self
            .entity_material(built, progress)
            .map_err(|error| FileError::new(&path, error.to_string()))?;

        // The user does not choose the path, so scenarios of two projects can come to the same one.
        let owner = owner.narrowed(&source_name(built.case));
        let mut package = Package::new(built.scene.asset, owner);
        package.folder = Some(self.folder.resolve(EXPORT_FOLDER));
        let mut receipt = Receipt::in_file(&path.with_extension("fbx"), owner);

        let known = self.library.as_ref().and_then(|library| library.content.by_id(material.id));
        let material_name = match known {
            Some(known) if known.behaves_like(&material) => known.name.clone(),
            _ => {
                let id = MaterialId::from_name(&stem);
                let blank = Material { id, name: stem.clone(), ..Material::unnamed() };
                self.add_material(blank.with_values_of(&material), &mut package, &mut receipt)?
            }
        };
        blast::add_to(&mut package, built, &path, &mut receipt, |package, receipt, nodes| {
            let manifest = format!("{:#}\n", manifest(&stem, nodes)).into_bytes();
            package.add_listed(&self.export_path(&stem, "fbx.assetinfo"), manifest, receipt);
        })?;
        package.notes.extend(notes);
        package.note(format!(
            "Give the entity the Blast material {material_name}, and a physics material with a \
             density of {density:.0} kg/m³"
        ));
        Ok(package)
    }

    /// The material that most of the mass is made of, fitted to the whole asset under the project's
    /// rules, and the asset's mean density.
    fn entity_material(
        &self,
        built: &CaseScene<'_>,
        progress: &Progress,
    ) -> Result<EntityMaterial, SetupError> {
        let CaseScene { case, scene, .. } = built;
        let parts = case.scenario.family().parts_by_id();
        // Keyed by the material's index in the library.
        let mut masses: BTreeMap<usize, f64> = BTreeMap::new();
        for chunk in scene.asset.support_chunks() {
            if let Some(index) = parts[chunk.part.index()].material.position_in(&case.library) {
                *masses.entry(index).or_default() += scene.mass_of(chunk);
            }
        }
        let heaviest = masses.iter().max_by(|(_, one), (_, other)| one.total_cmp(other));
        let material = case.library.materials[heaviest.map_or(0, |(&index, _)| index)].clone();
        let density = masses.values().sum::<f64>() / scene.asset.volume();

        // The case as the engine would have it.
        let mut entity = Case::clone(case);
        entity.configuration.rules = RuleSet::O3de;
        entity.configuration.stress_solver_iterations = self.configuration.stress_solver_iterations;
        let made_uniform = |part: Part| Part {
            material: MaterialRef::to(&material),
            density: density.round(),
            ..part
        };
        entity.scenario.family_mut().parts = parts.into_iter().map(made_uniform).collect();
        if entity.setup()? == *built.setup {
            return Ok(EntityMaterial { material, density, notes: Vec::new() });
        }

        // The reference has the values that were set by hand, so the fit carries them over.
        let reference = Reference::Itself { fracture: None, rules: case.rules() };
        let plan =
            FitPlan::with_reference(entity, reference, Some(Case::clone(case)), &self.folder);
        let fitted = plan.with_hand_set(HandSet::Replace).run(progress)?.fitted;
        let mut notes =
            vec![format!("{} is fitted to the asset under the engine's rules", material.name)];
        notes
            .extend(fitted.shortfalls.iter().map(|shortfall| shortfall.finding.cause().to_owned()));
        let material = fitted.materials.into_iter().next().map_or(material, |change| change.new);
        Ok(EntityMaterial { material, density, notes })
    }

    /// Adds the file that gives the project `material`. Returns the name that the engine shows for it.
    fn add_material(
        &self,
        material: Material,
        package: &mut Package,
        receipt: &mut Receipt,
    ) -> Result<String, FileError> {
        let name = material.name.clone();
        let own_file = self.export_path(&material.name, MATERIAL_EXTENSION);
        match &self.library {
            Some(_) if has_single_materials(&self.configuration) => {
                package.add_listed(&own_file, new_single_bytes(&material, &own_file), receipt);
            }
            Some(library) => return add_to_library(library, material, package, receipt),
            None => {
                for (path, bytes) in Library::new(vec![material]).encode(&own_file)?.files {
                    package.add_listed(&path, bytes, receipt);
                }
                package.note(format!(
                    "The project has no material library; choose {} in its Blast Configuration",
                    self.folder.store(&own_file)
                ));
            }
        }
        Ok(name)
    }
}

/// Adds `material` to the project's library, or updates the entry that has its id. Returns the
/// entry's name, which differs if the user has renamed it or has a namesake.
fn add_to_library(
    opened: &Opened<Library>,
    material: Material,
    package: &mut Package,
    receipt: &mut Receipt,
) -> Result<String, FileError> {
    if fingerprint(&opened.path) != opened.fingerprint {
        return Err(FileError::new(
            &opened.path,
            "The library has just been changed; export again",
        ));
    }
    // The user may edit the library's other materials, so the receipt lists only this one's values.
    receipt.enter(&stored_values(&material));

    let mut library = opened.content.clone();
    let (name, fate) = match library.materials.iter_mut().find(|entry| entry.id == material.id) {
        Some(entry) => {
            let fate = if receipt.lists(&stored_values(entry)) {
                FileState::Renewed
            } else {
                FileState::Foreign
            };
            *entry = entry.with_values_of(&material);
            (entry.name.clone(), fate)
        }
        None => {
            let name = match library.by_name(&material.name) {
                Some(_) => library.unused_name(&material.name),
                None => material.name.clone(),
            };
            library.materials.push(Material { name: name.clone(), ..material });
            (name, FileState::Extended)
        }
    };
    let encoded = library.encode(&opened.path)?;
    package.notes.extend(encoded.losses);
    for (path, bytes) in encoded.files {
        package.add(&path, bytes, |_| fate);
    }
    Ok(name)
}

/// A material's values as the engine's file has them, with seven decimals.
fn stored_values(material: &Material) -> Vec<u8> {
    let values = Property::ALL.iter().map(|&property| format!("{:.7} ", material.get(property)));
    String::from_iter(values).into_bytes()
}

/// The name of the shape or of the mesh's file, which stays the same through edits and moves.
fn source_name(case: &Case) -> String {
    match &case.scenario.family().asset {
        AssetSource::BuiltIn(recipe) => recipe.shape.label().to_owned(),
        source => {
            let file = source.mesh_asset().map(|mesh| &mesh.file).or(source.link());
            file.map(Link::name).unwrap_or_default()
        }
    }
}

/// The `.assetinfo` that has the engine make a model of each node of the FBX called `stem`.
fn manifest(stem: &str, nodes: &[String]) -> Value {
    let mesh_group = |node: &String| {
        let name = blast::model_name(stem, node);
        json!({
            "$type": "{07B356B7-3635-40B5-878A-FAC4EFD5AD86} MeshGroup",
            "id": guid_of(&name).braced().to_string().to_uppercase(),
            "name": name,
            "nodeSelectionList": {
                "selectedNodes": [format!("RootNode.{node}")],
                "unselectedNodes": ["RootNode"],
            },
            "rules": { "rules": [{ "$type": "MaterialRule" }] },
        })
    };
    json!({ "values": Vec::from_iter(nodes.iter().map(mesh_group)) })
}
