//! The damage in each of a vehicle's cells at one moment.

use super::Cell;

/// The two kinds of damage that each cell counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Channel {
    /// Damage from contact. In a run, it is the impulse of impacts in N·s.
    #[default]
    Collision,
    /// Damage from deformation. In a run, it is how much of the structure is used up.
    Beam,
}

impl Channel {
    /// Both channels.
    pub const ALL: [Self; 2] = [Self::Collision, Self::Beam];

    /// The channel's name in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Collision => "collision",
            Self::Beam => "beam",
        }
    }

    /// The name of a cell's value in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::Collision => "sectionCollisionDamage",
            Self::Beam => "sectionBeamDamage",
        }
    }
}

/// The running totals of every cell at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Snapshot {
    /// Indexed by [`Channel`], and then by cell.
    values: [[f64; Cell::COUNT]; 2],
}

impl Snapshot {
    /// The largest rise that is counted. It keeps a score, which is a cube, finite.
    pub(crate) const LARGEST: f64 = 1e100;

    /// A snapshot with these values, by cell index.
    pub fn new(beam: [f64; Cell::COUNT], collision: [f64; Cell::COUNT]) -> Self {
        Self { values: [collision, beam] }
    }

    /// One cell's value.
    pub fn get(&self, channel: Channel, cell: Cell) -> f64 {
        self.values[channel as usize][cell.index()]
    }

    /// Adds to one cell's value.
    pub fn add(&mut self, channel: Channel, cell: Cell, damage: f64) {
        self.values[channel as usize][cell.index()] += damage;
    }

    /// The sum over all cells. For [`Channel::Beam`] this is a vehicle's overall damage.
    pub fn total(&self, channel: Channel) -> f64 {
        sum(self.values[channel as usize].into_iter())
    }

    /// The channel that locates this damage: collision, unless there is beam damage alone, as after
    /// a shot or a blast.
    pub(crate) fn leading_channel(&self) -> Channel {
        let has_damage = |channel| self.worst_cell(channel) > 0.0;
        if has_damage(Channel::Beam) && !has_damage(Channel::Collision) {
            Channel::Beam
        } else {
            Channel::Collision
        }
    }

    /// The highest value of any one cell, or 0.
    pub fn worst_cell(&self, channel: Channel) -> f64 {
        self.values[channel as usize].into_iter().fold(0.0, f64::max)
    }

    /// A snapshot of what `join` makes of each value and its counterpart in `other`.
    pub(crate) fn joined(&self, other: &Self, join: impl Fn(f64, f64) -> f64) -> Self {
        let values = [0, 1].map(|channel| {
            std::array::from_fn(|cell| {
                join(self.values[channel][cell], other.values[channel][cell])
            })
        });
        Self { values }
    }

    /// By how much each value has risen since `old`. A fall, as from a repair, counts as 0, and so
    /// does anything that is not a number.
    #[must_use]
    pub fn since(&self, old: &Self) -> Self {
        let rise =
            |new: f64, old: f64| if new > old { (new - old).min(Self::LARGEST) } else { 0.0 };
        self.joined(old, rise)
    }
}

/// Adds from the smallest up, so that the same values in any order give exactly the same sum.
pub(super) fn sum(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.into_iter().fold(0.0, |sum, value| sum + value)
}
