//! The ways in which an asset, or one of its parts, can be cut.

use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantArray};

/// How a shape is cut into chunks.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    EnumCount,
    IntoStaticStr,
    VariantArray,
)]
pub enum Pattern {
    /// Irregular cells of about one size.
    #[default]
    Voronoi,
    /// Voronoi cells that get smaller towards the focus.
    Clustered,
    /// Rays and rings round the focus, as in a broken pane.
    Radial,
    /// Voronoi cells that are stretched along the longest side.
    Splinters,
    /// Slightly crooked blocks.
    Slices,
    /// Level courses in running bond.
    Bricks,
}

impl Pattern {
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.first_chunk().unwrap();

    pub fn label(self) -> &'static str {
        self.into()
    }

    pub fn has_focus(self) -> bool {
        matches!(self, Self::Clustered | Self::Radial)
    }
}

/// How one part is cut, if it differs from the rest of its asset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum PartCut {
    Cut {
        pattern: Pattern,
        /// The part's share of all the chunks. Without one, the share follows the part's volume.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        percent: Option<f64>,
    },
    /// One chunk, which can come away from its neighbours.
    Whole,
    /// One chunk, whose bonds to the world and to other such parts take no damage.
    Unbreakable,
}
