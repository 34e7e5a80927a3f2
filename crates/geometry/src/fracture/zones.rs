//! Which pattern cuts which part, and into how many of the chunks.

use std::collections::BTreeMap;

use glam::DVec3;

use super::Fracture;
use crate::{Bounds, PartCut, PartId, Pattern, mesh::SolidMesh};

/// For a part of a built-in shape, so that its chunks end where it does.
pub(crate) struct PartSettings {
    /// How many chunks it gets for its volume, against the other parts.
    pub fineness: f64,
    /// Boxes that hold the part and do not overlap. Bricks run along each; without any, along the part.
    pub walls: Vec<Bounds>,
}

/// What one pattern cuts: a part, or the whole mesh.
#[derive(Default)]
pub(super) struct Zone {
    pub part: Option<PartId>,
    pub pattern: Pattern,
    pub focus: DVec3,
    /// Its share of the chunks. With none, it stays whole.
    pub share: f64,
    /// Whether its bricks are of one size with those of the other parts.
    pub shares_bricks: bool,
    /// See [`PartSettings::walls`].
    pub walls: Vec<Bounds>,
}

impl Zone {
    pub fn of_all(mesh: &SolidMesh, fracture: &Fracture) -> Self {
        let focus = mesh.bounds.min + mesh.bounds.size() * fracture.focus;
        Self { pattern: fracture.pattern, focus, share: 1.0, ..Self::default() }
    }

    /// `parts` is by part id, and `shrunk` takes their points to the mesh.
    pub fn of_a_shape(
        mesh: &SolidMesh,
        fracture: &Fracture,
        parts: &[PartSettings],
        shrunk: impl Fn(DVec3) -> DVec3 + Copy,
    ) -> Vec<Self> {
        let weight = |(part, volume): (&PartId, &f64)| volume * parts[part.index()].fineness;
        let zone = |of_part @ (&part, _): (&PartId, &f64)| Self {
            part: Some(part),
            share: weight(of_part) / mesh.volumes.iter().map(weight).sum::<f64>(),
            shares_bricks: true,
            walls: (parts[part.index()].walls.iter())
                .map(|wall| Bounds::around([wall.min, wall.max].map(shrunk)))
                .collect(),
            ..Self::of_all(mesh, fracture)
        };
        mesh.volumes.iter().map(zone).collect()
    }

    /// One for each part. Those that ask for no share divide what is left by their volumes.
    pub fn by_cuts(
        mesh: &SolidMesh,
        fracture: &Fracture,
        cut_of: impl Fn(PartId) -> Option<PartCut>,
    ) -> Vec<Self> {
        /// A pane has next to no volume, but whoever gives it a pattern wants to see that.
        const LEAST_OF_ITS_OWN: f64 = 0.2;
        /// So that the other parts are still cut where the shares ask for everything.
        const LEAST_LEFT: f64 = 0.05;
        let whole: f64 = mesh.volumes.values().sum();
        let claims = |(&part, volume): (&PartId, &f64)| match cut_of(part) {
            Some(PartCut::Cut { percent: Some(percent), .. }) => (part, (percent / 100.0, 0.0)),
            Some(PartCut::Cut { .. }) => (part, (0.0, (volume / whole).max(LEAST_OF_ITS_OWN))),
            Some(PartCut::Whole | PartCut::Unbreakable) => (part, (0.0, 0.0)),
            None => (part, (0.0, (volume / whole).max(0.0))),
        };
        let claims: BTreeMap<PartId, (f64, f64)> = mesh.volumes.iter().map(claims).collect();
        let (asked, weights) =
            claims.values().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let left: f64 = if weights > 0.0 { (1.0_f64 - asked).max(LEAST_LEFT) } else { 0.0 };
        let zone = |(part, (own, weight)): (PartId, (f64, f64))| {
            let share = own + if weight > 0.0 { left * weight / weights } else { 0.0 };
            let share = if share > 0.0 { share / (asked + left) } else { 0.0 };
            let zone = Self { part: Some(part), share, ..Self::of_all(mesh, fracture) };
            let Some(PartCut::Cut { pattern, .. }) = cut_of(part) else { return zone };
            let bounds = Bounds::around(mesh.triangles(Some(part)).flat_map(|it| it.corners));
            Self { pattern, focus: bounds.min + bounds.size() * fracture.focus, ..zone }
        };
        claims.into_iter().map(zone).collect()
    }
}
