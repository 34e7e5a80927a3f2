//! Recognises what a fracture tool has cut already.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::DVec3;

use super::{MeshPart, MeshTriangle, Role, bounds_of, winding::Surfaces};
use crate::{Bounds, PartId};

const INSIDE_WORDS: [&str; 4] = ["inside", "interior", "inner", "in"];
const OUTSIDE_WORDS: [&str; 4] = ["outside", "exterior", "outer", "out"];
const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// Of a larger mesh, only so many triangles are looked at.
pub(super) const MOST_PROBES: usize = 20_000;

/// Tools leave gaps of up to this between pieces, in a whole that is 1 long and has this volume for each.
pub(crate) fn usual_gap(volume_of_each: f64) -> f64 {
    (0.06 * volume_of_each.abs().cbrt()).min(0.02)
}

/// By part, what it is once the inside and the outside of each piece are one. `None` unless
/// several pieces are saved so.
pub(super) fn joined(parts: &[MeshPart]) -> Option<Vec<MeshPart>> {
    let without = |name: &str, known: &[&str]| {
        let is_known = |word: &&str| {
            known.contains(&word.trim_end_matches(SEPARATORS).to_lowercase().as_str())
        };
        let (words, rest): (Vec<&str>, Vec<&str>) =
            name.split_inclusive(SEPARATORS).partition(is_known);
        (!words.is_empty()).then(|| rest.concat().trim_matches(SEPARATORS).to_owned())
    };
    let inside = |part: &MeshPart| without(&part.name, &INSIDE_WORDS);
    let stem = |part: &MeshPart| {
        inside(part).or(without(&part.name, &OUTSIDE_WORDS)).unwrap_or(part.name.clone())
    };
    let drawn = || parts.iter().filter(|it| it.role == Role::Drawn);
    let insides: BTreeSet<String> = drawn().filter_map(inside).collect();
    let outsides: BTreeSet<String> = drawn().filter(|it| inside(it).is_none()).map(stem).collect();
    let rename = |part: &MeshPart| match stem(part) {
        name if part.role == Role::Drawn && !name.is_empty() && insides.contains(&name) => {
            MeshPart::drawn(&name)
        }
        _ => part.clone(),
    };
    (insides.intersection(&outsides).count() >= 2).then(|| parts.iter().map(rename).collect())
}

/// By part, as it would be if each were closed.
fn volumes(parts: usize, triangles: &[MeshTriangle]) -> Vec<f64> {
    let (mut volumes, apex) = (vec![0.0; parts], bounds_of(triangles).center());
    triangles.iter().for_each(|it| volumes[it.part.index()] += it.volume_over(apex));
    volumes.into_iter().map(f64::abs).collect()
}

/// Whether nearly all of them are called alike but for a number, as tools call pieces.
fn are_numbered<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for name in names {
        let stem = name.replace(|it: char| it.is_ascii_digit() || SEPARATORS.contains(&it), "");
        *counts.entry(stem).or_default() += 1;
    }
    let alike: usize = counts.values().filter(|&&count| count > 1).sum();
    alike > 0 && 10 * alike >= 9 * counts.values().sum::<usize>()
}

/// The parts that numbered parts within them fill. `bounds` is by part.
pub(super) fn originals(
    parts: &[MeshPart],
    bounds: &[Bounds],
    triangles: &[MeshTriangle],
) -> Vec<PartId> {
    /// Only so many of the largest are looked at.
    const MOST: usize = 64;
    /// Margins take some of the volume away.
    const FILLED: std::ops::Range<f64> = 0.75..1.05;
    let volumes = volumes(parts.len(), triangles);
    let mut drawn = Vec::from_iter((0..parts.len()).filter(|&it| parts[it].role == Role::Drawn));
    drawn.sort_by(|&a, &b| volumes[a].total_cmp(&volumes[b]));
    let mut originals = Vec::new();
    // The smaller first, so that a level in between is not counted with the pieces of the whole.
    for &whole in &drawn[drawn.len().saturating_sub(MOST)..] {
        let (own, slack) = (bounds[whole], 0.02 * bounds[whole].size().max_element());
        let is_within = |&&part: &&usize| {
            [bounds[part].min, bounds[part].max].iter().all(|&it| own.distance_to(it) <= slack)
                && volumes[part] < FILLED.start * volumes[whole]
                && !originals.contains(&PartId::at(part))
        };
        let pieces = Vec::from_iter(drawn.iter().filter(is_within).copied());
        let span = Bounds::around(pieces.iter().flat_map(|&it| [bounds[it].min, bounds[it].max]));
        if FILLED.contains(&(pieces.iter().map(|&it| volumes[it]).sum::<f64>() / volumes[whole]))
            && span.size().distance(own.size()) < 2.0 * slack
            && are_numbered(pieces.iter().map(|&it| parts[it].name.as_str()))
            && encloses(PartId::at(whole), &pieces, triangles)
        {
            originals.push(PartId::at(whole));
        }
    }
    originals
}

/// Whether `pieces` lie in the whole itself. Those in the crook of a bent piece are only in its bounds.
fn encloses(whole: PartId, pieces: &[usize], triangles: &[MeshTriangle]) -> bool {
    const PROBES: usize = 200;
    const DEPTH: f64 = 1e-4;
    let mut own = Vec::from_iter(triangles.iter().copied().filter(|it| it.part == whole));
    let bounds = bounds_of(&own);
    let shrunk = |it: DVec3| (it - bounds.center()) / bounds.size().max_element();
    own.iter_mut().for_each(|it| it.corners = it.corners.map(shrunk));
    if own.iter().map(|it| it.volume_over(DVec3::ZERO)).sum::<f64>() < 0.0 {
        own.iter_mut().for_each(|it| *it = it.flipped());
    }
    let (surface, pieces) = (Surfaces::new(own), BTreeSet::from_iter(pieces));
    let probed = Vec::from_iter(triangles.iter().filter(|it| pieces.contains(&it.part.index())));
    let probed = probed.iter().step_by(probed.len().div_ceil(PROBES).max(1));
    let behind =
        probed.map(|it| shrunk(it.centroid()) - it.area_vector().normalize_or_zero() * DEPTH);
    // An original with holes lets some of them slip out.
    4 * behind.clone().filter(|&it| !surface.parts_round(it).is_empty()).count() > behind.count()
}

/// How many pieces the drawn parts are, if they are pieces: numbered, not set into each other, and
/// lying against each other more widely or more askew than the parts of a model do.
pub(super) fn count(parts: &[MeshPart], triangles: &[MeshTriangle]) -> Option<usize> {
    let drawn = || parts.iter().filter(|it| it.role == Role::Drawn);
    if !are_numbered(drawn().map(|it| it.name.as_str())) {
        return None;
    }
    let triangles = drawn_at_unit_length(parts, triangles);
    let count = drawn().count();
    let gap = usual_gap(volumes(parts.len(), &triangles).iter().sum::<f64>() / count as f64);
    let surfaces = Surfaces::new(triangles);

    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Lie {
        Free,
        Buried,
        Square,
        Askew,
    }
    let mut areas: BTreeMap<Lie, f64> = BTreeMap::new();
    for triangle in
        surfaces.triangles.iter().step_by(surfaces.triangles.len().div_ceil(MOST_PROBES))
    {
        let (normal, area) = triangle.area_vector().normalize_and_length();
        let meets_another = |depth: f64| {
            surfaces
                .parts_round(triangle.centroid() + normal * depth)
                .iter()
                .any(|&it| it != triangle.part)
        };
        let lie = match (meets_another(gap), normal.abs().max_element() > 0.999) {
            (false, _) => Lie::Free,
            _ if meets_another(-gap / 4.0) => Lie::Buried,
            (true, true) => Lie::Square,
            (true, false) => Lie::Askew,
        };
        *areas.entry(lie).or_default() += area;
    }
    let share = |lie: Lie| areas.get(&lie).unwrap_or(&0.0) / areas.values().sum::<f64>();
    lie_as_pieces(share(Lie::Buried), share(Lie::Square), share(Lie::Askew)).then_some(count)
}

/// Each argument is a share of the whole area: what is inside another piece, and what lies against
/// one, along an axis or askew.
pub(super) fn lie_as_pieces(buried: f64, square: f64, askew: f64) -> bool {
    let is_fitted = buried < 0.2 * (square + askew);
    is_fitted && (square + askew > 0.25 || askew > square.max(0.01))
}

/// The triangles of the drawn parts, centred and scaled to be 1 long.
pub(super) fn drawn_at_unit_length(
    parts: &[MeshPart],
    triangles: &[MeshTriangle],
) -> Vec<MeshTriangle> {
    let mut drawn = triangles.to_vec();
    drawn.retain(|triangle| parts[triangle.part.index()].role == Role::Drawn);
    let bounds = bounds_of(&drawn);
    for triangle in &mut drawn {
        triangle.corners =
            triangle.corners.map(|corner| (corner - bounds.center()) / bounds.size().max_element());
    }
    drawn
}
