//! Decides which pattern cuts which part, and into how many of the chunks.

use blastlab_runtime::PartId;
use glam::DVec3;

use super::Fracture;
use crate::{Bounds, PartCut, Pattern, mesh::SolidMesh, unit_space::UnitSpace};

/// How one part of a built-in shape is cut. Each part has cells of its own, so that its chunks end
/// where it does.
pub(crate) struct PartCutSettings {
    /// How many chunks the part gets for its volume, relative to the other parts.
    pub fineness: f64,
    /// Boxes that hold the part and do not overlap, in metres. Bricks run along each box. Without
    /// any, they run along the part's bounds.
    pub walls: Vec<Bounds>,
    /// The sites of the part's Voronoi pattern, in metres. Empty for any other pattern.
    pub sites: Vec<DVec3>,
}

/// What one pattern cuts: a part, or the whole mesh. It is in unit space.
#[derive(Default)]
pub(super) struct PatternZone {
    /// `None` for the whole mesh.
    pub part: Option<PartId>,
    pub pattern: Pattern,
    pub focus: DVec3,
    /// The zone's share of the chunks, from 0 to 1. With 0, it stays whole.
    pub share: f64,
    /// Whether the zone's bricks have the same size as those of the other parts.
    pub shares_bricks: bool,
    /// See [`PartCutSettings::walls`].
    pub walls: Vec<Bounds>,
    /// See [`PartCutSettings::sites`]. Without any, they are scattered along chords.
    pub sites: Vec<DVec3>,
}

impl PatternZone {
    pub fn of_whole_mesh(mesh: &SolidMesh, fracture: &Fracture) -> Self {
        let focus = mesh.bounds.min + mesh.bounds.size() * fracture.focus;
        Self { pattern: fracture.pattern, focus, share: 1.0, ..Self::default() }
    }

    /// One zone for each part of a built-in shape. `parts` is indexed by part id.
    pub fn of_shape_parts(
        mesh: &SolidMesh,
        fracture: &Fracture,
        parts: &[PartCutSettings],
        space: UnitSpace,
    ) -> Vec<Self> {
        let weight_of = |part: &PartId| mesh.volumes[part] * parts[part.index()].fineness;
        let total_weight: f64 = mesh.volumes.keys().map(weight_of).sum();
        let shrink =
            |wall: &Bounds| Bounds::around([space.shrink(wall.min), space.shrink(wall.max)]);
        let zone_of = |part: &PartId| Self {
            part: Some(*part),
            share: weight_of(part) / total_weight,
            shares_bricks: true,
            walls: parts[part.index()].walls.iter().map(shrink).collect(),
            sites: parts[part.index()].sites.iter().map(|&site| space.shrink(site)).collect(),
            ..Self::of_whole_mesh(mesh, fracture)
        };
        mesh.volumes.keys().map(zone_of).collect()
    }

    /// One zone for each part of a mesh. The parts that ask for no fixed share divide what is left
    /// by their volumes.
    pub fn of_part_cuts(
        mesh: &SolidMesh,
        fracture: &Fracture,
        cut_of: impl Fn(PartId) -> Option<PartCut>,
    ) -> Vec<Self> {
        /// This share is always left for the other parts, even if the fixed shares ask for everything.
        const MIN_LEFT_OVER: f64 = 0.05;

        let mesh_volume = mesh.volume();
        let mut claims = Vec::new();
        let mut total = Claim::default();
        for (&part, volume) in &mesh.volumes {
            let claim = Claim::new(cut_of(part), volume / mesh_volume);
            total.fixed_share += claim.fixed_share;
            total.weight += claim.weight;
            claims.push((part, claim));
        }
        let left_over =
            if total.weight > 0.0 { (1.0 - total.fixed_share).max(MIN_LEFT_OVER) } else { 0.0 };

        let mut zones = Vec::new();
        for (part, claim) in claims {
            let mut share = claim.fixed_share;
            if claim.weight > 0.0 {
                share += left_over * claim.weight / total.weight;
            }
            let share = if share > 0.0 { share / (total.fixed_share + left_over) } else { 0.0 };
            let mut zone = Self { part: Some(part), share, ..Self::of_whole_mesh(mesh, fracture) };
            if let Some(PartCut::Cut { pattern, .. }) = cut_of(part) {
                let bounds = mesh.bounds_of(Some(part));
                zone.pattern = pattern;
                zone.focus = bounds.min + bounds.size() * fracture.focus;
            }
            zones.push(zone);
        }
        zones
    }
}

/// What a part asks of the chunks. A part that stays whole asks for nothing.
#[derive(Clone, Copy, Default)]
struct Claim {
    /// The share of all chunks that the user has set.
    fixed_share: f64,
    /// The part's weight when the chunks that are left over are divided.
    weight: f64,
}

impl Claim {
    fn new(cut: Option<PartCut>, volume_share: f64) -> Self {
        /// The least weight of a part with a pattern of its own. A pane has next to no volume, but
        /// whoever gives it a pattern wants to see that pattern.
        const MIN_WEIGHT: f64 = 0.2;
        match cut {
            Some(PartCut::Cut { percent: Some(percent), .. }) => {
                Self { fixed_share: percent / 100.0, weight: 0.0 }
            }
            Some(PartCut::Cut { percent: None, .. }) => {
                Self { fixed_share: 0.0, weight: volume_share.max(MIN_WEIGHT) }
            }
            Some(PartCut::Whole | PartCut::Unbreakable) => Self::default(),
            None => Self { fixed_share: 0.0, weight: volume_share.max(0.0) },
        }
    }
}
