//! Cooks a convex mesh as PhysX 4.1 does. Its loader checks nothing and derives nothing.

use std::collections::BTreeMap;

use blastlab_geometry::{Bounds, Polyhedron, PolyhedronSide};
use glam::DVec3;

use super::hull::{HULL_VERSION, MESH_VERSION};

/// The cooked mesh has no data for the GPU and no Gauss map, which only speed the engine up.
pub(super) fn cook(hull: &Polyhedron) -> Vec<u8> {
    let Polyhedron { vertices, sides } = hull;
    let mut sides_by_edge: BTreeMap<[u8; 2], Vec<u8>> = BTreeMap::new();
    let mut sides_by_vertex = vec![Vec::new(); vertices.len()];
    for (index, side) in (0..=u8::MAX).zip(sides) {
        for [from, to] in side.edges() {
            sides_by_edge.entry([from.min(to), from.max(to)]).or_default().push(index);
            sides_by_vertex[usize::from(from)].push(index);
        }
    }

    const FLAGS: u32 = 0;
    let mut bytes = b"NXS\x01CVXM".to_vec();
    bytes.extend(MESH_VERSION.to_le_bytes());
    bytes.extend(FLAGS.to_le_bytes());
    bytes.extend(b"ICE\x01CLHL");
    bytes.extend(HULL_VERSION.to_le_bytes());
    let edge_count = sides_by_edge.len();
    let corner_count = 2 * edge_count;
    for count in [vertices.len(), edge_count, sides.len(), corner_count] {
        bytes.extend((count as u32).to_le_bytes());
    }

    put_floats(&mut bytes, vertices.iter().flat_map(DVec3::to_array));
    put_polygons(&mut bytes, hull);
    bytes.extend(sides.iter().flat_map(|side| &side.corners));
    bytes.extend(sides_by_edge.values().flatten());
    // PhysX keeps three of the sides at each vertex.
    bytes.extend(sides_by_vertex.iter().flat_map(|sides| &sides[..3]));
    put_bounds_and_mass(&mut bytes, hull);
    bytes
}

fn put_polygons(bytes: &mut Vec<u8>, hull: &Polyhedron) {
    let mut first_corner: u16 = 0;
    for PolyhedronSide { corners, plane } in &hull.sides {
        let heights =
            (0..=u8::MAX).zip(hull.vertices.iter().map(|&vertex| plane.height_of(vertex)));
        let deepest = heights.min_by(|(_, one), (_, other)| one.total_cmp(other));
        put_floats(bytes, plane.normal.extend(-plane.offset).to_array());
        bytes.extend(first_corner.to_le_bytes());
        bytes.push(corners.len() as u8);
        bytes.push(deepest.map_or(0, |(vertex, _)| vertex));
        first_corner += corners.len() as u16;
    }
}

fn put_bounds_and_mass(bytes: &mut Vec<u8>, hull: &Polyhedron) {
    const UNUSED: f64 = 0.0;
    const NO_GAUSS_MAP: f64 = -1.0;
    let bounds = Bounds::around(hull.vertices.iter().copied());
    let mass = hull.mass_properties();
    put_floats(bytes, [UNUSED]);
    put_floats(bytes, bounds.min.to_array());
    put_floats(bytes, bounds.max.to_array());
    put_floats(bytes, [mass.mass]);
    put_floats(bytes, mass.inertia_about_origin().to_cols_array());
    put_floats(bytes, mass.center.to_array());
    put_floats(bytes, [NO_GAUSS_MAP]);

    // The radius of a sphere, and half the sides of a box, that fit inside round the centre of mass.
    let depths = hull.sides.iter().map(|side| -side.plane.height_of(mass.center));
    let radius = depths.fold(f64::MAX, f64::min);
    put_floats(bytes, [radius]);
    put_floats(bytes, [radius / 3_f64.sqrt(); 3]);
}

fn put_floats(bytes: &mut Vec<u8>, numbers: impl IntoIterator<Item = f64>) {
    bytes.extend(numbers.into_iter().flat_map(|number| (number as f32).to_le_bytes()));
}

#[cfg(test)]
mod tests {
    use blastlab_geometry::Solid;
    use glam::dvec3;

    use super::*;

    #[test]
    fn a_box_is_cooked_with_the_lists_and_the_figures_of_a_box() {
        let solid = Solid::cuboid(Bounds { min: DVec3::ZERO, max: dvec3(1.0, 2.0, 3.0) });
        let bytes = cook(&Polyhedron::of(&solid).unwrap());
        let reals = |bytes: &[u8]| {
            let (words, _) = bytes.as_chunks();
            Vec::from_iter(words.iter().copied().map(f32::from_le_bytes))
        };
        assert_eq!(bytes[28..44], *[8, 12, 6, 24].map(u32::to_le_bytes).as_flattened());
        let (vertices, rest) = bytes[44..].split_at(8 * 12);
        let (polygons, rest) = rest.split_at(6 * 20);
        let [corners, by_edge, by_vertex] = [0, 24, 48].map(|start| &rest[start..start + 24]);

        let vertices = reals(vertices);
        for (polygon, corners) in polygons.chunks(20).zip(corners.chunks(4)) {
            let plane = reals(&polygon[..16]);
            let height = |vertex: u8| {
                (0..3)
                    .map(|axis| plane[axis] * vertices[3 * usize::from(vertex) + axis])
                    .sum::<f32>()
                    + plane[3]
            };
            assert!(
                corners.iter().all(|&corner| height(corner) == 0.0) && height(polygon[19]) <= -1.0
            );
        }
        let has =
            |polygon: u8, vertex: u8| corners[4 * usize::from(polygon)..][..4].contains(&vertex);
        let shared = |pair: &[u8]| {
            Vec::from_iter((0..8).filter(|&vertex| has(pair[0], vertex) && has(pair[1], vertex)))
        };
        let edges = Vec::from_iter(by_edge.chunks(2).map(shared));
        assert!(edges.is_sorted() && edges.iter().all(|ends| ends.len() == 2));
        assert!(
            (0..8)
                .zip(by_vertex.chunks(3))
                .all(|(vertex, three)| three.iter().all(|&polygon| has(polygon, vertex)))
        );

        // About a corner, the moments are m(b² + c²)/3 and the products −mab/4.
        let inertia = [26.0, -3.0, -4.5, -3.0, 20.0, -9.0, -4.5, -9.0, 10.0];
        let inner = 0.5 / 3_f32.sqrt();
        let tail = [
            &[0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 6.0][..],
            &inertia,
            &[0.5, 1.0, 1.5, -1.0, 0.5],
            &[inner; 3],
        ]
        .concat();
        let found = reals(&rest[72..]);
        assert!(
            found.len() == tail.len()
                && found.iter().zip(tail).all(|(found, expected)| (found - expected).abs() < 1e-5),
            "{found:?}"
        );
    }
}
