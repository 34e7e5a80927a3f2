//! The ways into and out of unit space, where a mesh is centred and its longest side is 1.

use glam::{DAffine3, DVec3};

use super::{Bounds, Face};

/// Takes the points of a mesh to unit space.
#[derive(Clone, Copy)]
pub(super) struct UnitSpace {
    pub center: DVec3,
    /// The mesh's longest side, before it is scaled.
    pub length: f64,
}

impl UnitSpace {
    pub fn around(bounds: Bounds) -> Self {
        Self { center: bounds.center(), length: bounds.size().max_element() }
    }

    pub fn shrink(self, point: DVec3) -> DVec3 {
        (point - self.center) / self.length
    }
}

/// Takes a point from unit space into the asset: it is shifted by `offset`, and then multiplied by
/// `length`.
#[derive(Clone, Copy)]
pub(super) struct AssetPlacement {
    pub offset: DVec3,
    /// The length in metres that is 1 in unit space.
    pub length: f64,
}

impl AssetPlacement {
    pub fn scale(self) -> DVec3 {
        DVec3::splat(self.length)
    }

    pub fn transform(self) -> DAffine3 {
        DAffine3::from_scale(self.scale()) * DAffine3::from_translation(self.offset)
    }

    /// Moves a face from unit space into the asset.
    pub fn apply(self, face: &mut Face) {
        face.move_by(self.offset, self.scale());
    }

    /// Moves a face from the asset into unit space.
    pub fn undo(self, face: &mut Face) {
        face.move_by(-self.offset * self.length, self.scale().recip());
    }
}
