//! Puts an asset, its meshes and its material where an O3DE project looks for them.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use blastlab_geometry::Progress;
use serde_json::{Value, json};

use super::{Fate, Package, Receipt, Scene, blast};
use crate::{
    diagnostic::FileError,
    disk::{MATERIAL_EXTENSION, O3DE_CONFIGURATION_FILE, Owner, ProjectFolder, fingerprint},
    document::{AssetSource, Configuration, Link, MaterialRef, Part},
    formats::{guid_of, has_single_materials, single_bytes},
    material::{Library, Material, MaterialId, Property, Reference, RuleSet},
    project::{
        Opened, Project, Savable, open_as,
        variants::{HandSet, Plan},
    },
    sim::SetupError,
    study::Case,
};

const FOLDER: &str = "Assets/Destruction";

/// The engine's project that is exported into.
pub(super) struct Game {
    folder: ProjectFolder,
    configuration: Configuration,
    /// From 22.10 on, all of its single materials. `None` if an older project has no library.
    library: Option<Opened<Library>>,
}

/// What the entity is to be made of.
struct Substance {
    material: Material,
    /// kg/m³
    density: f64,
    notes: Vec<String>,
}

impl Game {
    pub fn open(root: &Path) -> Result<Self, FileError> {
        let (folder, file) = (ProjectFolder::at(root), root.join(O3DE_CONFIGURATION_FILE));
        if !file.is_file() {
            return Err(FileError::new(
                root,
                format!(
                    "There is no {O3DE_CONFIGURATION_FILE} here, which tells the engine's version; give the folder of a project that has been opened with the Blast gem"
                ),
            ));
        }
        let project = Project::configured_by(&folder, open_as(&file)?);
        let configuration = project.configuration.content.clone();
        let has_library = has_single_materials(&configuration) || !configuration.library.is_empty();
        let library = if has_library { Some(project.library()?.clone()) } else { None };
        Ok(Self { folder, configuration, library })
    }

    fn place(&self, name: &str, extension: &str) -> PathBuf {
        self.folder.resolve(&format!("{FOLDER}/{name}.{extension}"))
    }

    pub fn package(
        &self,
        case: &Case,
        scene: &Scene<'_>,
        owner: Owner,
        progress: &Progress,
    ) -> Result<Package, FileError> {
        // Windows allows no file named `con` or `aux`, and the artist's mesh may have the bare name.
        let name = scene.root_name();
        let path = self.place(&name, "blast");
        let Substance { material, density, notes } = self
            .substance(case, scene, progress)
            .map_err(|it| FileError::new(&path, it.to_string()))?;
        // The user does not choose the path, so scenarios of two projects can come to the same one.
        let owner = owner.narrowed(&made_from(case));
        let mut package = Package {
            folder: Some(self.folder.resolve(FOLDER)),
            ..Package::of(scene.asset, owner)
        };
        let mut receipt = Receipt::beside(&path, owner);

        let known = self.library.as_ref().and_then(|it| it.content.by_id(material.id));
        let assigned = match known.filter(|it| it.behaves_like(&material)) {
            Some(known) => known.name.clone(),
            None => {
                let id = MaterialId::from_name(&name);
                let own = Material { id, name: name.clone(), ..Material::unnamed() }
                    .with_values_of(&material);
                self.add_material(own, &mut package, &mut receipt)?;
                name.clone()
            }
        };
        blast::add_to(&mut package, scene, &path, &mut receipt, |package, receipt, nodes| {
            let manifest = format!("{:#}\n", manifest(&name, nodes));
            package.add_listed(&self.place(&name, "fbx.assetinfo"), manifest.into_bytes(), receipt);
        })?;
        package.notes.extend(notes);
        package.notes.push(format!(
            "Give the entity the Blast material {assigned}, and a physics material with a density of {density:.0} kg/m³"
        ));
        Ok(package)
    }

    /// The material that most of the mass is made of, fitted to the whole asset under the project's rules.
    fn substance(
        &self,
        case: &Case,
        scene: &Scene<'_>,
        progress: &Progress,
    ) -> Result<Substance, SetupError> {
        let (parts, mut masses) =
            (case.scenario.family.parts_by_id(), BTreeMap::<usize, f64>::new());
        for chunk in scene.asset.support_chunks() {
            let position = parts[chunk.part.index()].material.position_in(&case.library);
            position
                .into_iter()
                .for_each(|it| *masses.entry(it).or_default() += scene.mass_of(chunk));
        }
        let heaviest = masses.iter().max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |it| *it.0);
        let material = case.library.materials[heaviest].clone();
        let density = masses.values().sum::<f64>() / scene.asset.volume();

        let mut entity = case.clone();
        let iterations = self.configuration.stress_solver_iterations;
        (entity.configuration.rules, entity.configuration.stress_solver_iterations) =
            (RuleSet::O3de, iterations);
        let of_one = |part: Part| Part {
            material: MaterialRef::to(&material),
            density: density.round(),
            ..part
        };
        entity.scenario.family.parts = parts.into_iter().map(of_one).collect();
        if entity.setup()? == *scene.setup {
            return Ok(Substance { material, density, notes: Vec::new() });
        }
        let like = Reference::Itself { fracture: None, rules: case.rules() };
        // The reference has the values that were set by hand, so the fit carries them over to the engine.
        let plan = Plan::with_reference(entity, like, Some(case.clone()), &self.folder);
        let fitted = plan.treating(HandSet::Replace).run(progress)?.fitted;
        let mut notes =
            vec![format!("{} is fitted to the asset under the engine's rules", material.name)];
        notes.extend(fitted.shortfalls);
        let material = fitted.materials.into_iter().next().map_or(material, |it| it.new);
        Ok(Substance { material, density, notes })
    }

    fn add_material(
        &self,
        material: Material,
        package: &mut Package,
        receipt: &mut Receipt,
    ) -> Result<(), FileError> {
        let own_file = self.place(&material.name, MATERIAL_EXTENSION);
        let Some(opened) = &self.library else {
            let encoded = Library::new(vec![material]).encode(&own_file)?;
            encoded
                .files
                .into_iter()
                .for_each(|(path, bytes)| package.add_listed(&path, bytes, receipt));
            package.notes.push(format!(
                "The project has no material library; choose {} in its Blast Configuration",
                self.folder.store(&own_file)
            ));
            return Ok(());
        };
        if has_single_materials(&self.configuration) {
            package.add_listed(&own_file, single_bytes(&material, &own_file), receipt);
            return Ok(());
        }

        if fingerprint(&opened.path) != opened.fingerprint {
            return Err(FileError::new(
                &opened.path,
                "The library has just been changed; export again",
            ));
        }
        // As the engine's file has them, with seven decimals.
        let values = |it: &Material| {
            Property::ALL
                .iter()
                .flat_map(|&property| format!("{:.7} ", it.get(property)).into_bytes())
                .collect::<Vec<u8>>()
        };
        let mut library = opened.content.clone();
        receipt.enter(&values(&material));
        let fate = match library.materials.iter_mut().find(|it| it.id == material.id) {
            Some(present) => {
                let fate =
                    if receipt.lists(&values(present)) { Fate::Renewed } else { Fate::Foreign };
                *present = present.with_values_of(&material);
                fate
            }
            None => {
                let name = match library.by_name(&material.name) {
                    Some(_) => library.unused_name(&material.name),
                    None => material.name.clone(),
                };
                library.materials.push(Material { name, ..material });
                Fate::Extended
            }
        };
        let encoded = library.encode(&opened.path)?;
        package.notes.extend(encoded.losses);
        encoded.files.into_iter().for_each(|(path, bytes)| package.add(&path, bytes, |_| fate));
        Ok(())
    }
}

/// The name of the shape or of the mesh's file, which stays the same through edits and moves.
fn made_from(case: &Case) -> String {
    match &case.scenario.family.asset {
        AssetSource::BuiltIn(recipe) => recipe.shape.label().to_owned(),
        source => {
            let file = source.mesh_asset().map(|mesh| &mesh.file).or(source.link());
            file.map(Link::name).unwrap_or_default()
        }
    }
}

/// Has the engine make a model of each node of the FBX called `stem`.
fn manifest(stem: &str, nodes: &[String]) -> Value {
    let group = |node: &String| {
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
    json!({ "values": Vec::from_iter(nodes.iter().map(group)) })
}
