//! Runs, written out for other programs.

mod history_csv;
mod outcome;

pub(crate) use history_csv::history_csv;
pub(crate) use outcome::Outcome;
