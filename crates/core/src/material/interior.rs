//! What the inside of a material looks like, where it is cut or broken.

use std::{ops::RangeInclusive, path::PathBuf};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use strum::{IntoStaticStr, VariantArray};

/// The looks that Blastlab makes by itself.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray,
)]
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
    pub const ALL: [Self; 7] =
        *Self::VARIANTS.as_array().expect("the length is the number of variants");

    pub fn label(self) -> &'static str {
        self.into()
    }

    /// The look that a material's name suggests. Of several known words, the first in the name
    /// decides.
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
        let mut grain_of_first = Self::Plain;
        let mut first_offset = usize::MAX;
        for (grain, words) in WORDS {
            for word in words {
                if let Some(offset) = name.find(word)
                    && offset < first_offset
                {
                    grain_of_first = grain;
                    first_offset = offset;
                }
            }
        }
        grain_of_first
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

#[derive(Debug, thiserror::Error)]
#[error(
    "The interior's size is {0}; it must be from {least} to {most} m",
    least = Tile::RANGE.start(),
    most = Tile::RANGE.end()
)]
pub struct TileOutOfRange(f64);

impl TryFrom<f64> for Tile {
    type Error = TileOutOfRange;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        if Self::RANGE.contains(&value) { Ok(Self(value)) } else { Err(TileOutOfRange(value)) }
    }
}

/// The path of an image. It is absolute in memory. In a document's file it is relative to that
/// file, with forward slashes.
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

/// The look of a material's cuts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Interior {
    /// The built-in look. Without one, the material's name decides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub look: Option<Grain>,
    /// An image that takes the place of the look on cuts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<ImagePath>,
    /// The size at which the look or the image repeats.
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
