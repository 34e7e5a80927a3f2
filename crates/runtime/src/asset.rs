//! Everything about a breakable object that never changes.

use std::sync::Arc;

use crate::{BondGraph, BondId, BondMaterial, ChunkId, ChunkShapes, MassProperties, PartId};

/// What one part of an asset is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PartMaterial {
    /// How the part's bonds take damage.
    pub material: BondMaterial,
    /// In kg/m³.
    pub density: f64,
}

/// Chunks, bonds and materials. Any number of [`crate::Destructible`]s can share one.
pub struct DestructibleAsset {
    graph: Arc<BondGraph>,
    shapes: Arc<ChunkShapes>,
    /// Indexed by `PartId`.
    parts: Vec<PartMaterial>,
    /// The part whose material each bond has, indexed by `BondId`.
    bond_parts: Vec<PartId>,
    lever_arm: f64,
}

impl DestructibleAsset {
    /// `parts` is indexed by [`PartId`].
    ///
    /// # Panics
    ///
    /// Here or in later calls, if a chunk's part is not in `parts`.
    pub fn new(graph: Arc<BondGraph>, shapes: Arc<ChunkShapes>, parts: Vec<PartMaterial>) -> Self {
        let health_of = |part: PartId| parts[part.index()].material.health;
        let bond_parts =
            graph.bonds().iter().map(|bond| graph.part_of_bond(bond, health_of)).collect();
        Self { lever_arm: mean_lever_arm(&graph), graph, shapes, parts, bond_parts }
    }

    /// The chunks and bonds.
    #[inline]
    pub fn graph(&self) -> &Arc<BondGraph> {
        &self.graph
    }

    /// The shapes of the chunks.
    pub fn shapes(&self) -> &ChunkShapes {
        &self.shapes
    }

    /// What each part is made of, indexed by [`PartId`].
    pub fn parts(&self) -> &[PartMaterial] {
        &self.parts
    }

    /// The part whose material a bond has; see [`BondGraph::part_of_bond`].
    #[inline]
    pub fn bond_part(&self, bond: BondId) -> PartId {
        self.bond_parts[bond.index()]
    }

    /// The mean distance from a chunk's centre to its bonds, in metres. The stress solver divides
    /// moments by this length to compare them with forces.
    pub fn lever_arm(&self) -> f64 {
        self.lever_arm
    }

    /// The material of a part.
    #[inline]
    pub fn part_material(&self, part: PartId) -> &BondMaterial {
        &self.parts[part.index()].material
    }

    /// The material of a chunk's part.
    pub fn chunk_material(&self, chunk: ChunkId) -> &BondMaterial {
        self.part_material(self.graph.node(chunk).part)
    }

    /// The material of a bond; see [`BondGraph::part_of_bond`].
    #[inline]
    pub fn bond_material(&self, bond: BondId) -> &BondMaterial {
        self.part_material(self.bond_part(bond))
    }

    /// A chunk's density, in kg/m³.
    #[inline]
    pub fn density_of(&self, chunk: ChunkId) -> f64 {
        self.parts[self.graph.node(chunk).part.index()].density
    }

    /// A chunk's mass properties, in the asset's frame.
    #[inline]
    pub fn mass_of(&self, chunk: ChunkId) -> MassProperties {
        self.graph.node(chunk).unit_mass.scaled(self.density_of(chunk))
    }

    /// A value of each bond's material, indexed by [`BondId`].
    pub fn map_bond_materials<T>(&self, value: impl Fn(&BondMaterial) -> T) -> Vec<T> {
        self.graph.bond_ids().map(|bond| value(self.bond_material(bond))).collect()
    }

    /// For each part, the highest of the values of the bonds that have its material, or else 0.
    pub fn highest_by_part(&self, values: impl IntoIterator<Item = (BondId, f64)>) -> Vec<f64> {
        let mut highest = vec![0.0; self.parts.len()];
        for (bond, value) in values {
            let of_part = &mut highest[self.bond_parts[bond.index()].index()];
            *of_part = value.max(*of_part);
        }
        highest
    }
}

fn mean_lever_arm(graph: &BondGraph) -> f64 {
    let mut sum = 0.0;
    let mut count = 0_usize;
    for bond in graph.bonds() {
        for chunk in bond.chunks() {
            sum += graph.node(chunk).centroid().distance(bond.centroid);
            count += 1;
        }
    }
    // An asset without bonds has no mean.
    if sum > 0.0 { sum / count as f64 } else { graph.chunk_width() }
}
