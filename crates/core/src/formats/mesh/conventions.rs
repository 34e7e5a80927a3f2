//! The units and axes of a mesh file.

use blastlab_geometry::Axis;

/// What a file states about its units and axes, or else what is usual for its format.
pub(in crate::formats) struct Conventions {
    /// `None` if the format has no units.
    pub metres_per_unit: Option<f64>,
    pub up: Axis,
    pub front: Option<Axis>,
}
