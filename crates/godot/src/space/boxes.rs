//! Bounding boxes that may be empty.

use blastlab_runtime::{Bounds, Transform};

/// True for the box round no points, which is inside out.
pub fn is_empty(bounds: &Bounds) -> bool {
    bounds.min.x > bounds.max.x
}

pub fn union(boxes: impl IntoIterator<Item = Bounds>) -> Bounds {
    let boxes = boxes.into_iter().filter(|bounds| !is_empty(bounds));
    Bounds::around(boxes.flat_map(|bounds| [bounds.min, bounds.max]))
}

/// The box round `boxes`, once they have been moved by `transform`.
pub fn box_round(boxes: impl IntoIterator<Item = Bounds>, transform: Transform) -> Bounds {
    let corners = boxes.into_iter().filter(|bounds| !is_empty(bounds)).flat_map(Bounds::corners);
    Bounds::around(corners.map(|corner| transform.apply(corner)))
}
