//! Reads a GLB that Blastlab has exported, as the fractured asset that it was made from.

use std::fmt::Display;

use blastlab_geometry::{Asset, BuiltIn, ChunkFaces, Face, Shading, Solid};
use blastlab_runtime::{Bond, ChunkId, PartId};
use glam::DVec3;
use gltf::{Document, Mesh, Node, Primitive, Semantic};
use serde::Deserialize;
use serde_json::Value;

use super::{
    accessors::Accessors,
    attributes::VertexAttributes,
    document::{Container, shape_document},
    materials::{self, element_at},
};
use crate::{
    diagnostic::FileError,
    disk::Sources,
    document::LinkedContent,
    formats::{
        gltf::extras::{
            AssetExtras, BondExtras, ChunkExtras, MaterialExtras, VERSION, WORLD, to_z_up,
        },
        mesh::MeshBuilder,
        scene::MadeFor,
    },
};

/// The furthest that a point may be from the asset's base, in metres.
const FURTHEST: f64 = 1e5;
/// The most corners in all chunks and hulls together.
const MOST_CORNERS: usize = 30_000_000;
const MOST_HULL_FACES: usize = 255;

pub(in crate::formats) fn read_fractured(
    bytes: &[u8],
    builder: &mut MeshBuilder<'_>,
    sources: &mut Sources,
) -> Result<LinkedContent, FileError> {
    let Container { json, binary_chunk } = Container::parse(bytes, builder)?;
    let extras = &json["nodes"][0]["extras"];
    if let Some(version) = extras["version"].as_u64()
        && version > VERSION.into()
    {
        let cause = format!("The export has the newer format version {version}; update Blastlab");
        return Err(builder.error(cause));
    }
    let document = shape_document(&json, builder)?;
    let mut accessors = Accessors::new(builder.path, &document, binary_chunk, sources);
    materials::add_slots(&json, &mut accessors, builder);

    let extras = AssetExtras::deserialize(extras).map_err(|error| damaged(builder, error))?;
    let base = extras.base.unwrap_or_default();
    let mut reader =
        ChunkReader { json: &json, document: &document, accessors, builder, base, corners_read: 0 };
    let chunks = reader.support_chunks(extras.parts.len())?;

    let mut bonds = Vec::new();
    for (index, bond) in extras.bonds.iter().enumerate() {
        let bond = bond_of(bond, base, chunks.len());
        bonds.push(bond.ok_or_else(|| damaged(builder, format!("bond {index} is unsound")))?);
    }
    let mut asset = Asset::assemble(&chunks, bonds);
    asset.looks = builder.looks();
    asset.place_in_source = to_z_up(base);
    Ok(LinkedContent::Fractured(asset, extras.parts))
}

fn damaged(builder: &MeshBuilder<'_>, cause: impl Display) -> FileError {
    builder.error(format!("The exported asset is damaged: {cause}"))
}

/// A point of the JSON, measured from the asset's base. It is rounded to single precision, as the
/// vertices are. Files of version 1 need that to give the very numbers that they were written from.
fn from_base(point: DVec3, base: DVec3) -> DVec3 {
    (point - base).as_vec3().as_dvec3()
}

/// Returns `None` if the bond names a chunk that is not there, or has an unusable number.
fn bond_of(bond: &BondExtras, base: DVec3, chunk_count: usize) -> Option<Bond> {
    let id = |number: usize| if number < chunk_count { Some(ChunkId::at(number)) } else { None };
    let chunk = id(bond.chunk as usize)?;
    let other = match bond.other {
        WORLD => None,
        number => Some(id(number.try_into().ok()?)?),
    };
    let centroid = to_z_up(from_base(bond.centroid, base));
    let normal = to_z_up(bond.normal.as_dvec3()).try_normalize()?;
    let area = f64::from(bond.area);
    let is_sound = other != Some(chunk)
        && centroid.length() < FURTHEST
        && (0.0..FURTHEST * FURTHEST).contains(&area);
    is_sound.then_some(Bond { chunk, other, centroid, normal, area })
}

/// A polygon, which the file has as a fan of triangles round a vertex of its own.
struct Fan {
    face: Face,
    /// The vertices of the fan's largest triangle, from which its shading is taken most exactly.
    vertices: [usize; 3],
    /// Where those vertices are.
    corners: [DVec3; 3],
}

struct ChunkReader<'a> {
    json: &'a Value,
    document: &'a Document,
    accessors: Accessors<'a>,
    builder: &'a MeshBuilder<'a>,
    /// See [`AssetExtras::base`].
    base: DVec3,
    corners_read: usize,
}

impl ChunkReader<'_> {
    fn damaged(&self, cause: impl Display) -> FileError {
        damaged(self.builder, cause)
    }

    fn support_chunks(&mut self, part_count: usize) -> Result<Vec<ChunkFaces>, FileError> {
        let mut chunks = Vec::new();
        for node in self.document.nodes().take(1).flat_map(|root| root.children()) {
            let index = node.index();
            let extras = Option::<ChunkExtras>::deserialize(&self.json["nodes"][index]["extras"])
                .map_err(|error| self.damaged(format!("node {index}: {error}")))?;
            // A node without extras is a hull, and a chunk with a parent is only for the animation.
            let Some(extras @ ChunkExtras { parent: None, .. }) = extras else { continue };
            if extras.chunk as usize != chunks.len() || extras.part as usize >= part_count {
                return Err(self.damaged(format!("node {index} has a wrong number")));
            }
            chunks.push(self.chunk(&node, &extras)?);
        }
        if !BuiltIn::CHUNKS.contains(&(chunks.len() as u32)) {
            return Err(self.damaged("it has no chunks, or too many"));
        }
        Ok(chunks)
    }

    fn chunk(&mut self, node: &Node<'_>, extras: &ChunkExtras) -> Result<ChunkFaces, FileError> {
        // The `gltf` crate would round the translation to single precision.
        let translation = &self.json["nodes"][node.index()]["translation"];
        let translation = Option::<DVec3>::deserialize(translation)
            .map_err(|error| self.damaged(format!("node {}: {error}", node.index())))?;
        let pivot = from_base(translation.unwrap_or_default(), self.base);
        let mut chunk = ChunkFaces {
            part: PartId::at(extras.part as usize),
            is_static: extras.is_static,
            is_unbreakable: extras.unbreakable,
            outside: Vec::new(),
            cuts: Vec::new(),
            solids: Vec::new(),
        };

        // Where the node is a physics body, its first child has the visible mesh.
        if let Some(mesh) = node.mesh().or_else(|| node.children().next()?.mesh()) {
            self.add_surface(&mesh, pivot, &mut chunk)?;
        }
        for &collider in &extras.colliders {
            let hull = self.document.meshes().nth(collider as usize);
            let Some(primitive) = hull.and_then(|hull| hull.primitives().next()) else { continue };
            let fans = self.fans_of(&primitive, pivot)?;
            if (4..=MOST_HULL_FACES).contains(&fans.len()) {
                let faces = fans.into_iter().map(|fan| fan.face).collect();
                chunk.solids.push(Solid::from_inexact_faces(faces));
            }
        }
        if chunk.solids.is_empty() || chunk.mass_properties().mass <= 0.0 {
            return Err(self.damaged(format!("chunk {} has no shape or no hull", extras.chunk)));
        }
        Ok(chunk)
    }

    /// Sorts the polygons of `mesh` into the chunk's cuts and its outside, by their materials.
    fn add_surface(
        &mut self,
        mesh: &Mesh<'_>,
        pivot: DVec3,
        chunk: &mut ChunkFaces,
    ) -> Result<(), FileError> {
        for primitive in mesh.primitives() {
            let json = &self.json["meshes"][mesh.index()]["primitives"][primitive.index()];
            let fans = self.fans_of(&primitive, pivot)?;
            let attributes = VertexAttributes::read(self.json, json, &mut self.accessors);
            let extras = &element_at(self.json, "materials", &json["material"])["extras"];
            let made_for = MaterialExtras::deserialize(extras).ok().map(|extras| extras.made_for);

            for Fan { face, vertices, corners } in fans {
                let mut shading = attributes.shading(vertices, corners);
                shading.normals =
                    shading.normals.map(|normal| to_z_up(normal.as_dvec3()).as_vec3());
                let shading = match made_for {
                    Some(MadeFor::Inside) => {
                        chunk.cuts.push(face);
                        continue;
                    }
                    Some(MadeFor::Outside) => Shading { uvs: None, ..shading },
                    Some(MadeFor::Blank) => self.builder.with_material(shading, None),
                    None => self.builder.with_material(shading, attributes.material),
                };
                chunk.outside.push((face, Some(shading)));
            }
        }
        Ok(())
    }

    /// The polygons of a primitive, with Z up and measured from the asset's base.
    fn fans_of(&mut self, primitive: &Primitive<'_>, pivot: DVec3) -> Result<Vec<Fan>, FileError> {
        let (Some(positions), Some(indices)) =
            (primitive.get(&Semantic::Positions), primitive.indices())
        else {
            return Err(self.damaged("a mesh is empty"));
        };
        let corner_count = positions.count().max(indices.count());
        self.corners_read = self.corners_read.saturating_add(corner_count);
        if self.corners_read > MOST_CORNERS {
            let cause = format!("The asset has more than the limit of {MOST_CORNERS} corners");
            return Err(self.builder.error(cause));
        }
        let positions = self.accessors.read::<3>(&positions)?;
        let indices = self.accessors.read::<1>(&indices)?;
        let (triangles, _) = indices.as_flattened().as_chunks::<3>();
        let point = |vertex: f64| {
            let point = to_z_up(DVec3::from(*positions.get(vertex as usize)?) + pivot);
            (point.length() < FURTHEST).then_some(point)
        };

        let mut fans = Vec::new();
        for fan in triangles.chunk_by(|triangle, next| triangle[0] == next[0]) {
            let [hub, second, _] = fan[0];
            let outline = [hub, second].into_iter().chain(fan.iter().map(|&[_, _, last]| last));
            let outline: Option<Vec<DVec3>> = outline.map(point).collect();
            let outline = outline.ok_or_else(|| self.damaged("a vertex is missing or far off"))?;

            let corners_of =
                |triangle: usize| [0, triangle + 1, triangle + 2].map(|at| outline[at]);
            let area_of = |triangle: usize| {
                let [a, b, c] = corners_of(triangle);
                (b - a).cross(c - a).length()
            };
            let by_area = |&one: &usize, &other: &usize| area_of(one).total_cmp(&area_of(other));
            let largest = (0..fan.len()).max_by(by_area).unwrap_or(0);
            let corners = corners_of(largest);
            if let Some(face) = Face::through(outline) {
                fans.push(Fan {
                    face,
                    vertices: fan[largest].map(|vertex| vertex as usize),
                    corners,
                });
            }
        }
        Ok(fans)
    }
}
