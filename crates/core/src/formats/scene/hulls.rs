//! The convex hulls that a chunk is exported with.

use blastlab_geometry::{Chunk, Face, Polyhedron, Solid};
use glam::DVec3;
use rapier3d::parry::transformation::try_convex_hull;

use super::ExportScene;

impl ExportScene<'_> {
    /// The chunk's hulls, of which there are at most [`Self::most_hulls`].
    pub fn hulls_of(&self, chunk: &Chunk) -> Vec<Polyhedron> {
        match self.most_hulls {
            Some(most) if chunk.solids.len() > most.get() as usize => {
                let solids = merged(&chunk.solids, most.get() as usize);
                solids.iter().filter_map(Polyhedron::of).collect()
            }
            _ => chunk.polyhedra(),
        }
    }
}

/// Two solids that could become one, and how much air that one would add, in m³.
struct Merger {
    pair: [usize; 2],
    added_volume: f64,
}

/// Merges the two solids whose common hull adds the least air, until only `most` are left.
fn merged(solids: &[Solid], most: usize) -> Vec<Solid> {
    if most == 1 {
        return vec![hull_round(&Vec::from_iter(solids))];
    }
    let volume_of = |solid: &Solid| solid.mass_properties().mass;
    // A solid that has been merged leaves `None`, so that the others keep their indices.
    let mut slots: Vec<Option<Solid>> = Vec::new();
    let mut mergers: Vec<Merger> = Vec::new();
    let add = |solid: Solid, slots: &mut Vec<Option<Solid>>, mergers: &mut Vec<Merger>| {
        for (index, other) in slots.iter().enumerate() {
            let Some(other) = other else { continue };
            let hull = hull_round(&[&solid, other]);
            let added_volume = volume_of(&hull) - volume_of(&solid) - volume_of(other);
            mergers.push(Merger { pair: [index, slots.len()], added_volume });
        }
        slots.push(Some(solid));
    };
    for solid in solids {
        add(solid.clone(), &mut slots, &mut mergers);
    }

    for _ in most..solids.len() {
        let best =
            mergers.iter().min_by(|one, other| one.added_volume.total_cmp(&other.added_volume));
        let Some(&Merger { pair, .. }) = best else { break };
        mergers.retain(|merger| !merger.pair.iter().any(|index| pair.contains(index)));
        let taken = pair.map(|index| slots[index].take());
        add(hull_round(&Vec::from_iter(taken.iter().flatten())), &mut slots, &mut mergers);
    }
    slots.into_iter().flatten().collect()
}

/// The smallest convex solid that holds all of `solids`.
fn hull_round(solids: &[&Solid]) -> Solid {
    let corners = Vec::from_iter(solids.iter().flat_map(|solid| solid.corners()));
    // The hull is found in single precision, so the corners are first brought near the origin.
    let center = corners.iter().sum::<DVec3>() / corners.len() as f64;
    let points = Vec::from_iter(corners.iter().map(|&corner| (corner - center).as_vec3()));
    let faces = match try_convex_hull(&points) {
        Ok((vertices, triangles)) => {
            let corner = |vertex: u32| center + vertices[vertex as usize].as_dvec3();
            let face = |triangle: &[u32; 3]| Face::through(triangle.map(corner).to_vec());
            Vec::from_iter(triangles.iter().filter_map(face))
        }
        Err(_) => Vec::new(),
    };
    if faces.len() >= 4 {
        return Solid::from_inexact_faces(faces);
    }
    // The corners are too nearly flat for an exact hull.
    Solid::enclosing(&Vec::from_iter(solids.iter().flat_map(|solid| solid.faces.iter().cloned())))
}
