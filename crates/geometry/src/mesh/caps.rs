//! Closes the holes of an open shell.

use std::collections::BTreeMap;

use glam::DVec3;

use super::welded::Vertex;

/// The search for the smallest cap takes the cube of the corners; longer loops get a fan.
const MOST_CORNERS: usize = 160;

/// Splits a rim into loops that pass through no vertex twice.
pub(super) fn loops(rim: &[[Vertex; 2]]) -> Vec<Vec<Vertex>> {
    let mut onward: BTreeMap<Vertex, Vec<Vertex>> = BTreeMap::new();
    for &[from, to] in rim {
        onward.entry(from).or_default().push(to);
    }
    let mut loops = Vec::new();
    for &[start, _] in rim {
        let (mut path, mut place_of) = (vec![start], BTreeMap::from([(start, 0)]));
        while let Some(next) = path.last().and_then(|last| onward.get_mut(last)?.pop()) {
            match place_of.get(&next) {
                Some(&place) => {
                    loops.push(path[place..].to_vec());
                    for passed in path.drain(place + 1..) {
                        place_of.remove(&passed);
                    }
                }
                None => {
                    place_of.insert(next, path.len());
                    path.push(next);
                }
            }
        }
    }
    loops
}

/// The triangles of least area that run against a loop of the rim. For a box that lacks two
/// neighbouring sides they are those sides, where a fan would scoop the box out.
pub(super) fn cap(corners: &[DVec3]) -> Vec<[DVec3; 3]> {
    let count = corners.len();
    if count > MOST_CORNERS {
        let middle = corners.iter().sum::<DVec3>() / count as f64;
        return (0..count).map(|at| [corners[(at + 1) % count], corners[at], middle]).collect();
    }
    // For the stretch from `first` to `last`: its least area, and the corner that gives it.
    let mut best = vec![vec![(0.0, 0); count]; count];
    for span in 2..count {
        for (first, last) in (0..count - span).map(|first| (first, first + span)) {
            let chord = corners[last] - corners[first];
            let by_way_of = |apex: usize| {
                let area = chord.cross(corners[apex] - corners[first]).length();
                (area + best[first][apex].0 + best[apex][last].0, apex)
            };
            let least = (first + 1..last).map(by_way_of).min_by(|a, b| a.0.total_cmp(&b.0));
            best[first][last] = least.unwrap_or_default();
        }
    }
    let (mut triangles, mut stretches) = (Vec::new(), vec![(0, count - 1)]);
    while let Some((first, last)) = stretches.pop() {
        if last > first + 1 {
            let apex = best[first][last].1;
            triangles.push([corners[last], corners[apex], corners[first]]);
            stretches.extend([(first, apex), (apex, last)]);
        }
    }
    triangles
}
