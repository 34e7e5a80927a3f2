use serde::{Deserialize, Serialize};

/// How a shape is cut into chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pattern {
    #[default]
    Voronoi,
    Clustered,
    Radial,
    Splinters,
    Slices,
    Bricks,
}

impl Pattern {
    pub const ALL: [Self; 6] =
        [Self::Voronoi, Self::Clustered, Self::Radial, Self::Splinters, Self::Slices, Self::Bricks];

    pub fn label(self) -> &'static str {
        ["Voronoi", "Clustered", "Radial", "Splinters", "Slices", "Bricks"][self as usize]
    }

    pub fn has_focus(self) -> bool {
        matches!(self, Self::Clustered | Self::Radial)
    }
}

/// How one part is cut, where that is not as the rest of its asset is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum PartCut {
    Cut {
        pattern: Pattern,
        /// Of all the chunks. Without one, it goes by the part's volume.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        percent: Option<f64>,
    },
    /// One chunk, which can come away from its neighbours.
    Whole,
    /// One chunk, whose bonds to the world and to other such parts take no damage.
    Unbreakable,
}
