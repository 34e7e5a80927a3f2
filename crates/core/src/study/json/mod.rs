//! The JSON of a run. It lives here and not in `report`, because a baseline reads it back.
//!
//! The doc comments on these types are the reference that users read, by way of `blastlab schema`.
//! Fields that a baseline does not compare are `skip_deserializing`, so that the runs of every
//! release open whichever of those keys they have. After reading, such fields hold their defaults.

mod assessment;
mod run;

pub use assessment::{AssessmentJson, SectionsJson, SeverityJson, location_names};
pub use run::{FateJson, RunJson};
