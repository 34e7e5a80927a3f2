//! Cuts a mesh into chunks.
//!
//! A pattern fills space with convex cells. Each cell is split along the mesh's triangles until
//! every piece of it is wholly inside or wholly outside, so the chunks are closed whatever state
//! the mesh is in. The work is done on a copy that is 1 long, which keeps the tolerances fixed.

mod bonding;
mod bricks;
mod bsp;
mod carve;
mod fragments;
mod gaps;
mod gather;
mod heap;
mod hulls;
mod levels;
mod outside;
mod patterns;
mod search;
mod sites;
mod zones;

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::{
    gaps::Gaps, gather::Finishing, hulls::HullBudget, patterns::CellPattern, search::Search,
    zones::Zone,
};
pub(super) use self::{hulls::Openings, zones::PartSettings};
use super::{
    Asset, Import, Mesh, PartCut, PartId, Pattern,
    mesh::{Closing, SolidMesh, Thickness, bounds_of, usual_gap},
    surface::PolygonSource,
};
use crate::Progress;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FractureError {
    #[error("Fracturing was cancelled")]
    Cancelled,
    #[error("The mesh encloses nothing and has no sheets to give a thickness")]
    NothingSolid,
    #[error("The mesh's triangles cross each other too often to be cut; simplify it")]
    Tangled,
}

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
    /// With 2, each chunk falls into smaller ones.
    #[serde(default = "Fracture::one_level", skip_serializing_if = "Fracture::is_one_level")]
    pub levels: u32,
    /// By name. With any, every part is cut by itself. A built-in shape has none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<String, PartCut>,
}

impl Fracture {
    /// With two levels, so that the small chunks stay within the limit of an asset.
    pub const MOST_LARGE_CHUNKS: u32 = 4000;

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

    /// The asset stands on the ground, centred on the origin, and has no anchors.
    pub fn of_mesh(
        &self,
        mesh: &Mesh,
        import: &Import,
        seed: u64,
        progress: &Progress,
    ) -> Result<Asset, FractureError> {
        self.by_parts(mesh, import, (&[], Openings::Kept), seed, progress)
    }

    /// `parts` is by part id, and is for a built-in shape.
    pub(super) fn by_parts(
        &self,
        source: &Mesh,
        import: &Import,
        (parts, openings): (&[PartSettings], Openings),
        seed: u64,
        progress: &Progress,
    ) -> Result<Asset, FractureError> {
        let mut triangles = import.triangles_of(source);
        let bounds = bounds_of(&triangles);
        let length = bounds.size().max_element();
        let shrunk = |point: DVec3| (point - bounds.center()) / length;
        triangles.iter_mut().for_each(|triangle| triangle.corners = triangle.corners.map(shrunk));
        let closing = Closing {
            thickness: Thickness {
                usual: import.thickness_of(source) / length,
                is_set: import.thickness.is_some(),
            },
            hollow: import.hollow.map(|wall| wall / length),
            are_pieces: source.piece_count().is_some(),
            are_cut_out: source.cut_outs(),
        };
        let mesh = SolidMesh::new(triangles, &closing);

        let keeps_pieces = self.keeps_pieces_of(source);
        let cut_of = |part: PartId| {
            let own = self.parts.get(&source.parts[part.index()].name).copied();
            own.or(keeps_pieces.then_some(PartCut::Whole))
        };
        let is_by_part = mesh.volumes.keys().any(|&it| cut_of(it).is_some());
        let zones = match parts {
            [] if is_by_part => Zone::by_cuts(&mesh, self, cut_of),
            [] => vec![Zone::of_all(&mesh, self)],
            _ => Zone::of_a_shape(&mesh, self, parts, shrunk),
        };
        let patterns: Vec<CellPattern<'_>> = zones
            .into_par_iter()
            .filter_map(|it| CellPattern::new(&mesh, self.chunks, it, seed))
            .collect();
        if patterns.is_empty() {
            return Err(FractureError::NothingSolid);
        }
        let budget = HullBudget::of(openings, mesh.volumes.len().max(self.chunks as usize), length);
        let search = Search { mesh: &mesh, chunks: self.chunks.into(), budget, progress };
        let fragments =
            if is_by_part { search.each_alone(&patterns)? } else { search.together(&patterns)? };

        let is_too_many = search.is_too_many(&fragments) && !keeps_pieces;
        let from_file = import.transform_of(source) / length;
        let from_file = DAffine3::from_mat3_translation(from_file, shrunk(DVec3::ZERO));
        let of_pieces = source
            .piece_count()
            .map(|it| usual_gap(mesh.volumes.values().sum::<f64>() / it as f64));
        let shading_of = |index: u32| source.shadings[index as usize].moved(from_file);
        let finishing = Finishing {
            mesh: &mesh,
            source_of: &|index| PolygonSource { shading: Some(shading_of(index)), neighbour: None },
            has_looks: !source.looks.is_empty(),
            most: if is_too_many { self.chunks as usize } else { usize::MAX },
            gaps: import
                .bond_distance
                .map(|it| it / length)
                .or(of_pieces)
                .map_or(Gaps::Hairline, Gaps::UpTo),
            budget,
            length,
            offset: None,
            first_id: 0,
        };
        let (mut chunks, bonds, offset) =
            fragments.into_chunks(&finishing).ok_or(FractureError::NothingSolid)?;
        for chunk in &mut chunks {
            (chunk.pattern, chunk.is_unbreakable) = match cut_of(chunk.part) {
                Some(PartCut::Cut { pattern, .. }) => (Some(pattern), false),
                Some(cut) => (None, cut == PartCut::Unbreakable),
                None => (Some(self.pattern), false),
            };
        }
        if self.levels > 1 {
            let stays_whole = |part: PartId| {
                matches!(
                    self.parts.get(&source.parts[part.index()].name),
                    Some(PartCut::Whole | PartCut::Unbreakable)
                )
            };
            let smaller = levels::smaller_chunks(&chunks, &stays_whole, seed, progress)?;
            chunks.extend(smaller);
        }
        if let Some(cards) = &mesh.cards {
            chunks.par_iter_mut().for_each(|chunk| {
                if let Some(dressed) =
                    cards.dress(&chunk.surface, offset, length, &source.looks, shading_of)
                {
                    chunk.surface = dressed;
                }
            });
        }
        let mut asset = Asset::under_one_root(chunks, bonds);
        (asset.looks, asset.is_hollowed) = (source.looks.clone(), mesh.is_hollowed);
        asset.place_in_source = bounds.center() - offset * length;
        Ok(asset)
    }
}
