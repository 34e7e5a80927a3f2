//! The 14 named groups of cells by which damage is located.

use serde::{Deserialize, Serialize};

use super::Cell;

/// A named group of cells: an upright column of three, or a face of nine. Left and right are the
/// driver's. The core, cell 13, is in none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Location {
    FrontCenter,
    FrontLeft,
    FrontRight,
    LeftCenter,
    RightCenter,
    RearLeft,
    RearRight,
    RearCenter,
    Front,
    Rear,
    Left,
    Right,
    Top,
    Bottom,
}

impl Location {
    /// Every location. Of those with equal scores, the earliest is the most damaged.
    pub const ALL: [Self; 14] = [
        Self::FrontCenter,
        Self::FrontLeft,
        Self::FrontRight,
        Self::LeftCenter,
        Self::RightCenter,
        Self::RearLeft,
        Self::RearRight,
        Self::RearCenter,
        Self::Front,
        Self::Rear,
        Self::Left,
        Self::Right,
        Self::Top,
        Self::Bottom,
    ];

    /// The location's name, and the x, y and z that all its cells share. `None` stands for any.
    fn definition(self) -> (&'static str, [Option<usize>; 3]) {
        let [right, center, left] = [0, 1, 2].map(Some);
        let [front, middle, rear] = [0, 1, 2].map(Some);
        match self {
            Self::FrontCenter => ("Front Center", [center, front, None]),
            Self::FrontLeft => ("Front Left", [left, front, None]),
            Self::FrontRight => ("Front Right", [right, front, None]),
            Self::LeftCenter => ("Left Center", [left, middle, None]),
            Self::RightCenter => ("Right Center", [right, middle, None]),
            Self::RearLeft => ("Rear Left", [left, rear, None]),
            Self::RearRight => ("Rear Right", [right, rear, None]),
            Self::RearCenter => ("Rear Center", [center, rear, None]),
            Self::Front => ("Front", [None, front, None]),
            Self::Rear => ("Rear", [None, rear, None]),
            Self::Left => ("Left", [left, None, None]),
            Self::Right => ("Right", [right, None, None]),
            Self::Top => ("Top", [None, None, Some(2)]),
            Self::Bottom => ("Bottom", [None, None, Some(0)]),
        }
    }

    /// The location's name as BeamNG spells it. The exception is "Rear Center", which BeamNG calls
    /// "Rear" like the face.
    pub fn name(self) -> &'static str {
        let (name, _) = self.definition();
        name
    }

    /// The location's cells, in the order of their indices.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let (_, shared) = self.definition();
        Cell::all().filter(move |cell| {
            cell.coordinates()
                .into_iter()
                .zip(shared)
                .all(|(own, wanted)| wanted.is_none_or(|wanted| wanted == own))
        })
    }
}
