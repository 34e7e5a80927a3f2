//! The keys of a row that are read. All others, such as those for fire and sound, are passed over,
//! so a fault in one of them is no concern.

use super::placement::Placement;

const COLUMNS: [&str; 10] =
    ["id", "posX", "posY", "posZ", "id1:", "id2:", "id3:", "id4:", "ref:", "back:"];

const OPTIONS: [&str; 23] = [
    "beamDamp",
    "beamDeform",
    "beamLongBound",
    "beamPrecompression",
    "beamSpring",
    "beamStrength",
    "beamType",
    "breakGroup",
    "collision",
    "couplerTag",
    "deformLimit",
    "deformLimitExpansion",
    "deformLimitStress",
    "disable",
    "fixed",
    "ignoreNodeOffset",
    "nodeWeight",
    "optional",
    "precompressionRange",
    "pressureGroup",
    "selfCollision",
    "staticCollision",
    "triangleType",
];

/// An option such as `scalebeamSpring` multiplies the one that it is named after.
pub(super) fn is_read(key: &str) -> bool {
    let unscaled = key.strip_prefix("scale").unwrap_or(key);
    COLUMNS.contains(&unscaled) || OPTIONS.contains(&unscaled) || Placement::of_key(key).is_some()
}
