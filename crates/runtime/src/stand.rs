//! The answer to whether an asset stands under its own weight and the wind.

use crate::{BondId, PartId, Tick};

/// What becomes of an asset that nothing strikes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// The asset has no anchors, so none of its bonds carries a load.
    Unanchored,
    /// No bond is harmed.
    Stands {
        /// How far the asset was followed, or `None` if it stands for ever.
        checked: Option<Tick>,
    },
    /// A wind wears the asset, and stops before any bond breaks.
    Worn {
        /// The share of its health that the most worn bond has left.
        left: f64,
    },
    /// A bond breaks.
    Fails {
        /// The seconds until the first break.
        time: f64,
    },
    /// Some chunks fall, because no bond holds them and nothing lies under them.
    Falls {
        /// The part that those chunks belong to.
        part: PartId,
    },
}

/// Whether an asset stands, and how much it has to spare.
#[derive(Clone, Debug, PartialEq)]
pub struct Stand {
    /// The verdict.
    pub fate: Fate,
    /// How many times as large the load could be before it harms a bond. Infinite with no load.
    pub margin: f64,
    /// The first bond to break, or else the one that comes nearest to harm.
    pub weakest: Option<BondId>,
    /// The lasting load that each part's material must bear to leave its bonds unharmed, indexed by
    /// [`PartId`]. Under the documented rules this is the lowest minimum threshold that will do.
    pub demands: Vec<f64>,
}

impl Stand {
    /// The verdict on an asset that has `part_count` parts and no anchors.
    pub fn unanchored(part_count: usize) -> Self {
        let demands = vec![0.0; part_count];
        Self { fate: Fate::Unanchored, margin: f64::INFINITY, weakest: None, demands }
    }

    /// True if the asset stays as it is.
    pub fn holds(&self) -> bool {
        matches!(self.fate, Fate::Stands { .. } | Fate::Unanchored)
    }
}
