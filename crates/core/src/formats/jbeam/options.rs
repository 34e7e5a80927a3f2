//! The keys of a row that are read. All others, such as those for fire and sound, are passed over,
//! so a fault in one of them is no concern.

use super::placement::Placement;

const COLUMNS: [&str; 19] = [
    "id", "id:", "posX", "posY", "posZ", "id1:", "id2:", "id3:", "id4:", "ref:", "back:", "node1:",
    "node2:", "nodeArm:", "hubGroup", "mesh", "[group]:", "links:", "railName",
];

const OPTIONS: [&str; 40] = [
    "attached",
    "beamDamp",
    "beamDeform",
    "beamLimitDamp",
    "beamLimitSpring",
    "beamLongBound",
    "beamPrecompression",
    "beamShortBound",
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
    "group",
    "hasTire",
    "hubNodeWeight",
    "hubRadius",
    "hubWidth",
    "ignoreNodeOffset",
    "longBoundRange",
    "nodeWeight",
    "numRays",
    "optional",
    "precompressionRange",
    "pressureGroup",
    "radius",
    "selfCollision",
    "shortBoundRange",
    "spring",
    "staticCollision",
    "strength",
    "tireWidth",
    "triangleType",
    "wheelOffset",
];

/// An option such as `scalebeamSpring` multiplies the one that it is named after.
pub(super) fn is_read(key: &str) -> bool {
    let unscaled = key.strip_prefix("scale").unwrap_or(key);
    COLUMNS.contains(&unscaled) || OPTIONS.contains(&unscaled) || is_vector(key)
}

/// Whether the option's value is an object with x, y and z.
pub(super) fn is_vector(key: &str) -> bool {
    matches!(key, "pos" | "rot" | "scale") || Placement::of_key(key).is_some()
}
