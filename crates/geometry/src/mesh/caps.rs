//! Closes the holes of an open shell.

use std::collections::BTreeMap;

use glam::DVec3;

use super::welded::VertexId;

/// A loop with more corners than this is capped with a fan. The time of the search for the
/// smallest cap grows with the cube of the corners.
const MAX_CORNERS: usize = 160;

/// Splits a rim into loops that pass through no vertex twice.
pub(super) fn loops(rim: &[[VertexId; 2]]) -> Vec<Vec<VertexId>> {
    let mut onward: BTreeMap<VertexId, Vec<VertexId>> = BTreeMap::new();
    for &[from, to] in rim {
        onward.entry(from).or_default().push(to);
    }
    let mut loops = Vec::new();
    for &[start, _] in rim {
        // Follow unused edges, and take a loop off whenever the path meets itself.
        let mut path = vec![start];
        let mut index_in_path = BTreeMap::from([(start, 0)]);
        while let Some(next) = path.last().and_then(|last| onward.get_mut(last)?.pop()) {
            match index_in_path.get(&next) {
                Some(&index) => {
                    loops.push(path[index..].to_vec());
                    for passed in path.drain(index + 1..) {
                        index_in_path.remove(&passed);
                    }
                }
                None => {
                    index_in_path.insert(next, path.len());
                    path.push(next);
                }
            }
        }
    }
    loops
}

/// The triangles of least area that close a loop of the rim. They run against the loop's direction.
/// For a box that lacks two neighbouring sides they are those sides, where a fan would scoop it out.
pub(super) fn cap(corners: &[DVec3]) -> Vec<[DVec3; 3]> {
    let count = corners.len();
    if count > MAX_CORNERS {
        let middle = corners.iter().sum::<DVec3>() / count as f64;
        return (0..count).map(|at| [corners[(at + 1) % count], corners[at], middle]).collect();
    }

    // `best[first][last]` closes the corners from `first` to `last` off along the chord between the two.
    let mut best = vec![vec![Triangulation::default(); count]; count];
    for span in 2..count {
        for first in 0..count - span {
            let last = first + span;
            let chord = corners[last] - corners[first];
            let by_way_of = |apex: usize| {
                let area = chord.cross(corners[apex] - corners[first]).length();
                Triangulation { area: area + best[first][apex].area + best[apex][last].area, apex }
            };
            let least = (first + 1..last).map(by_way_of).min_by(|a, b| a.area.total_cmp(&b.area));
            best[first][last] = least.unwrap_or_default();
        }
    }

    let mut triangles = Vec::new();
    let mut chords = vec![(0, count - 1)];
    while let Some((first, last)) = chords.pop() {
        if last > first + 1 {
            let apex = best[first][last].apex;
            triangles.push([corners[last], corners[apex], corners[first]]);
            chords.extend([(first, apex), (apex, last)]);
        }
    }
    triangles
}

/// The best way to fill a run of corners with triangles.
#[derive(Clone, Copy, Default)]
struct Triangulation {
    /// Twice the area of all the triangles.
    area: f64,
    /// The third corner of the triangle on the run's chord.
    apex: usize,
}
