//! One shell of a mesh, with its holes capped.

use std::{collections::BTreeMap, ops::Range};

use blastlab_runtime::PartId;
use glam::DVec3;

use super::{Closing, PROBE};
use crate::{
    Plane,
    mesh::{
        MeshTriangle, bounds_of, caps,
        decks::{self, Hole},
        welded::{FacetId, Welded},
        winding::TriangleTree,
    },
};

/// A shell may be a sheet if its caps have more than this share of its own area.
const MAX_CAP_SHARE: f64 = 0.7;

pub(super) struct MeshShell {
    pub facets: Vec<FacetId>,
    /// The triangles of the facets, and then those of the caps. All carry the part that has most of
    /// the shell's area.
    pub closed: Vec<MeshTriangle>,
    caps: Vec<Cap>,
    /// Negative if the shell faces inwards.
    pub volume: f64,
    /// Whether the shell gets a thickness in place of its caps.
    pub is_sheet: bool,
    /// Whether the shell has neither holes nor twins, and so has solid behind every triangle.
    pub is_sound: bool,
}

/// The cap of one hole.
struct Cap {
    /// A range of [`MeshShell::closed`].
    triangles: Range<usize>,
    perimeter: f64,
}

impl MeshShell {
    pub fn new(welded: &Welded, facets: Vec<FacetId>, closing: &Closing) -> Self {
        let mut closed = welded.triangles(&facets);
        let (part, area) = main_part_and_total_area(&closed);
        for triangle in &mut closed {
            triangle.part = part;
        }
        let is_cut_out = |triangle: &&MeshTriangle| {
            triangle.shading.is_some_and(|shading| closing.are_cut_out[shading as usize])
        };
        let cut_out_area: f64 = closed.iter().filter(is_cut_out).map(area_of).sum();

        let caps =
            if welded.is_watertight { Vec::new() } else { add_caps(&mut closed, welded, &facets) };
        let mut cap_area = 0.0;
        // The area that the caps would have if each were flat.
        let mut flat_area = 0.0;
        for cap in &caps {
            let triangles = &closed[cap.triangles.clone()];
            cap_area += triangles.iter().map(area_of).sum::<f64>();
            flat_area += triangles.iter().map(MeshTriangle::area_vector).sum::<DVec3>().length();
        }
        let apex = closed[0].corners[0];
        let volume: f64 = closed.iter().map(|triangle| triangle.volume_over(apex)).sum();

        let is_open = !caps.is_empty();
        let is_mostly_cap = cap_area > MAX_CAP_SHARE * area;
        // A flat hole is where an artist deleted a face that nobody sees, so only uneven ones count.
        let is_curved_sheet = is_mostly_cap && flat_area < 0.999 * cap_area;
        let is_flat_sheet = is_mostly_cap && volume.abs() < 0.1 * closing.thickness.usual * area;
        // Anyone can see that a ring of wire fence has nothing in it.
        let is_seen_through = is_open && cut_out_area > area / 2.0;
        let is_seen_from_behind = is_open && welded.facets[facets[0]].is_two_sided;
        let has_twins = !welded.is_watertight && welded.without_twins(&facets).len() < facets.len();
        let looks_like_a_sheet = is_curved_sheet || is_flat_sheet || is_seen_through;
        Self {
            is_sheet: is_seen_from_behind || (looks_like_a_sheet && !has_twins),
            is_sound: !is_open && !has_twins && volume.abs() > PROBE * area,
            facets,
            closed,
            caps,
            volume,
        }
    }

    /// The part that the whole shell is filed under.
    pub fn part(&self) -> PartId {
        self.closed[0].part
    }

    /// The triangles that the artist drew, without the caps.
    pub fn drawn(&self) -> &[MeshTriangle] {
        &self.closed[..self.facets.len()]
    }

    /// The holes that someone could look into, if walls are `thickness` thick.
    pub fn visible_holes(&self, thickness: f64) -> impl Iterator<Item = Hole<'_>> {
        // A cavity's holes lie in the solid round it.
        let caps = if self.volume > 0.0 { &self.caps[..] } else { &[] };
        caps.iter().filter_map(move |cap| {
            Hole::if_visible(&self.closed[cap.triangles.clone()], cap.perimeter, thickness)
        })
    }

    /// Leaves only the solid below `level`, which may be nothing. The shell then has no facets.
    pub fn fill_up_to(&mut self, level: Plane) {
        self.closed = decks::filling(&self.closed, level);
        self.volume = self.closed.iter().map(|face| face.volume_over(DVec3::ZERO)).sum();
        self.facets.clear();
        self.caps.clear();
    }

    /// Whether the shell is within the bounds of `walls`.
    pub fn lies_between(&self, walls: &[MeshTriangle]) -> bool {
        let own = bounds_of(&self.closed);
        let room = bounds_of(walls);
        own.min.cmpge(room.min).all() && own.max.cmple(room.max).all()
    }

    pub fn turn_inside_out(&mut self) {
        for triangle in &mut self.closed {
            *triangle = triangle.flipped();
        }
        self.volume = -self.volume;
    }

    /// Whether all that the shell encloses is enclosed by `others` of its part too.
    pub fn lies_within(&self, others: &TriangleTree) -> bool {
        const PROBES: usize = 24;
        let mut probed = self.closed.iter().step_by(self.closed.len().div_ceil(PROBES));
        probed.all(|triangle| {
            let inward = triangle.area_vector().normalize_or_zero() * -self.volume.signum();
            let probe = triangle.centroid() + inward * (10.0 * PROBE);
            inward == DVec3::ZERO || others.parts_containing(probe).contains(&triangle.part)
        })
    }
}

fn area_of(triangle: &MeshTriangle) -> f64 {
    triangle.area_vector().length()
}

/// The part that has most of the triangles' area, and the area of them all.
fn main_part_and_total_area(triangles: &[MeshTriangle]) -> (PartId, f64) {
    let mut areas: BTreeMap<PartId, f64> = BTreeMap::new();
    for triangle in triangles {
        *areas.entry(triangle.part).or_default() += area_of(triangle);
    }
    let largest = areas.iter().max_by(|(_, a), (_, b)| a.total_cmp(b));
    (largest.map_or(triangles[0].part, |(&part, _)| part), areas.values().sum())
}

/// Adds a cap to `closed` for each hole in `facets`.
fn add_caps(closed: &mut Vec<MeshTriangle>, welded: &Welded, facets: &[FacetId]) -> Vec<Cap> {
    let part = closed[0].part;
    let mut added = Vec::new();
    for hole in caps::loops(&welded.rim(facets)) {
        let corners: Vec<DVec3> = hole.iter().map(|&vertex| welded.vertices[vertex]).collect();
        let edges = corners.iter().zip(corners.iter().cycle().skip(1));
        let perimeter = edges.map(|(from, to)| from.distance(*to)).sum();

        let start = closed.len();
        closed.extend(
            caps::cap(&corners).into_iter().map(|triangle| MeshTriangle::new(triangle, part)),
        );
        added.push(Cap { triangles: start..closed.len(), perimeter });
    }
    added
}
