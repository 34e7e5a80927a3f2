//! The options that move a part's nodes: `nodeOffset`, `nodeMove`, `nodeRotate` and their numbered
//! forms, such as `nodeMove1`.

use std::cmp::Reverse;

use glam::{DVec3, dvec3};

use super::value::Value;

/// The keys of an option's vector, and of the point that `nodeRotate` turns about.
pub(super) const FIELDS: [&str; 6] = ["x", "y", "z", "px", "py", "pz"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PlacementKind {
    /// A shift whose x is mirrored, so that it widens both sides of the vehicle.
    Offset,
    Move,
    /// Degrees about each axis.
    Rotate,
}

/// One option that moves nodes. Options sort in the order in which they act on a node: the highest number first,
/// and within a number the shifts before the rotation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Placement {
    number: Reverse<u8>,
    pub kind: PlacementKind,
}

impl Placement {
    pub fn of_key(key: &str) -> Option<Self> {
        let name = key.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let kind = match name {
            "nodeOffset" => PlacementKind::Offset,
            "nodeMove" => PlacementKind::Move,
            "nodeRotate" => PlacementKind::Rotate,
            _ => return None,
        };
        let number = match &key[name.len()..] {
            "" => 0,
            digits if digits.len() <= 2 => digits.parse().ok()?,
            _ => return None,
        };
        Some(Self { number: Reverse(number), kind })
    }

    /// Moves `position` by the option's `value`. `side` is the sign of the node's x as it is written.
    /// Returns `None` unless x, y and z are all numbers, as the game ignores any other option.
    pub fn apply(self, value: &Value, position: DVec3, side: f64) -> Option<DVec3> {
        let [x, y, z, pivot @ ..] = FIELDS.map(|field| value.get(field).number());
        let vector = dvec3(x?, y?, z?);
        Some(match self.kind {
            PlacementKind::Offset => position + vector * dvec3(side, 1.0, 1.0),
            PlacementKind::Move => position + vector,
            PlacementKind::Rotate => {
                let pivot = DVec3::from(pivot.map(Option::unwrap_or_default));
                let mut arm = position - pivot;
                // The game turns about z, then x, then y.
                for axis in [2, 0, 1] {
                    arm = turned(arm, axis, vector[axis]);
                }
                pivot + arm
            }
        })
    }
}

/// Turns `point` counter-clockwise about an axis. Quarter turns are exact.
pub(super) fn turned(mut point: DVec3, axis: usize, degrees: f64) -> DVec3 {
    let (mut sin, mut cos) = libm::sincos(degrees.to_radians());
    if degrees % 90.0 == 0.0 {
        sin = sin.round();
        cos = cos.round();
    }
    let u = (axis + 1) % 3;
    let v = (axis + 2) % 3;
    (point[u], point[v]) = (cos * point[u] - sin * point[v], sin * point[u] + cos * point[v]);
    point
}
