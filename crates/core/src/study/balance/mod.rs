//! Counts the hits of each weapon that each material takes, on several spots, seeds and assets.

mod aiming;
mod counting;
mod specimen;
mod subject;
mod table;
mod tally;

pub use subject::Subject;
pub use table::{HitCell, HitTable, Question};
pub use tally::HitTally;

pub(crate) use counting::{TABLE_SEEDS, count_hits};
pub(crate) use specimen::Specimen;
