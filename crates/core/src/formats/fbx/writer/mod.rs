//! Writes a binary FBX in metres with Z up, with a mesh for each chunk.

mod geometry;
mod images;
mod materials;
mod nodes;

use blastlab_runtime::ChunkId;
use glam::DVec3;
use rayon::prelude::*;

pub(crate) use self::images::FbxImages;
pub(crate) use self::materials::ImageStorage;

use self::{
    geometry::FbxGeometry,
    nodes::{
        CREATION_TIME, FILE_ID,
        FbxValue::{Bytes, Int, Real, Text},
        NodeWriter, ObjectClass, WriteResult,
    },
};
use crate::{
    disk::BLANK_SEAL,
    formats::{EncodeError, scene::ExportScene},
};

/// How the name of an export's creator begins.
const CREATOR: &str = "Blastlab export";

/// The id of the implicit node at the top of the scene.
const ROOT_ID: i64 = 0;

/// A node with one chunk's mesh.
pub(crate) struct FbxModel {
    pub name: String,
    pub chunk: ChunkId,
    /// The point of the asset that the mesh's vertices are measured from.
    pub pivot: DVec3,
    /// Where the pivot is in the file.
    pub translation: DVec3,
}

/// An FBX of the support chunks with their images. Each chunk's pivot is its centre of mass.
pub(crate) fn encode_loose_chunks(scene: &ExportScene<'_>) -> Result<Vec<u8>, EncodeError> {
    let model_of = |chunk| {
        let pivot = scene.asset.chunk(chunk).centroid();
        FbxModel { name: scene.chunk_name(chunk), chunk, pivot, translation: scene.base + pivot }
    };
    let models = Vec::from_iter(scene.asset.support_ids().map(model_of));
    let images = FbxImages::new(&scene.materials, &scene.root_name())?;
    encode(scene, &models, &images, ImageStorage::Embedded, BLANK_SEAL)
}

/// `images` must be those of the scene's materials. `receipt` must begin with a blank seal.
pub(crate) fn encode(
    scene: &ExportScene<'_>,
    models: &[FbxModel],
    images: &FbxImages<'_>,
    storage: ImageStorage,
    receipt: &str,
) -> Result<Vec<u8>, EncodeError> {
    let geometries: Vec<FbxGeometry> =
        models.par_iter().map(|model| FbxGeometry::of(scene, model.chunk, model.pivot)).collect();
    let counts = [
        (ObjectClass::Material, scene.materials.len()),
        (ObjectClass::Texture, images.bindings.len()),
        (ObjectClass::Video, images.files.len()),
        (ObjectClass::Model, models.len()),
        (ObjectClass::Geometry, models.len()),
    ];
    let file = NodeWriter::file(|nodes| {
        write_header(nodes, &format!("{CREATOR}, {receipt}"))?;
        nodes.node("GlobalSettings", &[], write_settings)?;
        nodes.node("Definitions", &[], |nodes| write_definitions(nodes, &counts))?;
        nodes.node("Objects", &[], |nodes| {
            materials::write(nodes, &scene.materials, images, storage)?;
            write_models(nodes, models, &geometries)
        })?;
        nodes.node("Connections", &[], |nodes| {
            materials::connect(nodes, &scene.materials, images)?;
            connect_models(nodes, &geometries)
        })
    })?;
    Ok(file)
}

fn write_header(nodes: &mut NodeWriter<'_>, creator: &str) -> WriteResult {
    nodes.node("FBXHeaderExtension", &[], |nodes| {
        nodes.field("FBXHeaderVersion", Int(1003))?;
        nodes.field("FBXVersion", Int(7400))?;
        nodes.field("Creator", Text(creator))
    })?;
    nodes.field("FileId", Bytes(&FILE_ID))?;
    nodes.field("CreationTime", Text(CREATION_TIME))
}

fn write_settings(nodes: &mut NodeWriter<'_>) -> WriteResult {
    /// The axes 0 to 2 are X to Z.
    const AXES: [(&str, i32); 6] = [
        ("UpAxis", 2),
        ("UpAxisSign", 1),
        ("FrontAxis", 1),
        ("FrontAxisSign", -1),
        ("CoordAxis", 0),
        ("CoordAxisSign", 1),
    ];
    const CENTIMETRES_PER_UNIT: f64 = 100.0;
    nodes.field("Version", Int(1000))?;
    nodes.node("Properties70", &[], |nodes| {
        for (name, value) in AXES {
            nodes.property(name, nodes::INTEGER, [Int(value)])?;
        }
        nodes.property("UnitScaleFactor", nodes::DOUBLE, [Real(CENTIMETRES_PER_UNIT)])?;
        nodes.property("OriginalUnitScaleFactor", nodes::DOUBLE, [Real(CENTIMETRES_PER_UNIT)])
    })
}

fn write_definitions(nodes: &mut NodeWriter<'_>, counts: &[(ObjectClass, usize)]) -> WriteResult {
    nodes.field("Version", Int(100))?;
    nodes.field("Count", Int(counts.iter().map(|&(_, count)| count as i32).sum()))?;
    for &(class, count) in counts {
        let write_count = |nodes: &mut NodeWriter<'_>| nodes.field("Count", Int(count as i32));
        nodes.node("ObjectType", &[Text(class.into())], write_count)?;
    }
    Ok(())
}

fn write_models(
    nodes: &mut NodeWriter<'_>,
    models: &[FbxModel],
    geometries: &[FbxGeometry],
) -> WriteResult {
    for (index, (model, geometry)) in models.iter().zip(geometries).enumerate() {
        nodes.object(ObjectClass::Geometry, index, &model.name, |nodes| geometry.write(nodes))?;
        nodes.object(ObjectClass::Model, index, &model.name, |nodes| {
            nodes.field("Version", Int(232))?;
            nodes.node("Properties70", &[], |nodes| {
                // Without this, Autodesk's SDK leaves the node empty and drops its mesh.
                nodes.property("DefaultAttributeIndex", nodes::INTEGER, [Int(0)])?;
                // A parent's scale and rotation apply as they do in game engines.
                nodes.property("InheritType", nodes::ENUM, [Int(1)])?;
                let translation = model.translation.to_array().map(Real);
                nodes.property("Lcl Translation", nodes::TRANSLATION, translation)
            })
        })?;
    }
    Ok(())
}

/// A model's material slots are numbered in the order in which the materials are connected to it.
fn connect_models(nodes: &mut NodeWriter<'_>, geometries: &[FbxGeometry]) -> WriteResult {
    for (index, geometry) in geometries.iter().enumerate() {
        let model = ObjectClass::Model.id(index);
        nodes.connect(model, ROOT_ID)?;
        nodes.connect(ObjectClass::Geometry.id(index), model)?;
        for &material in &geometry.materials {
            nodes.connect(ObjectClass::Material.id(material), model)?;
        }
    }
    Ok(())
}
