//! The mass properties of solids that are given by their faces.

use blastlab_runtime::MassProperties;

use super::Face;

/// The properties of the solid inside a closed surface, at a density of 1.
pub(crate) fn mass_enclosed_by<'a>(faces: impl IntoIterator<Item = &'a Face>) -> MassProperties {
    MassProperties::of_closed_surface(faces.into_iter().flat_map(Face::triangles))
}
