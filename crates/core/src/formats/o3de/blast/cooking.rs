//! Cooks a convex mesh as PhysX 4.1 does. Its loader checks nothing and derives nothing.

use std::collections::BTreeMap;

use blastlab_geometry::{Bounds, Polyhedron, Side};
use glam::DVec3;

use super::hull::VERSIONS;

/// It has no data for the GPU and no Gauss map, which only speed the engine up.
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
    let edges = sides_by_edge.len();

    let mut bytes = b"NXS\x01CVXM".to_vec();
    bytes.extend([VERSIONS[0], 0].map(u32::to_le_bytes).as_flattened());
    bytes.extend(b"ICE\x01CLHL");
    let counts = [vertices.len(), edges, sides.len(), 2 * edges].map(|it| it as u32);
    bytes.extend([VERSIONS[1]].into_iter().chain(counts).flat_map(u32::to_le_bytes));
    bytes.extend(floats(vertices.iter().flat_map(DVec3::to_array)));
    let mut first: u16 = 0;
    for Side { corners, plane } in sides {
        let heights = (0..=u8::MAX).zip(vertices.iter().map(|&it| plane.height_of(it)));
        let deepest = heights.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |it| it.0);
        bytes.extend(floats(plane.normal.extend(-plane.offset).to_array()));
        bytes.extend(first.to_le_bytes().into_iter().chain([corners.len() as u8, deepest]));
        first += corners.len() as u16;
    }
    bytes.extend(sides.iter().flat_map(|it| &it.corners));
    bytes.extend(sides_by_edge.values().flatten());
    bytes.extend(sides_by_vertex.iter().flat_map(|it| &it[..3]));

    let (bounds, mass) = (Bounds::around(vertices.iter().copied()), hull.mass_properties());
    let radius = sides.iter().map(|it| -it.plane.height_of(mass.center)).fold(f64::MAX, f64::min);
    const NO_GAUSS_MAP: f64 = -1.0;
    let tail: [&[f64]; 8] = [
        &[0.0],
        &bounds.min.to_array(),
        &bounds.max.to_array(),
        &[mass.mass],
        &mass.inertia_about_origin().to_cols_array(),
        &mass.center.to_array(),
        &[NO_GAUSS_MAP, radius],
        // Half the sides of a box that fits inside.
        &[radius / 3_f64.sqrt(); 3],
    ];
    bytes.extend(floats(tail.concat()));
    bytes
}

fn floats(numbers: impl IntoIterator<Item = f64>) -> impl Iterator<Item = u8> {
    numbers.into_iter().flat_map(|it| (it as f32).to_le_bytes())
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
            Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)))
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
            assert!(corners.iter().all(|&it| height(it) == 0.0) && height(polygon[19]) <= -1.0);
        }
        let has =
            |polygon: u8, vertex: u8| corners[4 * usize::from(polygon)..][..4].contains(&vertex);
        let shared =
            |pair: &[u8]| Vec::from_iter((0..8).filter(|&it| has(pair[0], it) && has(pair[1], it)));
        let edges = Vec::from_iter(by_edge.chunks(2).map(shared));
        assert!(edges.is_sorted() && edges.iter().all(|it| it.len() == 2));
        assert!(
            (0..8)
                .zip(by_vertex.chunks(3))
                .all(|(vertex, three)| three.iter().all(|&it| has(it, vertex)))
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
            found.len() == tail.len() && found.iter().zip(tail).all(|(a, b)| (a - b).abs() < 1e-5),
            "{found:?}"
        );
    }
}
