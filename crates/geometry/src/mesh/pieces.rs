//! Recognises a mesh that a fracture tool has cut already, and saved with an object for each piece.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

use blastlab_runtime::PartId;
use glam::DVec3;

use super::{MeshPart, MeshRole, MeshTriangle, bounds_of, winding::TriangleTree};
use crate::{Bounds, unit_space::UnitSpace};

/// The words by which tools name the cut faces of a piece, and its original faces.
const INSIDE_WORDS: [&str; 4] = ["inside", "interior", "inner", "in"];
const OUTSIDE_WORDS: [&str; 4] = ["outside", "exterior", "outer", "out"];
const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// The widest gap that tools leave between pieces of this mean volume. Both are in unit space.
pub(crate) fn usual_gap(mean_volume: f64) -> f64 {
    (0.06 * mean_volume.abs().cbrt()).min(0.02)
}

/// What each part becomes once the inside and the outside of each piece are one part. `None` unless
/// several pieces are saved as such a pair.
pub(super) fn joined(parts: &[MeshPart]) -> Option<Vec<MeshPart>> {
    let mut insides = BTreeSet::new();
    let mut outsides = BTreeSet::new();
    for part in parts.iter().filter(|part| part.role == MeshRole::Drawn) {
        match without_words(&part.name, &INSIDE_WORDS) {
            Some(piece) => insides.insert(piece),
            None => outsides.insert(piece_name(&part.name)),
        };
    }
    if insides.intersection(&outsides).count() < 2 {
        return None;
    }

    let renamed = |part: &MeshPart| {
        let piece = piece_name(&part.name);
        if part.role == MeshRole::Drawn && !piece.is_empty() && insides.contains(&piece) {
            MeshPart::drawn(&piece)
        } else {
            part.clone()
        }
    };
    Some(parts.iter().map(renamed).collect())
}

/// An object's name without any word for inside or outside.
fn piece_name(name: &str) -> String {
    without_words(name, &INSIDE_WORDS)
        .or_else(|| without_words(name, &OUTSIDE_WORDS))
        .unwrap_or_else(|| name.to_owned())
}

/// `name` without any of `words`, or `None` if it has none of them.
fn without_words(name: &str, words: &[&str]) -> Option<String> {
    let is_listed =
        |word: &&str| words.contains(&word.trim_end_matches(SEPARATORS).to_lowercase().as_str());
    let (found, rest): (Vec<&str>, Vec<&str>) =
        name.split_inclusive(SEPARATORS).partition(is_listed);
    if found.is_empty() {
        return None;
    }
    Some(rest.concat().trim_matches(SEPARATORS).to_owned())
}

/// The volume that each part would have if it were closed, indexed by part id.
fn part_volumes(part_count: usize, triangles: &[MeshTriangle]) -> Vec<f64> {
    let apex = bounds_of(triangles).center();
    let mut volumes = vec![0.0; part_count];
    for triangle in triangles {
        volumes[triangle.part.index()] += triangle.volume_over(apex);
    }
    volumes.into_iter().map(f64::abs).collect()
}

/// Whether nine in ten of the names differ from another only by a number, as the names of pieces do.
fn are_numbered<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for name in names {
        let stem = name
            .replace(|letter: char| letter.is_ascii_digit() || SEPARATORS.contains(&letter), "");
        *counts.entry(stem).or_default() += 1;
    }
    let alike: usize = counts.values().filter(|&&count| count > 1).sum();
    alike > 0 && 10 * alike >= 9 * counts.values().sum::<usize>()
}

/// The intact objects that a tool has left beside its pieces: the parts that are filled by numbered
/// parts within them. `bounds` is indexed by part id.
pub(super) fn originals(
    parts: &[MeshPart],
    bounds: &[Bounds],
    triangles: &[MeshTriangle],
) -> Vec<PartId> {
    /// Only this many of the largest parts are tried.
    const MAX_CANDIDATES: usize = 64;
    /// The share of an original's volume that its pieces have. The gaps between them take some away.
    const FILLED: Range<f64> = 0.75..1.05;

    let volumes = part_volumes(parts.len(), triangles);
    let mut drawn: Vec<usize> =
        (0..parts.len()).filter(|&part| parts[part].role == MeshRole::Drawn).collect();
    // The smaller come first, so that a level in between is not counted with the pieces of the whole.
    drawn.sort_by(|&a, &b| volumes[a].total_cmp(&volumes[b]));
    let extremes_of = |part: usize| [bounds[part].min, bounds[part].max];

    let mut originals = Vec::new();
    for &whole in &drawn[drawn.len().saturating_sub(MAX_CANDIDATES)..] {
        let slack = 0.02 * bounds[whole].size().max_element();
        let may_be_a_piece = |&part: &usize| {
            extremes_of(part).iter().all(|&corner| bounds[whole].distance_to(corner) <= slack)
                && volumes[part] < FILLED.start * volumes[whole]
                && !originals.contains(&PartId::at(part))
        };
        let pieces: Vec<usize> = drawn.iter().copied().filter(may_be_a_piece).collect();
        let filled = pieces.iter().map(|&piece| volumes[piece]).sum::<f64>() / volumes[whole];
        let span = Bounds::around(pieces.iter().flat_map(|&piece| extremes_of(piece)));
        if FILLED.contains(&filled)
            && span.size().distance(bounds[whole].size()) < 2.0 * slack
            && are_numbered(pieces.iter().map(|&piece| parts[piece].name.as_str()))
            && encloses(PartId::at(whole), &pieces, triangles)
        {
            originals.push(PartId::at(whole));
        }
    }
    originals
}

/// Whether the parts `pieces` lie in the solid of `whole`. Those in the crook of a bent part are
/// only in its bounds.
fn encloses(whole: PartId, pieces: &[usize], triangles: &[MeshTriangle]) -> bool {
    const PROBES: usize = 200;
    /// How far behind its triangle a probe is, in unit space.
    const DEPTH: f64 = 1e-4;

    let mut own: Vec<MeshTriangle> =
        triangles.iter().copied().filter(|triangle| triangle.part == whole).collect();
    let space = UnitSpace::around(bounds_of(&own));
    for triangle in &mut own {
        triangle.corners = triangle.corners.map(|corner| space.shrink(corner));
    }
    if own.iter().map(|triangle| triangle.volume_over(DVec3::ZERO)).sum::<f64>() < 0.0 {
        for triangle in &mut own {
            *triangle = triangle.flipped();
        }
    }
    let surface = TriangleTree::new(own);

    let pieces: BTreeSet<&usize> = pieces.iter().collect();
    let of_pieces: Vec<&MeshTriangle> =
        triangles.iter().filter(|triangle| pieces.contains(&triangle.part.index())).collect();
    let probed = of_pieces.iter().step_by(of_pieces.len().div_ceil(PROBES).max(1));
    let probes = probed.map(|triangle| {
        space.shrink(triangle.centroid()) - triangle.area_vector().normalize_or_zero() * DEPTH
    });
    // A quarter is enough, as an original with holes lets some probes slip out.
    4 * probes.clone().filter(|&probe| surface.contains(probe)).count() > probes.count()
}

/// How many pieces the drawn parts are, if they are pieces: numbered, and lying as pieces do.
pub(super) fn count(parts: &[MeshPart], triangles: &[MeshTriangle]) -> Option<usize> {
    let drawn = || parts.iter().filter(|part| part.role == MeshRole::Drawn);
    if !are_numbered(drawn().map(|part| part.name.as_str())) {
        return None;
    }
    let triangles = drawn_in_unit_space(parts, triangles);
    let count = drawn().count();
    let gap = usual_gap(part_volumes(parts.len(), &triangles).iter().sum::<f64>() / count as f64);
    let surfaces = TriangleTree::new(triangles);

    let mut areas = ContactAreas::default();
    let mut free_area = 0.0;
    for triangle in probed_triangles(&surfaces) {
        let (normal, area) = triangle.area_vector().normalize_and_length();
        let meets_another_part = |distance: f64| {
            let probe = triangle.centroid() + normal * distance;
            surfaces.parts_containing(probe).iter().any(|&part| part != triangle.part)
        };
        if !meets_another_part(gap) {
            free_area += area;
        } else if meets_another_part(-gap / 4.0) {
            areas.buried += area;
        } else {
            areas.add_facing(normal, area);
        }
    }
    let total = free_area + areas.buried + areas.square + areas.askew;
    if areas.are_those_of_pieces(total) { Some(count) } else { None }
}

/// How much of a mesh's surface meets other parts of the mesh, and how.
#[derive(Default)]
pub(super) struct ContactAreas {
    /// The area that is inside another part.
    pub buried: f64,
    /// The area that faces another part along an axis.
    square: f64,
    /// The area that faces another part in any other direction.
    askew: f64,
}

impl ContactAreas {
    pub fn add_facing(&mut self, normal: DVec3, area: f64) {
        if normal.abs().max_element() > 0.999 {
            self.square += area;
        } else {
            self.askew += area;
        }
    }

    /// Pieces are not set into each other, and they lie against each other more widely or more askew
    /// than the parts of a model do. `total` is the area of the whole surface.
    pub fn are_those_of_pieces(&self, total: f64) -> bool {
        let buried = self.buried / total;
        let square = self.square / total;
        let askew = self.askew / total;
        let fit_together = buried < 0.2 * (square + askew);
        fit_together && (square + askew > 0.25 || askew > square.max(0.01))
    }
}

/// All triangles of a small mesh, and an even choice of those of a large one.
pub(super) fn probed_triangles(surfaces: &TriangleTree) -> impl Iterator<Item = &MeshTriangle> {
    const MAX_PROBES: usize = 20_000;
    surfaces.triangles.iter().step_by(surfaces.triangles.len().div_ceil(MAX_PROBES))
}

/// The triangles of the drawn parts, centred and scaled to be 1 long.
pub(super) fn drawn_in_unit_space(
    parts: &[MeshPart],
    triangles: &[MeshTriangle],
) -> Vec<MeshTriangle> {
    let mut drawn = triangles.to_vec();
    drawn.retain(|triangle| parts[triangle.part.index()].role == MeshRole::Drawn);
    let space = UnitSpace::around(bounds_of(&drawn));
    for triangle in &mut drawn {
        triangle.corners = triangle.corners.map(|corner| space.shrink(corner));
    }
    drawn
}
