//! The JSON of meshes, fractured assets and JBeam vehicles, for `info` and `fracture`.

use blastlab_geometry::{Asset, AuthoredVehicle, Axis, Import, Mesh};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    document::Front,
    report::asset::{chunks_by_depth, mesh_remarks},
};

/// The asset that was cut.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum FractureJson<'a> {
    Asset(AssetJson<'a>),
}

#[derive(Serialize, JsonSchema)]
pub struct AssetJson<'a> {
    #[serde(flatten)]
    chunks: ChunksJson,
    /// The mesh that the asset is cut from. Only an asset file has this key.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "MeshJson<'a>")]
    mesh: Option<MeshJson<'a>>,
    /// The seed of the fracture. Only an asset file has this key.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u64")]
    seed: Option<u64>,
}

impl<'a> AssetJson<'a> {
    /// For an asset whose file holds its chunks.
    pub(super) fn of_chunks(asset: &Asset, warnings: Vec<String>) -> Self {
        Self { chunks: ChunksJson::of(asset, warnings), mesh: None, seed: None }
    }

    /// For an asset file, which cuts `mesh` with `seed`.
    pub fn of_cut_mesh(
        asset: &Asset,
        warnings: Vec<String>,
        mesh: MeshJson<'a>,
        seed: u64,
    ) -> Self {
        Self { chunks: ChunksJson::of(asset, warnings), mesh: Some(mesh), seed: Some(seed) }
    }
}

/// An asset of chunks and bonds.
#[derive(Serialize, JsonSchema)]
pub(super) struct ChunksJson {
    /// The number of support chunks, which are the chunks that bonds join.
    chunks: usize,
    /// The number of bonds, including those to the world.
    bonds: usize,
    /// The number of bonds to the world.
    anchors: usize,
    /// The number of groups of chunks that bonds hold together.
    pieces: usize,
    /// The number of chunks at each depth of the hierarchy, from the root down. It is `null` unless the
    /// asset is an engine's own or has more than one level.
    chunks_by_depth: Option<Vec<usize>>,
    /// The number of pieces that no anchor holds. If there are no anchors, all pieces but the largest count.
    floating: usize,
    /// The asset's volume, in m³.
    volume: f64,
    /// The asset's size along X, Y and Z, in metres. Z is up.
    size: [f64; 3],
    /// Where the asset may not be what its maker expects.
    warnings: Vec<String>,
}

impl ChunksJson {
    pub fn of(asset: &Asset, warnings: Vec<String>) -> Self {
        Self {
            chunks: asset.support_chunks().len(),
            bonds: asset.bonds().len(),
            anchors: asset.anchor_count(),
            pieces: asset.piece_count(),
            chunks_by_depth: chunks_by_depth(asset),
            floating: asset.floating_pieces().len(),
            volume: asset.volume(),
            size: asset.bounds().size().into(),
            warnings,
        }
    }
}

/// A JBeam vehicle's nodes and beams.
#[derive(Serialize, JsonSchema)]
pub struct BeamsJson {
    /// The way that the vehicle faces.
    #[schemars(with = "String", extend("enum" = Front::ALL))]
    front: Front,
    /// The number of nodes.
    nodes: usize,
    /// The number of beams, without the hydros.
    beams: usize,
    /// The number of hydros, which are the beams that steer.
    hydros: usize,
    /// The number of triangles.
    triangles: usize,
    /// The number of wheels. Their nodes, beams and triangles are in none of the other figures.
    wheels: usize,
    /// What the wheels add to the mass of the nodes, in kg.
    wheel_mass: f64,
    /// The size of the box around the nodes along X, Y and Z, in metres. Z is up.
    size: [f64; 3],
    /// What was left out of the vehicle's files, or was odd about them.
    warnings: Vec<String>,
}

impl BeamsJson {
    pub(super) fn of(vehicle: &AuthoredVehicle, warnings: Vec<String>) -> Self {
        Self {
            front: Front::of_jbeam(vehicle),
            nodes: vehicle.own_positions().len(),
            beams: vehicle.own_beam_count(),
            hydros: vehicle.steering_beams,
            triangles: vehicle.own_triangles().count(),
            wheels: vehicle.wheels.len(),
            wheel_mass: vehicle.mass() - vehicle.own_mass(),
            size: vehicle.own_bounds().size().into(),
            warnings,
        }
    }
}

/// A mesh that is not cut yet.
#[derive(Serialize, JsonSchema)]
pub struct MeshJson<'a> {
    /// The mesh's size along X, Y and Z once it is imported, in metres. Z is up.
    size: [f64; 3],
    /// The number of triangles.
    triangles: usize,
    /// The names of all parts.
    parts: Vec<&'a str>,
    /// The names of the parts that do not go into an asset.
    left_out: Vec<&'a str>,
    /// The names of the file's material slots.
    slots: Vec<&'a str>,
    /// The number of pieces, if the file is fractured already. Otherwise `null`.
    fractured_into: Option<usize>,
    /// The number of shells, which are connected sets of triangles.
    shells: usize,
    /// The number of shells that are not closed.
    open_shells: usize,
    /// The length of the file's unit in metres, or `null` if the file has no units.
    metres_per_unit: Option<f64>,
    /// The file's axis that points up.
    #[schemars(extend("enum" = Axis::ALL.map(axis_key)))]
    up: &'static str,
    /// What was odd about the file, and what is left out.
    warnings: Vec<String>,
}

impl<'a> MeshJson<'a> {
    pub fn of(mesh: &'a Mesh, import: &Import) -> Self {
        let left_out = mesh.parts.iter().filter(|part| !import.keeps(part));
        Self {
            size: import.size_of(mesh).into(),
            triangles: mesh.triangles.len(),
            parts: mesh.parts.iter().map(|part| part.name.as_str()).collect(),
            left_out: left_out.map(|part| part.name.as_str()).collect(),
            // The first look is that of the faces without a slot.
            slots: mesh.looks.iter().skip(1).map(|look| look.name.as_str()).collect(),
            fractured_into: mesh.piece_count(),
            shells: mesh.shells,
            open_shells: mesh.open_shells,
            metres_per_unit: mesh.metres_per_unit,
            up: axis_key(import.up_of(mesh)),
            warnings: mesh_remarks(mesh, import),
        }
    }
}

fn axis_key(axis: Axis) -> &'static str {
    match axis {
        Axis::PlusX => "+X",
        Axis::MinusX => "-X",
        Axis::PlusY => "+Y",
        Axis::MinusY => "-Y",
        Axis::PlusZ => "+Z",
        Axis::MinusZ => "-Z",
    }
}
