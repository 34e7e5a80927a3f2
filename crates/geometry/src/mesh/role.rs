//! Tells the objects that a game draws from those that ride along in the same file.

use std::collections::{BTreeSet, HashMap};

use super::MeshPart;

/// What an object in a file is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MeshRole {
    #[default]
    Drawn,
    /// One of several versions of an object. Level 0 has the most detail.
    Detail(u32),
    Collision,
    /// A navigation mesh, an occluder, or something marked as not to be imported.
    Helper,
    Hidden,
    /// The intact object, which a fracture tool has left beside its pieces.
    Original,
}

/// The prefixes of Unreal's collision boxes, capsules, spheres and convex hulls.
const COLLISION_PREFIXES: [&str; 5] = ["ubx", "ucp", "usp", "ucx", "mcdcx"];
/// Godot's words for objects that are not drawn, and last in each list O3DE's. Objects that end in
/// Godot's `col`, `convcol` and `occ` are drawn too, so those words are not listed.
const COLLISION_WORDS: [&str; 3] = ["colonly", "convcolonly", "phys"];
const HELPER_WORDS: [&str; 4] = ["navmesh", "occonly", "noimp", "ignore"];

impl MeshRole {
    /// The role that an object's name gives it, by the conventions of Unreal, Unity, Godot and O3DE.
    pub fn by_name(name: &str) -> Self {
        // Maya puts a namespace in front, and Blender a number behind.
        let name = name.rsplit([':', '|']).next().unwrap_or(name);
        let name = name.replace("LOD", "_lod").to_lowercase().replace("lod_", "lod");
        let mut words: Vec<&str> = name.split(['_', '-', '$', '.']).collect();
        words.pop_if(|last| last.bytes().all(|byte| byte.is_ascii_digit()));
        let is_prefix =
            |prefix: &&str| name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with('_'));
        let has_one_of = |known: &[&str]| words.iter().skip(1).any(|word| known.contains(word));
        if COLLISION_PREFIXES.iter().any(is_prefix) || has_one_of(&COLLISION_WORDS) {
            Self::Collision
        } else if has_one_of(&HELPER_WORDS) {
            Self::Helper
        } else {
            let level = words.iter().find_map(|word| word.strip_prefix("lod")?.parse().ok());
            level.map_or(Self::Drawn, Self::Detail)
        }
    }

    /// The role of an object whose own is `self`, inside one whose role is `parent`.
    pub fn inside(self, parent: Self) -> Self {
        match (parent, self) {
            (Self::Hidden | Self::Helper, _) | (Self::Detail(_), Self::Drawn) => parent,
            _ => self,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Drawn => "drawn",
            Self::Detail(_) => "lower detail",
            Self::Collision => "collision",
            Self::Helper => "helper",
            Self::Hidden => "hidden",
            Self::Original => "intact original",
        }
    }
}

/// Gives the role `Drawn` to each object's finest level of detail. In a file with nothing drawn,
/// every object gets it.
pub fn settle_roles(parts: &mut [MeshPart]) {
    let finest_of_all = parts.iter().filter_map(level_of).min();

    // The levels that each object has. O3DE gives the finest level no suffix.
    let mut levels_by_object: HashMap<String, BTreeSet<u32>> = HashMap::new();
    for part in parts.iter() {
        let (object, level) = match part.role {
            MeshRole::Drawn => (part.name.to_lowercase(), 0),
            MeshRole::Detail(level) => (without_level(&part.name), level),
            _ => continue,
        };
        levels_by_object.entry(object).or_default().insert(level);
    }

    for part in parts.iter_mut() {
        let MeshRole::Detail(level) = part.role else { continue };
        // An object with only one level may be a coarse stand-in for several finer objects.
        let levels = &levels_by_object[&without_level(&part.name)];
        let finest = if levels.len() > 1 { levels.first().copied() } else { finest_of_all };
        if finest == Some(level) {
            part.role = MeshRole::Drawn;
        }
    }

    if parts.iter().all(|part| part.role != MeshRole::Drawn) {
        for part in parts {
            part.role = MeshRole::Drawn;
        }
    }
}

fn level_of(part: &MeshPart) -> Option<u32> {
    match part.role {
        MeshRole::Detail(level) => Some(level),
        _ => None,
    }
}

/// An object's name in lower case, up to its last "lod".
fn without_level(name: &str) -> String {
    let name = name.to_lowercase();
    let end = name.rfind("lod").unwrap_or(name.len());
    name[..end].trim_end_matches(['_', '-', '.', ' ']).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The objects that are drawn of a file that has objects with these names.
    fn drawn<'a>(names: &[&'a str]) -> Vec<&'a str> {
        let mut parts: Vec<_> = names
            .iter()
            .map(|&name| MeshPart { role: MeshRole::by_name(name), ..MeshPart::drawn(name) })
            .collect();
        settle_roles(&mut parts);
        names
            .iter()
            .zip(parts)
            .filter(|(_, part)| part.role == MeshRole::Drawn)
            .map(|(&name, _)| name)
            .collect()
    }

    #[test]
    fn each_engines_names_are_known() {
        let extras = [
            "UCX_Wall_01",
            "ubx_Wall",
            "kit:USP_Wall",
            "Wall-colonly",
            "Wall-convcolonly.001",
            "Wall_phys",
            "Wall_phys_Cube.002",
            "WallLOD3",
            "Wall_LOD_4",
            "Floor-navmesh",
            "Wall-noimp",
            "Wall_ignore",
            "Wall_lod1",
            "Wall_LOD2_Cube.003",
        ];
        assert_eq!(drawn(&[&["Wall"], &extras[..]].concat()), ["Wall"]);
        let own =
            ["Wall-col", "Wall-convcol", "Lodge", "USPS_Van", "Physics", "Exploded1", "Column"];
        assert_eq!(drawn(&own), own);
    }

    #[test]
    fn the_finest_level_that_is_there_stays_and_a_file_is_never_emptied() {
        assert_eq!(drawn(&["Wall_LOD1", "Wall_LOD0", "Door"]), ["Wall_LOD0", "Door"]);
        assert_eq!(drawn(&["Wall_LOD2", "Wall_LOD3", "Door"]), ["Wall_LOD2", "Door"]);
        let levels = ["Wall_LOD0", "Wall_LOD1", "Door_LOD1", "Door_LOD2", "Both_LOD3"];
        assert_eq!(drawn(&levels), ["Wall_LOD0", "Door_LOD1"]);
        assert_eq!(drawn(&["UCX_A", "UCX_B"]), ["UCX_A", "UCX_B"]);
    }
}
