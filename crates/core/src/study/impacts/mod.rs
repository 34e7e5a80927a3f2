//! A vehicle's damage, impact by impact. The score of all damage together can name a place that
//! nothing struck: a crash at each end adds up to Bottom.

mod grouping;
mod headline;
mod of_run;
mod scoring;

pub(super) use self::{
    grouping::{Moment, group_into_impacts, rise_in},
    of_run::{headline_of_run, impacts_since},
};
pub use headline::Headline;
pub use of_run::{VehicleImpact, impacts_in};
pub use scoring::Scoring;

pub(crate) use headline::LocatedDamage;
