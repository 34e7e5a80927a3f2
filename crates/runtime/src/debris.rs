//! The debris budget, and the choice of the pieces that are over it.

use crate::{BondGraph, PieceId, Pieces, Tick};

/// What a game allows its debris to cost. A piece that is past any one of the limits is retired.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
pub struct DebrisBudget {
    /// When more pieces than this move at once, the smallest are retired.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub most_moving: Option<u32>,
    /// A piece with less volume than a cube of this side, in metres, is retired as it comes loose.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub smallest: Option<f64>,
    /// A piece is retired this many seconds after it came loose.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub lifetime: Option<f64>,
}

impl DebrisBudget {
    /// True if no limit is set.
    pub fn is_off(&self) -> bool {
        *self == Self::default()
    }
}

#[derive(Clone, Copy)]
enum Stage {
    Fixed,
    /// The piece was loose from the start, as a vehicle's body is, so it is not debris.
    Exempt,
    LooseSince(Tick),
    Retired,
}

/// A piece of debris that is a candidate for retirement.
pub(crate) struct SizedPiece {
    pub piece: PieceId,
    /// The side of a cube with the piece's volume, in metres.
    pub size: f64,
}

/// Follows each piece from fixed to loose to retired.
#[derive(Clone, Default)]
pub(crate) struct Debris {
    budget: DebrisBudget,
    /// Indexed by `PieceId`.
    stages: Vec<Stage>,
}

impl Debris {
    pub fn new(budget: DebrisBudget, pieces: &Pieces) -> Self {
        let stages = pieces
            .iter()
            .map(|(_, piece)| if piece.is_fixed { Stage::Fixed } else { Stage::Exempt });
        Self { budget, stages: stages.collect() }
    }

    /// The pieces that are over the budget now. Each is returned only once.
    pub fn take_excess(
        &mut self,
        graph: &BondGraph,
        pieces: &Pieces,
        now: Tick,
        is_moving: impl Fn(PieceId) -> bool,
    ) -> Vec<SizedPiece> {
        if self.budget.is_off() {
            return Vec::new();
        }
        self.stages.resize(pieces.count(), Stage::Fixed);

        let mut excess = Vec::new();
        let mut moving = Vec::new();
        let mut room = self.budget.most_moving.map_or(usize::MAX, |most| most as usize);
        for ((id, piece), stage) in pieces.iter().zip(&mut self.stages) {
            if matches!(stage, Stage::Fixed) && !piece.is_fixed {
                *stage = Stage::LooseSince(now);
            }
            let Stage::LooseSince(since) = *stage else {
                // An exempt piece is never retired, but it costs as much to move as any other.
                if is_moving(id) {
                    room = room.saturating_sub(1);
                }
                continue;
            };

            let size = piece.size(graph);
            let age = Tick(now.0 - since.0);
            let is_too_small = self.budget.smallest.is_some_and(|smallest| size < smallest);
            let is_too_old =
                self.budget.lifetime.is_some_and(|lifetime| age >= Tick::nearest(lifetime));
            if is_too_small || is_too_old {
                excess.push(SizedPiece { piece: id, size });
            } else if is_moving(id) {
                moving.push(SizedPiece { piece: id, size });
            }
        }

        if moving.len() > room {
            moving.sort_by(|first, second| second.size.total_cmp(&first.size));
            excess.extend(moving.drain(room..));
        }
        for retired in &excess {
            self.stages[retired.piece.index()] = Stage::Retired;
        }
        excess
    }
}
