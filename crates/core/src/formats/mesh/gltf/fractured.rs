//! Reads a GLB that Blastlab has exported, as the asset that it was made from.

use blastlab_geometry::{Asset, Bond, BuiltIn, ChunkFaces, ChunkId, Face, PartId, Shading, Solid};
use glam::DVec3;
use gltf::{Document, Mesh, Node, Primitive, Semantic};
use serde::Deserialize;
use serde_json::Value;

use super::{
    Accessors, Soup, document,
    extras::{
        AssetExtras, BondExtras, ChunkExtras, MADE_FOR_BLANKS, MADE_FOR_CUTS, MADE_FOR_OUTSIDES,
        VERSION, WORLD, to_z_up,
    },
    looks::{self, Vertices},
};
use crate::{diagnostic::FileError, disk::Sources, document::Target};

/// Metres.
const FURTHEST: f64 = 1e5;
/// Of all chunks and hulls together.
const MOST_CORNERS: usize = 30_000_000;
const MOST_HULL_FACES: usize = 255;

/// The largest triangle of a polygon: each corner, and its vertex.
type Widest = [(DVec3, usize); 3];

struct Reader<'a> {
    json: &'a Value,
    document: &'a Document,
    accessors: Accessors<'a>,
    soup: &'a Soup<'a>,
    /// See [`AssetExtras::base`].
    base: DVec3,
    corners_read: usize,
}

pub(in crate::formats::mesh) fn read(
    bytes: &[u8],
    soup: &mut Soup<'_>,
    sources: &mut Sources,
) -> Result<Target, FileError> {
    let (json, blob) = document::split(bytes, soup)?;
    let extras = &json["nodes"][0]["extras"];
    if let Some(version) = extras["version"].as_u64().filter(|&it| it > VERSION.into()) {
        let cause = format!("The export has the newer format version {version}; update Blastlab");
        return Err(soup.error(cause));
    }
    let document = document::of(&json, soup)?;
    let mut accessors = Accessors::new(soup.path, &document, blob, sources);
    looks::add_slots(&json, &mut accessors, soup);
    let AssetExtras { base, parts, bonds, .. } =
        AssetExtras::deserialize(extras).map_err(|error| damaged(soup, error))?;
    let base = base.unwrap_or_default();
    let mut reader =
        Reader { json: &json, document: &document, accessors, soup, base, corners_read: 0 };

    let mut chunks = Vec::new();
    // Hulls that are nodes of their own have no extras.
    let is_a_chunk = |node: &Node<'_>| !json["nodes"][node.index()]["extras"].is_null();
    for node in document.nodes().take(1).flat_map(|root| root.children()).filter(is_a_chunk) {
        let extras = ChunkExtras::deserialize(&json["nodes"][node.index()]["extras"])
            .map_err(|error| reader.damaged(format!("node {}: {error}", node.index())))?;
        if extras.parent.is_some() {
            continue;
        } else if extras.chunk as usize != chunks.len() || extras.part as usize >= parts.len() {
            return Err(reader.damaged(format!("node {} has a wrong number", node.index())));
        }
        chunks.push(reader.chunk(&node, &extras)?);
    }
    if !BuiltIn::CHUNKS.contains(&(chunks.len() as u32)) {
        return Err(reader.damaged("it has no chunks, or too many"));
    }
    let bond = |(index, it): (usize, &BondExtras)| {
        bond_of(it, base, chunks.len())
            .ok_or_else(|| reader.damaged(format!("bond {index} is unsound")))
    };
    let bonds = bonds.iter().enumerate().map(bond).collect::<Result<_, _>>()?;
    let mut asset = Asset::assemble(&chunks, bonds);
    asset.looks = reader.soup.looks();
    asset.place_in_source = to_z_up(base);
    Ok(Target::Fractured(asset, parts))
}

fn damaged(soup: &Soup<'_>, cause: impl std::fmt::Display) -> FileError {
    soup.error(format!("The exported asset is damaged: {cause}"))
}

/// A point of the JSON, measured from the asset's base. It is rounded to single precision, as the
/// vertices are. Files of version 1 need that to give the very numbers that they were written from.
fn from_base(point: DVec3, base: DVec3) -> DVec3 {
    (point - base).as_vec3().as_dvec3()
}

fn bond_of(bond: &BondExtras, base: DVec3, chunks: usize) -> Option<Bond> {
    let id = |number: usize| (number < chunks).then(|| ChunkId::at(number));
    let chunk = id(bond.chunk as usize)?;
    let other = match bond.other {
        WORLD => None,
        number => Some(id(number.try_into().ok()?).filter(|&it| it != chunk)?),
    };
    Some(Bond {
        chunk,
        other,
        centroid: Some(to_z_up(from_base(bond.centroid, base)))
            .filter(|it| it.length() < FURTHEST)?,
        normal: to_z_up(bond.normal.as_dvec3()).try_normalize()?,
        area: Some(f64::from(bond.area)).filter(|it| (0.0..FURTHEST * FURTHEST).contains(it))?,
    })
}

impl Reader<'_> {
    fn damaged(&self, cause: impl std::fmt::Display) -> FileError {
        damaged(self.soup, cause)
    }

    fn chunk(&mut self, node: &Node<'_>, extras: &ChunkExtras) -> Result<ChunkFaces, FileError> {
        let translation =
            Option::<DVec3>::deserialize(&self.json["nodes"][node.index()]["translation"])
                .map_err(|error| self.damaged(format!("node {}: {error}", node.index())))?;
        let pivot = from_base(translation.unwrap_or_default(), self.base);
        let (part, is_static) = (PartId::at(extras.part as usize), extras.is_static);
        let (outside, cuts, solids) = Default::default();
        let mut chunk = ChunkFaces {
            part,
            is_static,
            is_unbreakable: extras.unbreakable,
            outside,
            cuts,
            solids,
        };

        // Where the node is a body, its first child is what is drawn.
        let drawn = node.mesh().or_else(|| node.children().next()?.mesh());
        for (mesh, primitive) in drawn.iter().flat_map(|it| it.primitives().map(move |p| (it, p))) {
            let own = &self.json["meshes"][mesh.index()]["primitives"][primitive.index()];
            let (faces, vertices) =
                (self.faces(&primitive, pivot)?, Vertices::of(self.json, own, &mut self.accessors));
            let made_for = vertices
                .material
                .and_then(|it| self.json["materials"][it]["extras"]["made_for"].as_str());
            for (face, fan) in faces {
                let shading = vertices.shading(fan.map(|it| it.1), fan.map(|it| it.0));
                let normals = shading.normals.map(|it| to_z_up(it.as_dvec3()).as_vec3());
                let shading = Shading { normals, ..shading };
                match made_for {
                    Some(MADE_FOR_CUTS) => chunk.cuts.push(face),
                    Some(MADE_FOR_OUTSIDES) => {
                        chunk.outside.push((face, Some(Shading { uvs: None, ..shading })))
                    }
                    Some(MADE_FOR_BLANKS) => {
                        chunk.outside.push((face, Some(self.soup.dress(shading, None))))
                    }
                    _ => chunk
                        .outside
                        .push((face, Some(self.soup.dress(shading, vertices.material)))),
                }
            }
        }
        let document = self.document;
        for &collider in &extras.colliders {
            let hull = document.meshes().nth(collider as usize);
            let primitive = hull.as_ref().and_then(|it: &Mesh<'_>| it.primitives().next());
            let faces = primitive.map(|it| self.faces(&it, pivot)).transpose()?.unwrap_or_default();
            let is_sound = (4..=MOST_HULL_FACES).contains(&faces.len());
            chunk.solids.extend(
                is_sound.then(|| Solid::of_rounded(faces.into_iter().map(|it| it.0).collect())),
            );
        }
        if chunk.solids.is_empty() || chunk.mass_properties().mass <= 0.0 {
            return Err(self.damaged(format!("chunk {} has no shape or no hull", extras.chunk)));
        }
        Ok(chunk)
    }

    /// Each is a fan of triangles round a vertex of its own.
    fn faces(
        &mut self,
        primitive: &Primitive<'_>,
        pivot: DVec3,
    ) -> Result<Vec<(Face, Widest)>, FileError> {
        let lists = primitive.get(&Semantic::Positions).zip(primitive.indices());
        let (positions, indices) = lists.ok_or_else(|| self.damaged("a mesh is empty"))?;
        self.corners_read =
            self.corners_read.saturating_add(positions.count().max(indices.count()));
        if self.corners_read > MOST_CORNERS {
            let cause = format!("The asset has more than the limit of {MOST_CORNERS} corners");
            return Err(self.soup.error(cause));
        }
        let (positions, indices) =
            (self.accessors.read::<3>(&positions)?, self.accessors.read::<1>(&indices)?);
        let point = |index: f64| {
            let point = to_z_up(DVec3::from(*positions.get(index as usize)?) + pivot);
            (point.length() < FURTHEST).then_some(point)
        };
        let mut faces = Vec::new();
        for fan in indices.as_flattened().as_chunks::<3>().0.chunk_by(|a, b| a[0] == b[0]) {
            let rim = [fan[0][0], fan[0][1]].into_iter().chain(fan.iter().map(|it| it[2]));
            let corners: Option<Vec<DVec3>> = rim.map(point).collect();
            let corners = corners.ok_or_else(|| self.damaged("a vertex is missing or far off"))?;
            let triangles = fan.iter().enumerate().map(|(at, indices)| {
                [(0, 0), (at + 1, 1), (at + 2, 2)]
                    .map(|(corner, index)| (corners[corner], indices[index] as usize))
            });
            let area = |[(a, _), (b, _), (c, _)]: Widest| (b - a).cross(c - a).length();
            let widest = triangles.max_by(|&a, &b| area(a).total_cmp(&area(b)));
            faces.extend(Face::through(corners).zip(widest));
        }
        Ok(faces)
    }
}
