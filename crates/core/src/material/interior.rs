//! What the inside of a material looks like, where it is cut or broken.

use std::{ops::RangeInclusive, path::PathBuf};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The looks that Blastlab makes by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grain {
    Plain,
    Concrete,
    Brick,
    Stone,
    Wood,
    Glass,
    Metal,
}

impl Grain {
    pub const ALL: [Self; 7] = [
        Self::Plain,
        Self::Concrete,
        Self::Brick,
        Self::Stone,
        Self::Wood,
        Self::Glass,
        Self::Metal,
    ];

    pub fn label(self) -> &'static str {
        ["Plain", "Concrete", "Brick", "Stone", "Wood", "Glass", "Metal"][self as usize]
    }

    /// That which the first telling word of a material's name calls for.
    pub fn by_name(name: &str) -> Self {
        const WORDS: [(Grain, &[&str]); 6] = [
            (Grain::Concrete, &["concrete", "cement", "cinder", "cover"]),
            (Grain::Brick, &["brick", "masonry", "clay", "terracotta"]),
            (Grain::Stone, &["stone", "rock", "granite", "marble", "slate"]),
            (Grain::Wood, &["wood", "timber", "plank", "oak", "pine"]),
            (Grain::Glass, &["glass", "crystal"]),
            (Grain::Metal, &["metal", "steel", "iron", "aluminium", "aluminum", "body", "frame"]),
        ];
        // A variant has its scenario's name in brackets.
        let name = name.split('(').next().unwrap_or(name).to_lowercase();
        let found =
            WORDS.iter().flat_map(|&(grain, words)| words.iter().map(move |word| (grain, word)));
        let found = found.filter_map(|(grain, word)| Some((name.find(word)?, grain)));
        found.min_by_key(|it| it.0).map_or(Self::Plain, |it| it.1)
    }
}

/// The metres that a texture covers before it repeats, within [`Self::RANGE`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "f64", try_from = "f64")]
pub struct Tile(f64);

impl Tile {
    pub const RANGE: RangeInclusive<f64> = 0.01..=100.0;
    pub const USUAL: Self = Self(0.8);
}

impl From<Tile> for f64 {
    fn from(tile: Tile) -> Self {
        tile.0
    }
}

impl TryFrom<f64> for Tile {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        let (least, most) = Self::RANGE.into_inner();
        (Self::RANGE.contains(&value).then_some(Self(value))).ok_or_else(|| {
            format!("The interior's size is {value}; it must be from {least} to {most} m")
        })
    }
}

/// Absolute in memory. In a library's file it is relative to that file, with forward slashes.
#[derive(Clone, Debug, PartialEq)]
pub struct ImagePath(pub PathBuf);

impl Serialize for ImagePath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0.to_string_lossy().replace('\\', "/"))
    }
}

impl<'de> Deserialize<'de> for ImagePath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(String::deserialize(deserializer)?.replace('\\', "/").into()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Interior {
    /// Without one, it goes by the material's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub look: Option<Grain>,
    /// It takes the place of the look on cuts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<ImagePath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Tile>,
}

impl Interior {
    pub fn is_unset(&self) -> bool {
        *self == Self::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_calls_for_the_grain_of_its_first_telling_word() {
        let names =
            ["Reinforced concrete", "SANDSTONE", "Car glass", "Wood frame", "Jelly (stone bridge)"];
        assert_eq!(
            names.map(Grain::by_name),
            [Grain::Concrete, Grain::Stone, Grain::Glass, Grain::Wood, Grain::Plain]
        );
    }
}
