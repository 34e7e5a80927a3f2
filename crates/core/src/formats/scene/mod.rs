//! What the GLB and FBX writers are given: a fractured asset with its names, materials and masses.
//!
//! Everything here is in metres with Z up, except for the keys of a [`NodeTrack`].

mod animation;
mod cuts;
mod hulls;
mod names;
mod palette;
mod rig;

use std::num::NonZeroU32;

use blastlab_geometry::{Asset, Chunk, MaterialSlot, Polygon, SurfaceMaterial};
use blastlab_runtime::{ChunkId, Pose};
use glam::{DVec3, Vec2};
use serde::{Deserialize, Serialize};

pub(crate) use animation::{
    BakedAnimation, BakedObject, CLIP_NAME, HIDDEN_SCALE, Keyframe, MorphSkin, MorphTarget, Movers,
    NodeTrack, SkinPrimitive, SkinVertex, VertexChange,
};
pub(crate) use names::{UniqueNames, portable_name};
pub(crate) use palette::Palette;
pub(crate) use rig::Rig;

pub(crate) struct ExportScene<'a> {
    /// Has only ASCII letters, digits and `_`. The names of the nodes begin with it.
    pub name: String,
    pub asset: &'a Asset,
    /// Where the asset's own origin, the middle of its base, is in the export. Adding it to a point
    /// of the asset puts that point back where the source file has it.
    pub base: DVec3,
    /// Where the object starts in a baked scene. `base` is then zero.
    pub place: Pose,
    pub part_names: Vec<String>,
    /// Indexed by `PartId`.
    pub parts: Vec<ScenePart>,
    /// Each bond's health before any damage, indexed by `BondId`.
    pub bond_healths: Vec<f32>,
    /// One for each key that a polygon has, sorted by key. So the materials of the cuts come last.
    pub materials: Vec<SceneMaterial>,
    /// True if the file is to have the intact mesh as a further, hidden node.
    pub includes_intact: bool,
    /// The most hulls that a GLB gives one chunk.
    pub most_hulls: Option<NonZeroU32>,
}

/// What one of the asset's parts is made of.
pub(crate) struct ScenePart {
    /// The name of the part's Blast material.
    pub blast_material: String,
    /// The same for all parts with one Blast material, which share their surface materials too.
    pub blast_material_index: usize,
    /// In kg/m³.
    pub density: f64,
}

/// One of the exported file's surface materials.
#[derive(Clone)]
pub(crate) struct SceneMaterial {
    pub key: SurfaceKey,
    pub look: SurfaceMaterial,
    /// What the polygons' UVs are multiplied by.
    pub uv_scale: Vec2,
}

/// All that decides which surface material a polygon gets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SurfaceKey {
    pub slot: MaterialSlot,
    /// See [`ScenePart::blast_material_index`]. It is 0 for a material of the source mesh.
    pub blast_material_index: usize,
    /// True for the bare outside of a chunk that is a brick.
    pub is_brick: bool,
}

/// Which polygons Blastlab made a material for.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MadeFor {
    /// The outside, where the source has neither a material nor UVs.
    Outside,
    /// The cuts.
    Inside,
    /// The outside, where the source has UVs but no material.
    Blank,
}

impl SurfaceKey {
    /// `None` for a material of the source mesh.
    pub fn made_for(self) -> Option<MadeFor> {
        match self.slot {
            MaterialSlot::Source(_) => None,
            MaterialSlot::Blank => Some(MadeFor::Blank),
            MaterialSlot::Bare => Some(MadeFor::Outside),
            MaterialSlot::Interior => Some(MadeFor::Inside),
        }
    }
}

impl ExportScene<'_> {
    /// Where a point of the asset is in the export, before anything has moved.
    pub fn at_rest(&self, point: DVec3) -> DVec3 {
        self.base + self.place.to_world(point)
    }

    pub fn key_of(&self, chunk: &Chunk, polygon: &Polygon) -> SurfaceKey {
        let slot = polygon.slot;
        let blast_material_index = match slot {
            MaterialSlot::Source(_) => 0,
            _ => self.parts[chunk.part.index()].blast_material_index,
        };
        let is_brick = slot == MaterialSlot::Bare && chunk.is_a_brick();
        SurfaceKey { slot, blast_material_index, is_brick }
    }

    /// The polygon's index into [`Self::materials`].
    pub fn material_of(&self, chunk: &Chunk, polygon: &Polygon) -> usize {
        let key = self.key_of(chunk, polygon);
        self.materials.partition_point(|material| material.key < key)
    }

    /// Godot gives a meaning to names that end in `_col`, `_wheel` and the like, so no name ends in
    /// the user's own words.
    pub fn root_name(&self) -> String {
        format!("{}_fractured", self.name)
    }

    pub fn intact_name(&self) -> String {
        format!("{}_intact", self.name)
    }

    /// The name of the one mesh that has all chunks of an animation.
    pub fn merged_name(&self) -> String {
        format!("{}_chunks", self.name)
    }

    /// The name of a crumpling body's mesh.
    pub fn skin_name(&self) -> String {
        format!("{}_skin", self.name)
    }

    /// The number is padded with zeros, so that the names sort in the order of the chunks.
    pub fn chunk_name(&self, id: ChunkId) -> String {
        let digits = self.asset.chunk_ids().len().ilog10() as usize + 1;
        format!("{}_chunk_{:0digits$}", self.name, id.index())
    }

    /// The name of the joint for a chunk's cuts against a neighbour.
    pub fn seam_name(&self, [chunk, neighbour]: [ChunkId; 2]) -> String {
        format!("{}_seam_{}", self.chunk_name(chunk), neighbour.index())
    }

    /// In kg.
    pub fn mass_of(&self, chunk: &Chunk) -> f64 {
        chunk.volume() * self.parts[chunk.part.index()].density
    }
}
