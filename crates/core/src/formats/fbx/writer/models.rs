//! The nodes of an FBX's scene, which the format calls models.

use blastlab_runtime::ChunkId;
use glam::DVec3;

use super::{
    euler::angles_near,
    geometry::FbxGeometry,
    nodes::{
        self,
        FbxValue::{Int, Real, Text},
        NodeWriter, ObjectClass, WriteResult,
    },
};
use crate::formats::{
    gltf::extras::turn_to_y_up,
    scene::{ExportScene, HIDDEN_SCALE},
};

/// The id of the implicit node at the top of the scene.
const ROOT_ID: i64 = 0;

pub(super) struct Model {
    pub name: String,
    /// A model without a mesh is a bone.
    pub mesh: Option<FbxGeometry>,
    /// The index of another model.
    pub parent: Option<usize>,
    pub translation: DVec3,
    /// Euler angles in degrees.
    pub rotation: DVec3,
    pub scale: f64,
    pub is_hidden: bool,
}

impl Model {
    /// A model at the origin of the scene.
    pub fn new(name: String, mesh: Option<FbxGeometry>) -> Self {
        Self {
            name,
            mesh,
            parent: None,
            translation: DVec3::ZERO,
            rotation: DVec3::ZERO,
            scale: 1.0,
            is_hidden: false,
        }
    }

    /// The same model at a point of the asset, turned as the asset is.
    pub fn at(self, scene: &ExportScene<'_>, point: DVec3) -> Self {
        let angles = angles_near(DVec3::ZERO, turn_to_y_up(scene.place.rotation));
        Self { translation: scene.at_rest(point), rotation: angles.map(f64::to_degrees), ..self }
    }

    /// A bone at the chunk's centre of mass. A chunk that is still inside a larger one is shrunk away.
    pub fn bone_of(scene: &ExportScene<'_>, id: ChunkId) -> Self {
        let chunk = scene.asset.chunk(id);
        Self {
            scale: if chunk.is_support { 1.0 } else { HIDDEN_SCALE.into() },
            ..Self::new(scene.chunk_name(id), None).at(scene, chunk.centroid())
        }
    }

    /// The same with the chunk's mesh.
    pub fn of_chunk(scene: &ExportScene<'_>, id: ChunkId) -> Self {
        let mesh = FbxGeometry::of_chunk(scene, id, scene.asset.chunk(id).centroid());
        Self { mesh: Some(mesh), ..Self::bone_of(scene, id) }
    }

    /// The class of the object that says what the model is.
    pub fn attribute_class(&self) -> ObjectClass {
        if self.mesh.is_some() { ObjectClass::Geometry } else { ObjectClass::BoneAttribute }
    }

    pub fn class(&self) -> ObjectClass {
        if self.mesh.is_some() { ObjectClass::Model } else { ObjectClass::Bone }
    }

    fn write_properties(&self, nodes: &mut NodeWriter<'_>) -> WriteResult {
        // Without this, Autodesk's SDK leaves the node empty and drops its mesh.
        nodes.property("DefaultAttributeIndex", nodes::INTEGER, [Int(0)])?;
        // A parent's scale and rotation apply as they do in game engines.
        nodes.property("InheritType", nodes::ENUM, [Int(1)])?;
        nodes.property(
            "Lcl Translation",
            nodes::TRANSLATION,
            self.translation.to_array().map(Real),
        )?;
        if self.rotation != DVec3::ZERO {
            nodes.property("Lcl Rotation", nodes::ROTATION, self.rotation.to_array().map(Real))?;
        }
        if self.scale != 1.0 {
            nodes.property("Lcl Scaling", nodes::SCALING, [self.scale; 3].map(Real))?;
        }
        if self.is_hidden {
            nodes.property("Visibility", nodes::VISIBILITY, [Real(0.0)])?;
        }
        Ok(())
    }
}

/// The id of the model at `index`.
pub(super) fn id_of(models: &[Model], index: usize) -> i64 {
    models[index].class().id(index)
}

pub(super) fn write(nodes: &mut NodeWriter<'_>, models: &[Model]) -> WriteResult {
    for (index, model) in models.iter().enumerate() {
        nodes.object(model.attribute_class(), index, &model.name, |nodes| match &model.mesh {
            Some(geometry) => geometry.write(nodes),
            None => nodes.field("TypeFlags", Text("Skeleton")),
        })?;
        nodes.object(model.class(), index, &model.name, |nodes| {
            nodes.field("Version", Int(232))?;
            nodes.node("Properties70", &[], |nodes| model.write_properties(nodes))
        })?;
    }
    Ok(())
}

/// A model's material slots are numbered in the order in which the materials are connected to it.
pub(super) fn connect(nodes: &mut NodeWriter<'_>, models: &[Model]) -> WriteResult {
    for (index, model) in models.iter().enumerate() {
        let id = id_of(models, index);
        nodes.connect(id, model.parent.map_or(ROOT_ID, |parent| id_of(models, parent)))?;
        nodes.connect(model.attribute_class().id(index), id)?;
        for &material in model.mesh.iter().flat_map(|geometry| &geometry.materials) {
            nodes.connect(ObjectClass::Material.id(material), id)?;
        }
    }
    Ok(())
}
