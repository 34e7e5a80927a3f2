//! Cuts a mesh into chunks.
//!
//! A pattern fills space with convex cells. Each cell is split along the mesh's triangles until
//! every piece of it is wholly inside or wholly outside, so the chunks are closed whatever state
//! the mesh is in. The crate's documentation lists the steps.

mod bonding;
mod bricks;
mod bsp;
mod carve;
mod finishing;
mod fragments;
mod gaps;
mod hulls;
mod levels;
mod merging;
mod outside;
mod overlaps;
mod patterns;
mod search;
mod sites;
mod voronoi;
mod zones;

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use self::{
    finishing::{Finished, Finishing},
    gaps::Gaps,
    hulls::HullBudget,
    patterns::CellPattern,
    search::CountSearch,
    zones::PatternZone,
};
pub(super) use self::{
    hulls::Openings,
    sites::{CANDIDATES_PER_SITE, SLAB_SPREAD, SLAB_THICKNESS, pick, running_totals},
    zones::PartCutSettings,
};
use blastlab_runtime::PartId;

use super::{
    Asset, Chunk, Import, Mesh, PartCut, Pattern, Progress,
    mesh::{Closing, SolidMesh, Thickness, bounds_of, usual_gap},
    surface::PolygonSource,
    unit_space::UnitSpace,
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FractureError {
    #[error("Fracturing was cancelled")]
    Cancelled,
    #[error("The mesh encloses nothing and has no sheets to give a thickness")]
    NothingSolid,
    #[error("The mesh's triangles cross each other too often to be cut; simplify it")]
    Tangled,
}

/// The settings by which a mesh is cut into chunks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fracture {
    #[serde(default)]
    pub pattern: Pattern,
    /// How many chunks to aim for.
    pub chunks: u32,
    /// What a clustered or radial pattern is centred on, as shares of the length, depth and height.
    #[serde(default = "Fracture::middle", skip_serializing_if = "Fracture::is_middle")]
    pub focus: DVec3,
    /// The number of levels of chunks: 1, or 2 if each chunk falls into smaller ones.
    #[serde(default = "Fracture::one_level", skip_serializing_if = "Fracture::is_one_level")]
    pub levels: u32,
    /// The parts that are cut in a way of their own, by name. If there are any, every part is cut
    /// separately. A built-in shape has none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<String, PartCut>,
}

/// What a built-in shape knows of itself, and a mesh file does not say.
pub(super) struct ShapeSettings {
    /// Indexed by part id. If it is empty, one pattern runs through all parts.
    pub parts: Vec<PartCutSettings>,
    pub openings: Openings,
}

impl Fracture {
    /// The most chunks that a fracture with two levels may ask for. It keeps the small chunks
    /// within the limit of an asset.
    pub const MAX_LARGE_CHUNKS: u32 = 4000;

    pub fn new(pattern: Pattern, chunks: u32) -> Self {
        Self { pattern, chunks, focus: Self::middle(), levels: 1, parts: BTreeMap::new() }
    }

    pub(super) fn one_level() -> u32 {
        1
    }

    pub(super) fn is_one_level(levels: &u32) -> bool {
        *levels == 1
    }

    /// Whether the pieces of a mesh that is fractured already become the chunks, uncut.
    pub fn keeps_pieces_of(&self, mesh: &Mesh) -> bool {
        mesh.piece_count().is_some_and(|pieces| self.chunks as usize <= pieces)
    }

    pub(super) fn middle() -> DVec3 {
        DVec3::splat(0.5)
    }

    pub(super) fn is_middle(focus: &DVec3) -> bool {
        *focus == Self::middle()
    }

    /// Cuts `mesh` into chunks. The asset stands on the ground, centred on the origin, and has no anchors.
    pub fn of_mesh(
        &self,
        mesh: &Mesh,
        import: &Import,
        seed: u64,
        progress: &Progress,
    ) -> Result<Asset, FractureError> {
        let shape = ShapeSettings { parts: Vec::new(), openings: Openings::Kept };
        self.of_shape(mesh, import, &shape, seed, progress)
    }

    /// The same as [`Self::of_mesh`], with what a built-in shape knows of its parts.
    pub(super) fn of_shape(
        &self,
        source: &Mesh,
        import: &Import,
        shape: &ShapeSettings,
        seed: u64,
        progress: &Progress,
    ) -> Result<Asset, FractureError> {
        let (mesh, space) = close_in_unit_space(source, import);

        let keeps_pieces = self.keeps_pieces_of(source);
        let own_cut_of = |part: PartId| self.parts.get(&source.parts[part.index()].name).copied();
        let cut_of = |part: PartId| match own_cut_of(part) {
            None if keeps_pieces => Some(PartCut::Whole),
            cut => cut,
        };
        let is_cut_by_part = mesh.volumes.keys().any(|&part| cut_of(part).is_some());
        let zones = if !shape.parts.is_empty() {
            PatternZone::of_shape_parts(&mesh, self, &shape.parts, space)
        } else if is_cut_by_part {
            PatternZone::of_part_cuts(&mesh, self, cut_of)
        } else {
            vec![PatternZone::of_whole_mesh(&mesh, self)]
        };
        let patterns = CellPattern::for_zones(&mesh, zones, self.chunks, seed)?;

        let least_chunks = mesh.volumes.len().max(self.chunks as usize);
        let budget = HullBudget::new(shape.openings, least_chunks, space.length);
        let search = CountSearch { mesh: &mesh, chunks: self.chunks.into(), budget, progress };
        let fragments = if is_cut_by_part {
            search.each_alone(&patterns)?
        } else {
            search.together(&patterns)?
        };
        let must_merge = search.is_too_many(&fragments) && !keeps_pieces;

        let from_file = DAffine3::from_mat3_translation(
            import.transform_of(source) / space.length,
            space.shrink(DVec3::ZERO),
        );
        let shading_of = |index: u32| source.shadings[index as usize].moved(from_file);
        let finishing = Finishing {
            mesh: &mesh,
            source_of: &|index| PolygonSource { shading: Some(shading_of(index)), neighbour: None },
            has_looks: !source.looks.is_empty(),
            max_chunks: if must_merge { self.chunks as usize } else { usize::MAX },
            gaps: gaps_to_bond(source, import, &mesh, space),
            budget,
            length: space.length,
            offset: None,
            first_id: 0,
        };
        let Finished { mut chunks, bonds, placement } =
            fragments.into_chunks(&finishing).ok_or(FractureError::NothingSolid)?;
        for chunk in &mut chunks {
            self.record_cut(chunk, cut_of(chunk.part));
        }

        if self.levels > 1 {
            let stays_whole =
                |part| matches!(own_cut_of(part), Some(PartCut::Whole | PartCut::Unbreakable));
            chunks.extend(levels::subdivide(&chunks, &stays_whole, seed, progress)?);
        }
        if let Some(cards) = &mesh.cards {
            cards.apply(&mut chunks, placement, &source.looks, &shading_of);
        }

        let mut asset = Asset::under_one_root(chunks, bonds);
        asset.looks = source.looks.clone();
        asset.is_hollowed = mesh.is_hollowed;
        asset.place_in_source = space.center - placement.offset * space.length;
        Ok(asset)
    }

    /// Notes on a chunk how it was cut. `cut` is its part's own cut, if the part has one.
    fn record_cut(&self, chunk: &mut Chunk, cut: Option<PartCut>) {
        chunk.is_unbreakable = cut == Some(PartCut::Unbreakable);
        chunk.pattern = match cut {
            Some(PartCut::Cut { pattern, .. }) => Some(pattern),
            Some(PartCut::Whole | PartCut::Unbreakable) => None,
            None => Some(self.pattern),
        };
    }
}

/// Takes what `import` keeps of a mesh to unit space, and makes it solid.
fn close_in_unit_space(source: &Mesh, import: &Import) -> (SolidMesh, UnitSpace) {
    let mut triangles = import.triangles_of(source);
    let space = UnitSpace::around(bounds_of(&triangles));
    for triangle in &mut triangles {
        triangle.corners = triangle.corners.map(|corner| space.shrink(corner));
    }
    let closing = Closing {
        thickness: Thickness {
            usual: import.thickness_of(source) / space.length,
            is_set: import.thickness.is_some(),
        },
        hollow: import.hollow.map(|wall| wall / space.length),
        are_pieces: source.piece_count().is_some(),
        are_cut_out: source.cut_outs(),
    };
    (SolidMesh::new(triangles, &closing), space)
}

/// The gaps that bonds may span: the user's distance, or else what a fracture tool leaves between
/// the pieces of a mesh that is fractured already.
fn gaps_to_bond(source: &Mesh, import: &Import, mesh: &SolidMesh, space: UnitSpace) -> Gaps {
    if let Some(distance) = import.bond_distance {
        Gaps::UpTo(distance / space.length)
    } else if let Some(pieces) = source.piece_count() {
        Gaps::UpTo(usual_gap(mesh.volume() / pieces as f64))
    } else {
        Gaps::Hairline
    }
}
