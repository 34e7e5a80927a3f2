//! A vehicle's damage, impact by impact. The score of all damage together can name a place that
//! nothing struck: a crash at each end adds up to Bottom.

mod grouping;
mod headline;
mod lost;
mod of_run;
mod scoring;

pub(super) use grouping::{DamageMoment, combined_damage, group_into_impacts, rise_in};
pub use headline::Headline;
pub(crate) use headline::LocatedDamage;
pub use lost::Lost;
pub use of_run::{VehicleImpact, impacts_in};
pub(super) use of_run::{headline_of_run, impacts_since};
pub use scoring::Scoring;
