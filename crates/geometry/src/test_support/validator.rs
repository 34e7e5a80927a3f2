//! What must hold of every asset, whatever it was made from.

use std::collections::BTreeSet;

use blastlab_runtime::ChunkId;
use glam::DVec3;

use crate::{mass::mass_enclosed_by, *};

/// Everything that is wrong with the tree, the bond graph and the surfaces.
pub fn faults_of(asset: &Asset) -> BTreeSet<&'static str> {
    let mut validator =
        Validator { asset, is_exact: asset.base_health.is_none(), faults: BTreeSet::new() };
    for id in asset.chunk_ids() {
        validator.check_chunk(id);
    }
    validator.check_bonds();
    validator.faults
}

struct Validator<'a> {
    asset: &'a Asset,
    /// False for an asset from an engine, whose hulls and figures are only roughly those of its chunks.
    is_exact: bool,
    faults: BTreeSet<&'static str>,
}

impl Validator<'_> {
    fn require(&mut self, holds: bool, fault: &'static str) {
        if !holds {
            self.faults.insert(fault);
        }
    }

    fn require_if_exact(&mut self, holds: bool, fault: &'static str) {
        self.require(holds || !self.is_exact, fault);
    }

    fn check_chunk(&mut self, id: ChunkId) {
        let asset = self.asset;
        let chunk = asset.chunk(id);
        let children = asset.children_of(id);
        let count = asset.chunk_ids().len();

        let lineage: Vec<ChunkId> = asset.lineage(id).take(count + 1).collect();
        self.require(lineage.len() <= count, "a chunk is its own ancestor");
        let has_support_id = id.index() < asset.support_chunks().len();
        self.require(chunk.is_support == has_support_id, "support chunks do not come first");
        let supports = lineage.iter().filter(|&&ancestor| asset.chunk(ancestor).is_support).count();
        self.require(
            supports == 1 || supports == 0 && !children.is_empty(),
            "a leaf has not one support",
        );

        self.require(chunk.volume() > 0.0 && chunk.centroid().is_finite(), "a chunk has no volume");
        let inside: f64 = children.iter().map(|&child| asset.chunk(child).volume()).sum();
        let is_filled = children.is_empty() || (inside / chunk.volume() - 1.0).abs() < 1e-6;
        self.require_if_exact(is_filled, "children do not fill their parent");

        // A chunk above the support chunks has no shape of its own.
        if supports > 0 {
            self.check_shape(chunk);
        }
    }

    fn check_shape(&mut self, chunk: &Chunk) {
        let surface = &chunk.surface;
        let faces: Vec<Face> =
            surface.polygons.iter().map(|polygon| surface.face_of(polygon)).collect();
        let flux: DVec3 = faces.iter().map(|face| face.plane.normal * face.area()).sum();
        self.require(flux.length() < 1e-3 * surface.area, "a surface is not closed");
        let enclosed = mass_enclosed_by(&faces).mass / chunk.volume();
        self.require((enclosed - 1.0).abs() < 0.02, "a surface does not hold its chunk");
        self.require(!chunk.solids.is_empty(), "a chunk has nothing to collide with");
        for corner in surface.polygons.iter().flat_map(|polygon| surface.corners_of(polygon)) {
            self.require(
                corner.normal.is_normalized() && corner.uv.is_finite(),
                "a corner is unsound",
            );
        }
    }

    fn check_bonds(&mut self) {
        let asset = self.asset;
        let supports = asset.support_chunks().len();
        let slack = 0.003 * asset.bounds().size().max_element();
        let mut pairs = BTreeSet::new();
        for (id, bond) in asset.bond_ids().zip(asset.bonds()) {
            self.require(
                bond.chunks().all(|chunk| chunk.index() < supports),
                "a bond is not on support chunks",
            );
            self.require(bond.other != Some(bond.chunk), "a chunk is bonded to itself");
            let pair: BTreeSet<ChunkId> = bond.chunks().collect();
            self.require_if_exact(pairs.insert(pair), "two bonds join the same chunks");
            self.require(
                bond.chunks().all(|chunk| asset.bonds_of(chunk).contains(&id)),
                "a bond is not listed",
            );
            self.require(bond.normal.is_normalized(), "a bond has no direction");
            self.require_if_exact(bond.area > 0.0, "a bond has no area");

            // A bond lies on one chunk, and may span the widest gap between the pieces of a fractured file.
            let distance_to = |chunk| asset.chunk(chunk).bounds.distance_to(bond.centroid);
            let is_near = bond.chunks().any(|chunk| distance_to(chunk) <= slack)
                && bond.chunks().all(|chunk| distance_to(chunk) <= 7.0 * slack);
            self.require_if_exact(is_near, "a bond is away from its chunk");
        }
    }
}

#[track_caller]
pub fn assert_valid(asset: &Asset) {
    assert_eq!(faults_of(asset), BTreeSet::new());
}

#[test]
fn each_kind_of_fault_is_found() {
    let asset =
        super::models::cut(&[super::models::cuboid([0.0; 3], [4.0; 3])], Pattern::Voronoi, 9, 1);
    assert_valid(&asset);
    let root = asset.chunk_ids().len() - 1;
    let spoiled = |spoil: &dyn Fn(&mut Vec<Chunk>, &mut Vec<blastlab_runtime::Bond>)| {
        let mut chunks: Vec<Chunk> = asset.chunk_ids().map(|id| asset.chunk(id).clone()).collect();
        let mut bonds = asset.bonds().to_vec();
        spoil(&mut chunks, &mut bonds);
        Vec::from_iter(faults_of(&Asset::new(chunks, bonds))).join("; ")
    };
    assert!(spoiled(&|chunks, _| chunks[root].parent = Some(ChunkId::at(0))).contains("ancestor"));
    assert!(spoiled(&|chunks, _| chunks[root].is_support = true).contains("not one support"));
    assert!(spoiled(&|chunks, _| chunks[0].parent = None).contains("do not fill"));
    assert!(spoiled(&|chunks, _| chunks[0].surface.polygons.truncate(2)).contains("not closed"));
    assert!(spoiled(&|_, bonds| bonds[0].other = Some(bonds[0].chunk)).contains("to itself"));
    assert!(spoiled(&|_, bonds| bonds[0].chunk = ChunkId::at(root)).contains("not on support"));
    assert!(spoiled(&|_, bonds| bonds.push(bonds[0].clone())).contains("same chunks"));
    assert!(spoiled(&|_, bonds| bonds[0].centroid.z += 9.0).contains("away"));
}
