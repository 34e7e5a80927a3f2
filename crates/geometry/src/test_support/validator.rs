//! What must hold of every asset, whatever it was made from.

use std::collections::BTreeSet;

use glam::DVec3;

use crate::*;

/// Everything that is wrong with the tree, the bond graph and the surfaces.
pub fn faults_of(asset: &Asset) -> BTreeSet<&'static str> {
    let mut faults = BTreeSet::new();
    let mut require = |holds: bool, what| faults.extend((!holds).then_some(what));
    let (supports, count) = (asset.support_chunks().len(), asset.chunk_ids().len());
    // An engine's hulls and figures are only roughly those of its chunks.
    let is_exact = asset.base_health.is_none();

    for id in asset.chunk_ids() {
        let (chunk, children) = (asset.chunk(id), asset.children_of(id));
        let lineage: Vec<ChunkId> = asset.lineage(id).take(count + 1).collect();
        require(lineage.len() <= count, "a chunk is its own ancestor");
        require(chunk.is_support == (id.index() < supports), "support chunks do not come first");
        let covers = lineage.iter().filter(|&&it| asset.chunk(it).is_support).count();
        require(covers == 1 || covers == 0 && !children.is_empty(), "a leaf has not one support");
        require(chunk.volume() > 0.0 && chunk.centroid().is_finite(), "a chunk has no volume");
        let inside: f64 = children.iter().map(|&it| asset.chunk(it).volume()).sum();
        let is_filled = children.is_empty() || (inside / chunk.volume() - 1.0).abs() < 1e-6;
        require(is_filled || !is_exact, "children do not fill their parent");
        if covers == 0 {
            continue;
        }
        let surface = &chunk.surface;
        let faces: Vec<Face> = surface.polygons.iter().map(|it| surface.face_of(it)).collect();
        let flux: DVec3 = faces.iter().map(|face| face.plane.normal * face.area()).sum();
        require(flux.length() < 1e-3 * surface.area, "a surface is not closed");
        let enclosed = crate::mass::mass_enclosed_by(&faces).mass / chunk.volume();
        require((enclosed - 1.0).abs() < 0.02, "a surface does not hold its chunk");
        require(!chunk.solids.is_empty(), "a chunk has nothing to collide with");
        for corner in surface.polygons.iter().flat_map(|it| surface.corners_of(it)) {
            require(corner.normal.is_normalized() && corner.uv.is_finite(), "a corner is unsound");
        }
    }

    let (slack, mut pairs) = (0.003 * asset.bounds().size().max_element(), BTreeSet::new());
    for (id, bond) in asset.bond_ids().zip(asset.bonds()) {
        require(bond.chunks().all(|it| it.index() < supports), "a bond is not on support chunks");
        require(bond.other != Some(bond.chunk), "a chunk is bonded to itself");
        let pair: BTreeSet<ChunkId> = bond.chunks().collect();
        require(pairs.insert(pair) || !is_exact, "two bonds join the same chunks");
        require(bond.chunks().all(|it| asset.bonds_of(it).contains(&id)), "a bond is not listed");
        require(bond.normal.is_normalized(), "a bond has no direction");
        require(bond.area > 0.0 || !is_exact, "a bond has no area");
        let is_within = |it, slack| asset.chunk(it).bounds.distance_to(bond.centroid) <= slack;
        // It lies on one, and may span the widest gap between the pieces of a fractured file.
        let is_near = bond.chunks().any(|it| is_within(it, slack))
            && bond.chunks().all(|it| is_within(it, 7.0 * slack));
        require(is_near || !is_exact, "a bond is away from its chunk");
    }
    faults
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
    let spoiled = |spoil: &dyn Fn(&mut Vec<Chunk>, &mut Vec<Bond>)| {
        let mut chunks: Vec<Chunk> = asset.chunk_ids().map(|it| asset.chunk(it).clone()).collect();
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
