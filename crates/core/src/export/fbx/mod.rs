//! A binary FBX in metres with Z up, with a mesh for each chunk.

mod geometry;
mod images;
mod materials;
mod writer;

use fbxcel::writer::v7400::binary::Result as Written;
use glam::DVec3;
use rayon::prelude::*;

pub(super) use self::images::Images;
use blastlab_geometry::ChunkId;

use self::{
    geometry::Geometry,
    writer::{
        CREATION_TIME, Class, FILE_ID, Nodes,
        Value::{Bytes, Id, Int, Real, Text},
    },
};
use super::Scene;

/// How the name of an export's creator begins.
pub(super) const CREATOR: &str = "Blastlab export";

pub(super) struct Model {
    pub name: String,
    pub chunk: ChunkId,
    /// The point of the asset that its vertices are measured from.
    pub pivot: DVec3,
    /// Where that point is in the file.
    pub translation: DVec3,
}

/// Where the images of an FBX are.
#[derive(Clone, Copy)]
pub(super) enum ImagePlace {
    Embedded,
    /// The FBX only names them, and the caller writes them into its folder.
    Beside,
}

/// The support chunks, each with its pivot at its centre of mass.
pub(super) fn of_loose_chunks(scene: &Scene<'_>, creator: &str) -> Result<Vec<u8>, String> {
    let model = |chunk| {
        let pivot = scene.asset.chunk(chunk).centroid();
        Model { name: scene.chunk_name(chunk), chunk, pivot, translation: scene.base + pivot }
    };
    let models = Vec::from_iter(scene.asset.support_ids().map(model));
    let images = Images::of(&scene.paints, &scene.root_name())?;
    encode(scene, &models, &images, ImagePlace::Embedded, creator)
}

pub(super) fn encode(
    scene: &Scene<'_>,
    models: &[Model],
    images: &Images<'_>,
    image_place: ImagePlace,
    creator: &str,
) -> Result<Vec<u8>, String> {
    let geometries: Vec<Geometry> =
        models.par_iter().map(|it| Geometry::of(scene, it.chunk, it.pivot)).collect();
    let file = Nodes::file(|nodes| {
        write_header(nodes, creator)?;
        nodes.node("Definitions", &[], |nodes| {
            let counts = [
                ("Material", scene.paints.len()),
                ("Texture", images.bindings.len()),
                ("Video", images.files.len()),
                ("Model", models.len()),
                ("Geometry", models.len()),
            ];
            nodes.fields([
                ("Version", Int(100)),
                ("Count", Int(counts.iter().map(|it| it.1 as i32).sum())),
            ])?;
            counts.into_iter().try_for_each(|(kind, count)| {
                nodes.node("ObjectType", &[Text(kind)], |it| it.leaf("Count", &[Int(count as i32)]))
            })
        })?;
        nodes.node("Objects", &[], |nodes| {
            materials::write(nodes, &scene.paints, images, image_place)?;
            write_models(nodes, models, &geometries)
        })?;
        nodes.node("Connections", &[], |nodes| {
            materials::connect(nodes, &scene.paints, images)?;
            let mut connect =
                |child: i64, parent: i64| nodes.leaf("C", &[Text("OO"), Id(child), Id(parent)]);
            for (index, geometry) in geometries.iter().enumerate() {
                let model = Class::Model.id(index);
                connect(model, SCENE)?;
                connect(Class::Geometry.id(index), model)?;
                geometry
                    .paints
                    .iter()
                    .try_for_each(|&paint| connect(Class::Material.id(paint), model))?;
            }
            Ok(())
        })
    });
    file.map_err(|error| error.to_string())
}

const SCENE: i64 = 0;

fn write_header(nodes: &mut Nodes<'_>, creator: &str) -> Written<()> {
    /// 0 to 2 are X to Z.
    const AXES: [(&str, i32); 6] = [
        ("UpAxis", 2),
        ("UpAxisSign", 1),
        ("FrontAxis", 1),
        ("FrontAxisSign", -1),
        ("CoordAxis", 0),
        ("CoordAxisSign", 1),
    ];
    const CENTIMETRES_PER_UNIT: f64 = 100.0;
    nodes.node("FBXHeaderExtension", &[], |nodes| {
        nodes.fields([
            ("FBXHeaderVersion", Int(1003)),
            ("FBXVersion", Int(7400)),
            ("Creator", Text(creator)),
        ])
    })?;
    nodes.fields([("FileId", Bytes(&FILE_ID)), ("CreationTime", Text(CREATION_TIME))])?;
    nodes.node("GlobalSettings", &[], |nodes| {
        nodes.leaf("Version", &[Int(1000)])?;
        nodes.node("Properties70", &[], |nodes| {
            for (name, value) in AXES {
                nodes.property([name, "int", "Integer", ""], [Int(value)])?;
            }
            ["UnitScaleFactor", "OriginalUnitScaleFactor"].into_iter().try_for_each(|name| {
                nodes.property([name, "double", "Number", ""], [Real(CENTIMETRES_PER_UNIT)])
            })
        })
    })
}

fn write_models(nodes: &mut Nodes<'_>, models: &[Model], geometries: &[Geometry]) -> Written<()> {
    for (index, (model, geometry)) in models.iter().zip(geometries).enumerate() {
        Class::Geometry.write(nodes, (index, &model.name), |nodes| geometry.write(nodes))?;
        Class::Model.write(nodes, (index, &model.name), |nodes| {
            nodes.leaf("Version", &[Int(232)])?;
            nodes.node("Properties70", &[], |nodes| {
                // Without this, Autodesk's SDK leaves the node empty and drops its mesh.
                nodes.property(["DefaultAttributeIndex", "int", "Integer", ""], [Int(0)])?;
                // A parent's scale and rotation apply as they do in game engines.
                nodes.property(["InheritType", "enum", "", ""], [Int(1)])?;
                let head = ["Lcl Translation", "Lcl Translation", "", "A"];
                nodes.property(head, model.translation.to_array().map(Real))
            })
        })?;
    }
    Ok(())
}
